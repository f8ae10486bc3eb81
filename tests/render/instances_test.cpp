#include "stage.h"

namespace gnomon {
namespace {

using Instances = test::Stage;

TEST_F(Instances, AMatrixPlacesADynamicModelAsItsStaticTwinIsPlaced) {
    sun().direction = {0.5, -0.7, -0.3};
    ModelPlacement& box = add_box({0.5, 1.5, 0}, {1, 1, 1});
    box.rotation = {20, 30, 40};
    for (const dvec3 scale : {dvec3(2, 0.5, 1), dvec3(-2, 0.5, 1)}) {
        box.scale = scale;
        box.dynamic = false;
        const Image<vec4> placed = draw(frame(View::shaded));
        box.dynamic = true;
        const Image<vec4> instanced = draw(frame(View::shaded));
        int differing = 0;
        for (size_t i = 0; i < placed.pixels.size(); ++i)
            differing += std::abs(placed.pixels[i].r - instanced.pixels[i].r) > 0.1;
        EXPECT_LT(differing, 30) << scale.x;
    }
}

TEST_F(Instances, ShareOneCopyOfTheirMesh) {
    ModelPlacement box = add_box({0, 1, 0}, {1, 1, 1});
    box.dynamic = true;
    const auto bytes_with = [&](int count) {
        description.models.resize(1);
        description.models.resize(1 + count, box);
        draw(frame());
        return renderer.total_bytes();
    };
    EXPECT_LT(bytes_with(101) - bytes_with(1), 100 * 100) << "a transform each, where the vertices take 2 kB";
}

}  // namespace
}  // namespace gnomon
