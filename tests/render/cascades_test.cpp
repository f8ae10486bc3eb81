#include "render/shadows/cascades.h"

#include <gtest/gtest.h>

#include <random>

#include "scene/scene.h"

namespace gnomon {
namespace {

class Cascades : public testing::Test {
public:
    double uniform(double low, double high) { return std::uniform_real_distribution<double>(low, high)(random); }
    dvec3 anywhere(double reach) { return {uniform(-reach, reach), uniform(-reach, reach), uniform(-reach, reach)}; }

    Viewpoint random_viewpoint(double fov, bool orthographic) {
        Camera camera{.position = anywhere(50), .target = anywhere(50), .fov = fov};
        if (orthographic) camera.ortho_height = 20;
        return viewpoint_of(camera, Scene{.bounds = world}, {1600, 900});
    }

    std::mt19937 random{3};
    Bounds world{vec3(-5000), vec3(5000)};
    ShadowSettings settings{.layout = ShadowLayout::cascades};
};

TEST_F(Cascades, HoldEveryPointThatTheyServeWithRoomForTheFilter) {
    for (int trial = 0; trial < 200; ++trial) {
        settings.cascades = 1 + trial % 4;
        settings.split = uniform(0, 1);
        const dvec3 direction = trial < 4 ? dvec3(0, trial % 2 * 2 - 1, 0) : anywhere(1);
        const Viewpoint view = random_viewpoint(uniform(5, 130), trial % 5 == 0);
        const std::vector<Cascade> layout =
            fit_cascades(light_space_of({.direction = direction}, {&world, 1}), view, settings);
        for (int i = 0; i < 100; ++i) {
            const double depth = uniform(0.01, settings.max_distance);
            const dvec3 point = view.point_at(glm::clamp(dvec2(anywhere(1.5)), -1.0, 1.0), depth);
            const double reach = view.orthographic ? depth : glm::dot(point - view.eye, point - view.eye) / depth;
            ASSERT_LE(reach, layout.back().limit);
            const dvec3 lit = layout[0].view.light_from_scene * point;
            for (const Cascade& cascade : layout) {
                if (reach > cascade.limit) continue;
                const vec2 from_middle = glm::abs(cascade.view.texel_of(lit) - 512.0F);
                ASSERT_LE(std::max(from_middle.x, from_middle.y), 512 - filter_radius(settings));
                ASSERT_GT(lit.z, cascade.view.receiver_near_z);
                ASSERT_LT(lit.z, cascade.view.far_z);
            }
        }
    }
}

TEST_F(Cascades, MoveOnlyByWholeTexels) {
    const LightSpace sun = light_space_of({.direction = {0.3, -0.8, 0.2}}, {&world, 1});
    const std::vector<Cascade> first = fit_cascades(sun, random_viewpoint(60, false), settings);
    for (int trial = 0; trial < 50; ++trial) {
        const std::vector<Cascade> moved = fit_cascades(sun, random_viewpoint(60, false), settings);
        for (size_t c = 0; c < first.size(); ++c) {
            ASSERT_EQ(moved[c].view.texel_size, first[c].view.texel_size);
            const dvec2 texels = (moved[c].view.corner - first[c].view.corner) / first[c].view.texel_size;
            ASSERT_LT(glm::distance(texels, glm::round(texels)), 1e-6);
        }
    }
}

TEST_F(Cascades, SpendNoTexelsOrDepthOutsideASmallScene) {
    const Bounds table{{-1, 0, -1}, {1, 0.1F, 1}};
    const std::vector<Cascade> layout =
        fit_cascades(light_space_of({.direction = {0, -1, 0}}, {&table, 1}), random_viewpoint(60, false), settings);
    EXPECT_LT(layout.back().view.texel_size * settings.resolution, 2.1);
    EXPECT_LT(layout.back().view.far_z - layout.back().view.receiver_near_z, 0.2);
}

}  // namespace
}  // namespace gnomon
