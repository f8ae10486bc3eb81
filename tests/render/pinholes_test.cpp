// The base's samples miss most gaps of under a pixel. None may be lost for that.
#include "stage.h"
#include "support/gap_layouts.h"

namespace gnomon {
namespace {

class Gaps : public test::Stage {
protected:
    static constexpr int cell = 135, cells = 4;  // So far apart that no gap causes another's page to be drawn.
    static constexpr double pixel = 0.0119, width = 0.7 * pixel;
    static constexpr double wall_reach = 0.8 * cell * pixel / width;

    /// The pieces are OBJ text. They leave a gap about 1 wide along the y axis.
    void expect_light_as_if_every_dark_page_were_drawn(const std::vector<std::string>& pieces) {
        description.capture.size = {cells * cell, cell};
        camera() = {.position = {0, 0.05, 0}, .up = {0, 0, -1}, .ortho_height = pixel * cell};
        for (const std::string& piece : pieces) {
            ModelPlacement model = add_model(piece, "Kd 0.5 0.5 0.5");
            description.models.pop_back();
            for (int index = 0; index < cells; ++index) {
                model.position = {(index - (cells - 1) / 2.0) * cell * pixel, 0.8 + 0.15 * index, 0};
                model.rotation.y = 3.0 * index;
                model.scale = dvec3(width);
                description.models.push_back(model);
            }
        }
        const Image<vec4> by_base = draw(frame());
        description.shadow.depth_bias = biases_of(description.shadow).depth_bias + 0.001;  // Draws every dark page.
        const Image<vec4> whole = draw(frame());
        // Only round the gaps: the rasteriser drops a stray sample at a T-junction, and that is better left dark.
        for (int index = 0; index < cells; ++index) {
            constexpr int reach = 4;
            float light = 0;
            for (int y = cell / 2 - reach; y <= cell / 2 + reach; ++y) {
                for (int x = index * cell + cell / 2 - reach; x <= index * cell + cell / 2 + reach; ++x) {
                    light += whole.at(x, y).r;
                    EXPECT_NEAR(by_base.at(x, y).r, whole.at(x, y).r, 0.005) << x << " " << y;
                }
            }
            EXPECT_NEAR(light, 0.5, 0.45) << "gap " << index << " has about half a pixel's area";
        }
    }
};

class GapsBetweenModels : public Gaps, public testing::WithParamInterface<std::string> {};

TEST_P(GapsBetweenModels, LetLightThrough) {
    const auto layouts = test::gap_layouts(wall_reach, 3);
    std::vector<std::string> pieces;
    for (const test::WallPiece& piece : layouts.at(GetParam())) pieces.push_back(piece.obj());
    expect_light_as_if_every_dark_page_were_drawn(pieces);
}

INSTANTIATE_TEST_SUITE_P(Layouts, GapsBetweenModels, testing::Values("pinwheel", "stacked", "triangle", "round"),
                         test::choice_name);

class GapsBetweenLayers : public Gaps, public testing::WithParamInterface<double> {};

TEST_P(GapsBetweenLayers, LetLightThroughWhereTwoSlitsCross) {
    constexpr double s = wall_reach;
    const auto sheet = [](double x0, double z0, double x1, double z1, double y) {
        return test::WallPiece{{test::wall_rectangle(x0, z0, x1, z1)}, y, y}.obj();
    };
    expect_light_as_if_every_dark_page_were_drawn({sheet(-s, -s, -0.5, s, 0), sheet(0.5, -s, s, s, 0),
                                                   sheet(-s, -s, s, -0.5, GetParam()),
                                                   sheet(-s, 0.5, s, s, GetParam())});
}

INSTANTIATE_TEST_SUITE_P(Apart, GapsBetweenLayers, testing::Values(10, 20, 100, 600, 5000));

/// A ball that is squashed in y, with no crease for the search on loading to start from.
std::string pebble(const dvec2& centre, double radius, double height) {
    constexpr int around = 96, rings = 48;
    std::string obj;
    for (int ring = 0; ring <= rings; ++ring) {
        const dvec2 profile = test::turned_by({1, 0}, 0.5 * ring / rings);
        for (int i = 0; i < around; ++i) {
            const dvec2 place = centre + test::turned_by({radius * profile.y, 0}, 1.0 * i / around);
            obj += fmt::format("v {} {} {}\n", place.x, height * profile.x, place.y);
        }
    }
    for (int corner = 0; corner < rings * around; ++corner) {
        const int next = corner / around * around + (corner + 1) % around;
        obj += fmt::format("f {} {} {} {}\n", corner + 1, next + 1, next + around + 1, corner + around + 1);
    }
    return obj;
}

class GapsBetweenSmoothShapes : public Gaps, public testing::WithParamInterface<double> {};

TEST_P(GapsBetweenSmoothShapes, LetLightThrough) {
    constexpr double radius = 0.5 * wall_reach;
    std::vector<std::string> pieces(4);
    for (int i = 0; i < 4; ++i)
        pieces[i] = pebble(test::turned_by({radius + 0.5, 0}, i / 4.0), radius, GetParam() * radius);
    expect_light_as_if_every_dark_page_were_drawn(pieces);
}

INSTANTIATE_TEST_SUITE_P(Squashed, GapsBetweenSmoothShapes, testing::Values(1, 0.5, 0.25, 0.1));

}  // namespace
}  // namespace gnomon
