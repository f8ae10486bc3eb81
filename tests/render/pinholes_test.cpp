// The base's samples miss most gaps of under a pixel. None may be lost for that.
#include "stage.h"
#include "support/gap_layouts.h"

namespace gnomon {
namespace {

class GapsBetweenModels : public test::Stage, public testing::WithParamInterface<std::string> {};

TEST_P(GapsBetweenModels, LetLightThroughAsIfEveryDarkPageWereDrawn) {
    constexpr int cell = 135, cells = 4;  // So far apart that no gap causes another's page to be drawn.
    constexpr double pixel = 0.0119, width = 0.7 * pixel;
    description.capture.size = {cells * cell, cell};
    camera() = {.position = {0, 0.05, 0}, .up = {0, 0, -1}, .ortho_height = pixel * cell};
    const auto x_of = [](int index) { return (index - (cells - 1) / 2.0) * cell * pixel; };
    const std::vector<test::WallPiece> pieces = test::gap_layouts(0.8 * cell * pixel / width, 3).at(GetParam());
    for (const test::WallPiece& piece : pieces) {
        ModelPlacement model = add_model(piece.obj(), "Kd 0.5 0.5 0.5");
        description.models.pop_back();
        for (int index = 0; index < cells; ++index) {
            model.position = {x_of(index), 2 + 0.3 * index, 0};
            model.rotation.y = 3.0 * index;
            model.scale = dvec3(width);
            description.models.push_back(model);
        }
    }
    const Image<vec4> by_base = draw(frame());
    description.shadow.depth_bias = biases_of(description.shadow).depth_bias + 0.001;  // Then every dark page is drawn.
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

INSTANTIATE_TEST_SUITE_P(Layouts, GapsBetweenModels, testing::Values("pinwheel", "stacked", "triangle", "round"),
                         test::choice_name);

}  // namespace
}  // namespace gnomon
