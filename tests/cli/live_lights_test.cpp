// Lights that become live by default, through the real executable.
#include "program.h"
#include "support/painted_sky.h"

namespace gnomon::test {
namespace {

/// A white floor, seen from above. A dynamic box, out of view, shades the picture's left from the direction (1, 1, 0).
class LiveLights : public Program {
protected:
    LiveLights() {
        std::filesystem::copy(source_folder() / "tests/data/cases", folder.path());
        folder.write("floor.mtl", "newmtl white\nKd 1 1 1\n");
        folder.write("floor.obj",
                     "mtllib floor.mtl\nusemtl white\nv -6 0 -6\nv -6 0 6\nv 6 0 6\nv 6 0 -6\nf 1 2 3 4\n");
        folder.write("sunny.exr", PaintedSky(128, vec3(0.25F)).disc({1, 1, 0}, 3, {4, 3, 2}).exr());
        folder.write("yard.toml", R"(
model = [{file = "floor.obj"}, {file = "box.obj", position = [3, 4, 0], dynamic = true}]
camera = [{position = [0, 2, 0], target = [0, 0, 0], up = [0, 0, -1], ortho_height = 2}]
bake = {texels_per_metre = 4, samples = 16}
capture = {size = [80, 40]}
)");
    }

    Image<vec4> render(const std::string& scene, const std::string& name, const Words& assignments = {}) const {
        succeed(Words{"render", scene, "-o", name} + set(assignments));
        return picture(name);
    }

    static void expect_floor(const Image<vec4>& seen, const vec3& shaded, const vec3& lit) {
        EXPECT_LT(glm::distance(vec3(seen.at(20, 20)), shaded), 0.01) << "at x = -1";
        EXPECT_LT(glm::distance(vec3(seen.at(70, 20)), lit), 0.01) << "at x = 1.5";
    }

    /// The scene, its side file and its export give the same light.
    void expect_floor_everywhere(const Words& assignments, const vec3& shaded, const vec3& lit) const {
        const Image<vec4> first = render("yard.toml", "first.exr", assignments);
        expect_floor(first, shaded, lit);
        EXPECT_EQ(render("first.exr.toml", "first.exr"), first);
        succeed(Words{"bake", "yard.toml", "-o", "baked"} + set(assignments));
        expect_floor(render("baked/scene.toml", "exported.exr"), shaded, lit);
    }
};

TEST_F(LiveLights, ADynamicModelCastsALampsShadow) {
    const Words lamp{"light.lamp={type='point', position=[7,8,0], intensity=300}", "sky.intensity=0"};
    const float distance = std::hypot(7 - 1.525F, 8.0F);
    expect_floor_everywhere(lamp, vec3(0), vec3(300 * 8 / (distance * distance * distance * pi)));
    EXPECT_EQ(succeed(Words{"info", "yard.toml"} + set(lamp)).at("lights").at(0).at("bake"), "indirect");
}

TEST_F(LiveLights, ADynamicModelCastsTheShadowOfTheSkysSunWhichCountsOnce) {
    const Words sky{"sky.image=sunny.exr", "sky.intensity=2"};
    const vec3 lit = 2.0F * (0.25F + vec3(4, 3, 2) * std::sqrt(0.5F) / pi);
    // So far off, it hides next to none of the sky.
    const Words far = sky + Words{"model.1.position=[19, 20, 0]"};
    expect_floor_everywhere(far, vec3(0.5F), lit);
    expect_floor(render("yard.toml", "baked.exr", far + Words{"sky.sun=false"}), lit, lit);
}

TEST_F(LiveLights, TheSkysSunShowsOnceInTheBackground) {
    constexpr float fov = 10;
    const Image<vec4> seen =
        render("yard.toml", "sun.exr", {"sky.image=sunny.exr", "camera=[{position=[0,9,0], target=[1,10,0], fov=10}]"});
    const float pixel = 2 * std::tan(glm::radians(fov / 2)) / static_cast<float>(seen.height);
    vec3 irradiance(0);
    for (const vec4& radiance : seen.pixels) irradiance += (vec3(radiance) - 0.25F) * pixel * pixel;
    EXPECT_LT(glm::distance(irradiance, vec3(4, 3, 2)), 0.1);
}

}  // namespace
}  // namespace gnomon::test
