#include "scene/geometry/pinholes.h"

#include <random>

#include "io/loading.h"
#include "support/gap_layouts.h"

namespace gnomon::test {
namespace {

class Pinholes : public Loading {
protected:
    void add(const std::string& obj, ModelPlacement placement = {}) {
        placement.file = folder.write(fmt::format("{}.obj", files++), obj);
        models.push_back(placement);
    }

    void add(const std::vector<WallPiece>& pieces, const ModelPlacement& placement = {}, bool as_one_mesh = false) {
        std::string obj;
        for (const WallPiece& piece : pieces) {
            obj += piece.obj();
            if (!as_one_mesh) add(std::exchange(obj, ""), placement);
        }
        if (as_one_mesh) add(obj, placement);
    }

    /// Of the models added since the last call.
    std::vector<Bounds> find() {
        const auto scene = load_scene(std::exchange(models, {}), warnings);
        origin = scene->origin;
        axis = glm::normalize(dvec3(scene->static_instances.front().pose.scene_from_mesh[1]));
        return pinholes_of(*scene);
    }

    /// Whether a hole no wider than `widest` has the point of world space in it.
    bool is_found(const std::vector<Bounds>& holes, const dvec3& point, double widest) const {
        const vec3 at = point - origin;
        return std::ranges::any_of(holes, [&](const Bounds& hole) {
            return glm::distance(at, glm::clamp(at, hole.min, hole.max)) < widest / 8 && hole.diagonal() < widest;
        });
    }

    double between(double low, double high) { return glm::mix(low, high, static_cast<double>(random()) / 0x1p32); }

    ModelPlacement any_placement(int round) {
        ModelPlacement placement;
        placement.scale = std::exp(between(-7, 0)) * dvec3(round % 3 == 1 ? -1 : 1, 1, 1);
        if (round > 3) placement.rotation = {between(0, 360), between(0, 360), between(0, 360)};
        placement.position = dvec3(between(-1, 1), between(-1, 1), between(-1, 1)) * (round % 5 == 4 ? 1e6 : 3);
        return placement;
    }

