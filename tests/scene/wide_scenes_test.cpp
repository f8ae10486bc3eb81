// Scenes that are far wider than what the camera looks at: the origin of scene space, and the clip planes.
#include <random>

#include "io/loading.h"
#include "scene/viewpoint.h"

namespace gnomon::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr ivec2 picture(1920, 1080);

class WideScenes : public Loading {
protected:
    ModelPlacement ground(double side) const { return {.file = square, .scale = dvec3(side)}; }
    ModelPlacement prop(const dvec3& position, double scale = 1) const {
        return {.file = wedge, .position = position, .scale = dvec3(scale)};
    }
    std::shared_ptr<const Scene> open(const std::vector<ModelPlacement>& models) {
        return load_scene(models, warnings);
    }

    /// A strip of 1,000 triangles, each with a corner at (0.1234, 1, 0).
    Path detailed() const {
        std::string text = "v 0.1234 1 0\nv 0 0 0\n";
        for (int step = 1; step <= 1000; ++step) text += fmt::format("v {} 0 1\nf 1 -2 -1\n", step / 1000.0);
        return folder.write("detailed.obj", text);
    }

    /// Whether a model's first vertex has kept its place to 10 micrometres.
    static void expect_precise(const Scene& scene, size_t model) {
        EXPECT_THAT(corners_of(scene, placed_static_meshes(scene).at(model))[0], is_at(0.1234, 1, 0));
    }

    const std::string wedge_text = "v 0.1234 1 0\nv 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\nf 1 4 2\n";
    const Path wedge = folder.write("wedge.obj", wedge_text);
    const Path square = folder.write("square.obj", "v -.5 0 -.5\nv -.5 0 .5\nv .5 0 .5\nv .5 0 -.5\nf 1 2 3 4\n");
};

TEST_F(WideScenes, AnOrdinaryScenesOriginIsItsMean) {
    EXPECT_THAT(open({ground(1), {.file = square, .position = {100, 0, 0}}})->origin, is_at(50, 0, 0));
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(WideScenes, SoIsThatOfFinelyScannedModels) {
    std::string text = "v 0 0 0\nv 0 1e-4 0\n";
    for (int step = 1; step <= 5000; ++step) text += fmt::format("v {0} 0 0\nv {0} 1e-4 0\nf -4 -2 -1\n", step * 1e-4);
    const Path scan = folder.write("scan.obj", text);
    EXPECT_THAT(open({{.file = scan}, {.file = scan, .position = {0, 0, 20}}})->origin, is_at(0.25, 0, 10, 1e-3));
}

TEST_F(WideScenes, ADistantModelCostsTheRestNoPrecision) {
    for (const dvec3 far : {dvec3(1e6, 0, 0), dvec3(-1e6, 1e6, -1e6)}) {
        expect_precise(*open({prop({0, 0, 0}), prop(far)}), 0);
        expect_precise(*open({prop(far), ground(20), prop({0, 0, 0})}), 2);
        expect_precise(*open({prop({0, 0, 0}), ground(20), {.file = detailed(), .position = far}}), 0);
        expect_precise(*open({prop(far), {.file = detailed()}}), 1);
    }
}

TEST_F(WideScenes, NorDoesADistantPartOfOneMesh) {
    expect_precise(*load("stray.obj", wedge_text + "v 1e6 0 0\nv 1e6 1 0\nv 1e6 0 1\nf 5 6 7\n"), 0);
}

TEST_F(WideScenes, NorDoesAGroundThatIsOffCentre) {
    expect_precise(*open({prop({0, 0, 0}), {.file = square, .position = {4e4, 0, 4e4}, .scale = dvec3(1e5)}}), 0);
}

TEST_F(WideScenes, AModelThatFloatsCannotHoldGetsAWarning) {
    open({ground(1e6), prop({0, 0, 0}), prop({0, 0, 3}), prop({1e3, 0, 0})});
    EXPECT_THAT(warnings, IsEmpty());
    open({ground(20), prop({0, 0, 0}), prop({1e6, 0, 0})});
    EXPECT_THAT(warnings, ElementsAre(testing::AllOf(HasSubstr("wedge.obj"), HasSubstr("0.0625 m"))));
}

TEST_F(WideScenes, TheNearPlaneClearsWhatIsLookedAt) {
    for (const double scale : {1e-4, 1.0, 1e2}) {
        const auto scene = open({ground(1e6 * scale), prop({0, 0, 0}, scale)});
        for (const std::optional<double> height : {std::optional<double>(), std::optional(2 * scale)}) {
            const Camera camera{.position = dvec3(0, 1.7, 3) * scale, .ortho_height = height};
            const Viewpoint view = viewpoint_of(camera, *scene, picture);
            for (const dvec3& corner : corners_of(*scene, placed_static_meshes(*scene).at(1))) {
                const double depth = view.project(corner - scene->origin).z;
                EXPECT_GT(depth, view.near_plane);
                EXPECT_LT(depth, view.far_plane);
            }
        }
    }
}

TEST_F(WideScenes, TheNearPlaneStaysCloseWhenTheTargetIsOnTheHorizon) {
    const Camera camera{.position = {0, 1.7, 0}, .target = {5e4, 0, 0}};
    EXPECT_LE(viewpoint_of(camera, *open({ground(1e5)}), picture).near_plane, 0.01);
    EXPECT_EQ(viewpoint_of({.near_plane = 2}, *open({ground(1e5)}), picture).near_plane, 2);
}

TEST_F(WideScenes, OrthographicDepthResolvesATenthOfAMillimetre) {
    const auto scene = open({ground(1e5), prop({0, 0, 0}), prop({0, 0, 2}), prop({1e6, 0, 0})});
    for (const dvec3 position : {dvec3(5, 5, 5), dvec3(0, 9, 0), dvec3(1e4, 1e4, 1e4)}) {
        const Viewpoint view = viewpoint_of({.position = position, .ortho_height = 4}, *scene, picture);
        EXPECT_LT((view.far_plane - view.near_plane) / (1 << 24), 1e-4);
    }
}

TEST_F(WideScenes, FittedOrthographicPlanesClipNothingInView) {
    std::mt19937 random(7);
    const auto point = [&](double size) {
        std::uniform_real_distribution<double> within(-size, size);
        return dvec3{within(random), within(random), within(random)};
    };
    std::vector<ModelPlacement> models{prop({1e6, 0, 0})};
    for (int index = 0; index < 30; ++index) models.push_back(prop(point(10)));
    models.push_back({.file = wedge, .dynamic = true, .path = {{0, dvec3(0)}, {1, dvec3(0, 30, 0)}}});
    const auto scene = open(models);
    std::vector<Mesh> meshes = placed_static_meshes(*scene);
    meshes.push_back(dynamic_meshes_at(*scene, 1).at(0));
    int in_view = 0;
    for (int trial = 0; trial < 200; ++trial) {
        const Viewpoint view =
            viewpoint_of({.position = point(40), .target = point(10), .ortho_height = 5}, *scene, picture);
        for (const Mesh& mesh : meshes) {
            for (const vec3& position : mesh.positions) {
                const dvec3 place = view.project(position);
                if (std::abs(place.x) > 1 || std::abs(place.y) > 1 || place.z < 0.01) continue;
                ++in_view;
                ASSERT_TRUE(place.z > view.near_plane && place.z < view.far_plane) << trial;
            }
        }
    }
    EXPECT_GT(in_view, 500);
}

}  // namespace
}  // namespace gnomon::test
