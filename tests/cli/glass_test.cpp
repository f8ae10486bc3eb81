// Glass from glTF, through the truth and an export.
#include "core/image_io.h"
#include "program.h"
#include "support/gltf_builder.h"

namespace gnomon::test {
namespace {

// The camera hangs below the panes and looks down. Each triangle's shadow covers the middle of the picture.
constexpr const char* panes_scene = R"(format = 1
model = [
    {file = "floor.obj"},
    {file = "amber.glb", position = [-2.5, 4, -2.5], rotation = [90, 0, 0], scale = 6},
    {file = "patchy.glb", position = [-2, 5, -2], rotation = [90, 0, 0], scale = 6},
]
light = [{name = "sun", direction = [0, -1, 0]},
         {name = "lamp", type = "point", position = [0, 9, 0], size = 0.05, intensity = 50, bake = "indirect"}]
camera = [{position = [0, 3.5, 0.01], target = [0, 0, 0], fov = 70}]
bake = {texels_per_metre = 4, samples = 4, bounces = 1}
capture = {size = [96, 96]}
)";

class Panes : public Program {
protected:
    Panes() {
        folder.write("source/panes.toml", panes_scene);
        folder.write("source/floor.obj", "v -4 0 4\nv 4 0 4\nv 4 0 -4\nv -4 0 -4\nf 1 2 3 4\n");
        folder.write("source/red.png", encode_png(Image<Rgba8>({1, 1}, Rgba8(153, 0, 0, 255)), Channels::rgb));
        write_pane("amber", R"({"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.9, 0.6, 0.2, 1]},
            "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}]})");
        write_pane("patchy", R"({"images": [{"uri": "red.png"}], "textures": [{"source": 0}],
            "materials": [{"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 0.75, 0.8]}, "extensions":
                {"KHR_materials_transmission": {"transmissionFactor": 0.9, "transmissionTexture": {"index": 0}}}}]})");
    }

    void write_pane(const std::string& name, const char* materials) {
        GltfBuilder file;
        file.add("nodes", {{"mesh", file.triangle_mesh()}});
        file.document["meshes"][0]["primitives"][0]["material"] = 0;
        file.document.update(nlohmann::json::parse(materials));
        folder.write("source/" + name + ".glb", file.glb());
    }

    void expect_product(const std::string& scene, const std::string& view, const std::string& light) {
        succeed({"render", scene, "--view", view, "--light", light, "-o", view + ".exr"});
        const vec3 product = vec3(0.9, 0.6, 0.2) * (0.2F + 0.8F * 0.9F * 0.6F * vec3(0.5, 1, 0.75));
        const vec4 seen = picture(view + ".exr").at(48, 48);
        for (int channel = 0; channel < 3; ++channel)
            EXPECT_NEAR(seen[channel], product[channel], 0.02 * product[channel]) << view << " of " << light;
    }
};

TEST_F(Panes, TheTruthAndTheMapsAgreeOnTheProduct) {
    for (const std::string light : {"sun", "lamp"}) {
        for (const std::string view : {"reference", "visibility"}) expect_product("source/panes.toml", view, light);
        EXPECT_LT(difference("reference.exr", "visibility.exr"), 1.5) << light;
    }
}

TEST_F(Panes, AnExportCarriesTheGlassAndTheMasksTints) {
    succeed({"bake", "source/panes.toml", "-o", "baked"});
    std::filesystem::remove_all(folder / "source");
    EXPECT_EQ(succeed({"bake", "baked/scene.toml"}).at("cached"), true);
    for (const std::string light : {"sun", "lamp"}) {
        for (const std::string view : {"realtime", "shadowmask"}) expect_product("baked/scene.toml", view, light);
    }
    const std::string glb = read_file(folder / "baked/scene.glb");
    for (const char* word : {"KHR_materials_transmission", "shadowmask_tint", "lamp_tint_blue"})
        EXPECT_NE(glb.find(word), std::string::npos) << word;
}

}  // namespace
}  // namespace gnomon::test