    static constexpr int rounds = 24;
    std::mt19937 random{1};
    std::vector<ModelPlacement> models;
    dvec3 origin{0};
    dvec3 axis{0};  // The first model's y.
    int files = 0;
};

TEST_F(Pinholes, AGapIsFoundHoweverItIsModelledAndPlaced) {
    for (int round = 0; round < rounds; ++round) {
        const double reach = std::exp(between(3, 7.5)), thickness = round % 4 == 0 ? 0 : std::exp(between(-3, 3.5));
        for (const auto& [name, pieces] : gap_layouts(reach, thickness)) {
            const ModelPlacement placement = any_placement(round);
            SCOPED_TRACE(fmt::format("{}, round {}, reach {}, thickness {}", name, round, reach, thickness));
            add(pieces, placement, round % 2 == 1);
            const std::vector<Bounds> holes = find();
            const double unit = placement.scale.y;
            const double within = (name == "slit" ? 5 : 2.5) * unit;
            const auto is_found_at = [&](double y) {
                return is_found(holes, placement.position + y * unit * axis, within);
            };
            EXPECT_TRUE(is_found_at(0) || is_found_at(thickness) || (name == "apart" && is_found_at(thickness + 0.5)));
            EXPECT_LE(holes.size(), 5U);
            for (const Bounds& hole : holes)
                EXPECT_LT(glm::length(glm::cross(origin + dvec3(hole.centre()) - placement.position, axis)), unit);
        }
    }
}

TEST_F(Pinholes, ClosedJointsHaveNone) {
    for (int round = 0; round < rounds; ++round) {
        const double reach = std::exp(between(3, 7.5)), thickness = round % 4 == 0 ? 0 : std::exp(between(-3, 3.5));
        for (const auto& [name, pieces] : gap_layouts(reach, thickness, 0)) {
            add(pieces, any_placement(round), round % 2 == 1);
            EXPECT_EQ(find().size(), 0U) << name << ", round " << round;
        }
    }
}

TEST_F(Pinholes, AHoleWithARoundedRimIsFound) {
    // Half a torus lines the hole, in steps too gentle to be creases, and its two ends spread into a wall.
    constexpr int around = 12, steps = 24;
    std::string obj;
    for (int ring = -1; ring <= steps + 1; ++ring) {
        const dvec2 profile = turned_by({0, 0.5}, std::clamp(ring, 0, steps) / (2.0 * steps));
        const double radius = ring < 0 || ring > steps ? 100 : 1 + profile.x;
        for (int i = 0; i < around; ++i) {
            const dvec2 at = turned_by({radius, 0}, i / double{around});
            obj += fmt::format("v {} {} {}\n", at.x, profile.y, at.y);
        }
        for (int i = 0; i < around && ring >= 0; ++i) {
            const int next = (i + 1) % around;
            obj += fmt::format("f {} {} {} {}\n", i - 2 * around, next - 2 * around, next - around, i - around);
        }
    }
    add(obj);
    EXPECT_TRUE(is_found(find(), dvec3(0), 4));
}

TEST_F(Pinholes, ABlindHoleIsNoneButOneOverAFloorIs) {
    for (const double floor : {0.0, -3.0}) {
        add(gap_layouts(100, 10).at("pinwheel"));
        add(WallPiece{{wall_rectangle(-90, -90, 90, 90)}, floor, floor}.obj());
        EXPECT_EQ(find().size(), floor < 0 ? 2U : 0U) << "one at each mouth";
    }
}

TEST_F(Pinholes, GlassAndWhatCastsNoShadowLeaveAGapOpen) {
    folder.write("glass.mtl", "newmtl glass\nTf 0.9 0.6 0.2\n");
    const std::string pane = WallPiece{{wall_rectangle(-5, -5, 5, 5)}}.obj();
    add(gap_layouts(100, 0).at("pinwheel"));
    add("mtllib glass.mtl\nusemtl glass\n" + pane);
    add(pane);
    models.back().cast_shadows = false;
    EXPECT_TRUE(is_found(find(), dvec3(0), 2));
}

TEST_F(Pinholes, AMissingTileIsFoundAmongTenThousandCopies) {
    add(WallPiece{{wall_rectangle(-0.5, -0.5, 0.5, 0.5)}, 0, 0.1}.obj());
    ModelPlacement tile = models.back();
    models.clear();
    for (int index = 0; index < 10'000; ++index) {
        tile.position = ivec3(index % 100, 0, index / 100);
        if (index != 4'030) models.push_back(tile);
    }
    const std::vector<Bounds> holes = find();
    EXPECT_EQ(holes.size(), 1U);
    EXPECT_TRUE(is_found(holes, {30, 0, 40}, 2));
}

TEST_F(Pinholes, HeapsOfCopiesHideNoGap) {
    add(gap_layouts(100, 1).at("pinwheel"));
    for (int copy = 0; copy < 2'000; ++copy) models.push_back(models[copy]);
    for (int copy = 0; copy < 2'000; ++copy) {
        models.push_back(models.front());
        models.back().position = {500 + 1e-3 * copy, 0, 0};
    }
    EXPECT_TRUE(is_found(find(), dvec3(0), 2));
}

TEST_F(Pinholes, ASieveIsSampledAndDoesNotCrowdOutALoneGap) {
    constexpr int bars = 60;
    for (int bar = 0; bar < bars; ++bar) {
        add(WallPiece{{wall_rectangle(10 * bar, 0, 10 * bar + 9, 10 * bars)}}.obj());
        add(WallPiece{{wall_rectangle(0, 10 * bar, 10 * bars, 10 * bar + 9)}}.obj());
    }
    add(gap_layouts(100, 0).at("pinwheel"), {.position = {-300, 0, 0}});
    const std::vector<ModelPlacement> same = models;
    const std::vector<Bounds> holes = find();
    EXPECT_EQ(holes.size(), 1024U);
    EXPECT_TRUE(is_found(holes, {-300, 0, 0}, 2));
    models = same;
    EXPECT_TRUE(find() == holes);
}

}  // namespace
}  // namespace gnomon::test
