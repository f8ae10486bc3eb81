#include "gl/device.h"
#include "gl/work.h"
#include "stage.h"

namespace gnomon {
namespace {

using Instances = test::Stage;

TEST_F(Instances, AMatrixPlacesADynamicModelAsItsStaticTwinIsPlaced) {
    sun().direction = {0.5, -0.7, -0.3};
    const Image<vec4> bare = draw(frame(View::shaded));
    ModelPlacement& box = add_box({0.5, 1.5, 0}, {1, 1, 1});
    box.rotation = {20, 30, 40};
    for (const dvec3 scale : {dvec3(2, 0.5, 1), dvec3(-2, 0.5, 1)}) {
        box.scale = scale;
        box.dynamic = false;
        const Image<vec4> placed = draw(frame(View::shaded));
        box.dynamic = true;
        const Image<vec4> instanced = draw(frame(View::shaded));
        EXPECT_GT(test::count_differing(placed, bare, 0.1F), 500) << "the box must show";
        EXPECT_LT(test::count_differing(placed, instanced, 0.1F), 30) << scale.x;
    }
}

TEST_F(Instances, ShareOneCopyOfTheirMesh) {
    ModelPlacement box = add_box({0, 1, 0}, {1, 1, 1});
    box.dynamic = true;
    const auto bytes_with = [&](int count) {
        description.models.resize(1);
        description.models.resize(1 + count, box);
        Renderer fresh;  // A used one could hide the growth in buffers that it has kept.
        fresh.draw(frame());
        return fresh.total_bytes() - fresh.shadow_bytes();
    };
    EXPECT_LT(bytes_with(101), bytes_with(1) + 10'000) << "a transform each, where the vertices take 2 kB";
}

TEST_F(Instances, TranslucentOnesTakeNoMoreCallsAndBlendFromFarToNear) {
    description.shadow.technique = "off";
    camera() = {.position = {0, 1, 10}, .target = {0, 1, 0}};
    // A red face that is turned to the camera, and behind it a blue one that is turned away.
    ModelPlacement pair = add_model(
        "v -1 -1 0.01 1 0 0\nv 1 -1 0.01 1 0 0\nv 0 1 0.01 1 0 0\nv -1 -1 0 0 0 1\nv 1 -1 0 0 0 1\nv 0 1 0 0 0 1\n"
        "f 1 2 3\nf 6 5 4\n",
        "Kd 1 1 1\nd 0.5");
    description.lights.clear();
    description.sky.color = dvec3(1);
    const auto calls_with = [&](int count) {
        description.models.clear();
        for (int i = 0; i < count; ++i) {
            pair.position = {0, 1, -0.05 * i};
            description.models.push_back(pair);
        }
        gl::work() = {};
        Renderer().draw(frame(View::shaded));
        return gl::work().draw_calls;
    };
    for (const bool dynamic : {false, true}) {
        pair.dynamic = dynamic;
        const auto few = calls_with(10);
        EXPECT_EQ(calls_with(100), few);
        // Red has a share of 1/2 + 1/8 + ..., and blue of 1/4 + 1/16 + ...
        const vec4 color = draw_at(View::shaded, {0, 1, 0});
        EXPECT_NEAR(color.r / color.b, 2, 0.05);
    }
}

/// Smooth balls of 200 triangles in rows of ten. They differ in size and turn, and every third is mirrored.
class Balls : public test::Stage {
public:
    Balls() {
        constexpr int rings = 10, sides = 10;
        std::string obj;
        for (int i = 0; i < (rings + 1) * sides; ++i) {
            const double down = 0.1 + 0.294 * (i - i % sides) / sides, around = 0.2 * std::numbers::pi * (i % sides);
            const dvec3 point(std::sin(down) * std::cos(around), std::cos(down), std::sin(down) * std::sin(around));
            obj += fmt::format("v {0} {1} {2}\nvn {0} {1} {2}\n", point.x, point.y, point.z);
        }
        for (int i = 0; i < rings * sides; ++i) {
            const int next = i - i % sides + (i + 1) % sides;
            obj += fmt::format("f {0}//{0} {1}//{1} {2}//{2} {3}//{3}\n", i + 1, next + 1, next + sides + 1,
                               i + sides + 1);
        }
        ball = add_model(obj, "Kd 0.5 0.5 0.5");
        sun().direction = {0.5, -0.7, -0.3};
    }

    void set_count(int count) {
        description.models.resize(1);
        for (int i = 0; i < count; ++i) {
            const int row = i / 10;
            ball.position = {0.8 * (i % 10) - 3.6, 0.5, 2 - 0.8 * row};
            ball.rotation = {7 * i, 31 * i, 0};
            ball.scale = dvec3(i % 3 == 0 ? -1 : 1, 1, 1) * (0.25 + 0.02 * (i % 4));
            description.models.push_back(ball);
        }
    }

    gl::Work work_of(const Frame& now) {
        gl::work() = {};
        Renderer().draw(now);
        return gl::work();
    }

    ModelPlacement ball;
};

TEST_F(Balls, InstancedStaticOnesLookAsMergedOnesDoAndNeedLessMemory) {
    set_count(60);
    description.bake.texels_per_metre = 6;
    bake();
    const auto unshared = std::make_shared<Scene>(*frame().scene);
    for (MeshInstance& instance : unshared->static_instances) {
        unshared->meshes.push_back(frame().scene->meshes[instance.mesh]);
        instance.mesh = static_cast<int>(unshared->meshes.size()) - 1;
    }
    for (const View view : {View::lightmap, View::shadowmask, View::shaded}) {
        Frame now = frame(view);
        const Image<vec4> instanced = draw(now);
        const size_t instanced_bytes = renderer.total_bytes() - renderer.shadow_bytes();
        now.scene = unshared;
        const Image<vec4> merged = draw(now);
        EXPECT_LT(test::count_differing(merged, instanced, 0.02F), 20);
        EXPECT_LT(instanced_bytes + 300'000, renderer.total_bytes() - renderer.shadow_bytes());
    }
}

TEST_F(Balls, MoreOfThemTakeNoMoreCallsOrReadBacks) {
    description.lights.push_back({.type = LightType::point, .position = {0, 3, 0}, .bake = LightBake::off});
    description.shadow.technique = "msm-soft";
    for (const bool dynamic : {false, true}) {
        ball.dynamic = dynamic;
        set_count(50);
        const gl::Work few = work_of(frame(View::shaded));
        set_count(150);  // A software renderer would draw more in several batches.
        const gl::Work many = work_of(frame(View::shaded));
        EXPECT_GT(many.shadow_triangles, 1.5 * few.shadow_triangles);
        EXPECT_LT(many.draw_calls, 1.5 * few.draw_calls) << "only the shadow views in use may differ";
        EXPECT_EQ(many.read_backs, 2) << "a first frame has no forecast";
    }
}

TEST_F(Balls, CascadesTakeTheSameCallsAndNeverReadBack) {
    description.shadow.layout = ShadowLayout::cascades;
    description.shadow.cascades = 1;
    ball.dynamic = true;
    set_count(10);
    const gl::Work few = work_of(frame(View::shaded));
    set_count(150);  // A software renderer would draw more in several batches.
    const gl::Work many = work_of(frame(View::shaded));
    EXPECT_EQ(many.draw_calls, few.draw_calls);
    EXPECT_EQ(many.read_backs, 0);
    EXPECT_EQ(many.shadow_triangles, 150 * 200 + 2);
}

}  // namespace
}  // namespace gnomon
