// Cut-outs and blended surfaces, as the camera sees them.
#include "core/image_io.h"
#include "stage.h"
#include "support/gltf_builder.h"

namespace gnomon {
namespace {

class Transparency : public test::Stage {
protected:
    Transparency() {
        description.lights.clear();
        description.models.clear();
        description.sky.color = dvec3(1);
        camera() = {.position = {0, 0, 10}, .target = {0, 0, 0}, .fov = 10};
    }

    /// Squares that face +z, in one primitive. Each is its centre and half its side, and has its own vertex colour.
    void add_cards(const std::vector<std::pair<vec4, vec4>>& cards, const nlohmann::json& material, float repeats = 1) {
        std::vector<float> positions, colors, uvs;
        for (const auto& [place, color] : cards) {
            for (const vec2& corner : {vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1)}) {
                positions.insert(positions.end(),
                                 {place.x + place.w * corner.x, place.y + place.w * corner.y, place.z});
                colors.insert(colors.end(), {color.r, color.g, color.b, color.a});
                uvs.insert(uvs.end(), {repeats * corner.x, repeats * corner.y});
            }
        }
        const nlohmann::json attributes{{"POSITION", file.floats("VEC3", positions)},
                                        {"COLOR_0", file.floats("VEC4", colors)},
                                        {"TEXCOORD_0", file.floats("VEC2", uvs)}};
        nlohmann::json whole = material;
        whole["doubleSided"] = true;
        whole["pbrMetallicRoughness"]["metallicFactor"] = 0;
        whole["extensions"]["KHR_materials_specular"]["specularFactor"] = 0;
        const nlohmann::json primitive{{"attributes", attributes}, {"material", file.add("materials", whole)}};
        file.add("nodes", {{"mesh", file.add("meshes", {{"primitives", {primitive}}})}});
        description.models = {{.file = folder.write("cards.glb", file.glb())}};
    }

    /// Red wires that cover an eighth, with an alpha just over the cutoff. The holes are green.
    void add_fences(const std::vector<std::pair<vec4, vec4>>& cards, float repeats) {
        Image<Rgba8> wires({2048, 64}, {0, 255, 0, 60});
        for (size_t index = 0; index < wires.pixels.size(); index += 8) wires.pixels[index] = {255, 0, 0, 140};
        folder.write("wires.png", encode_png(wires, Channels::rgba));
        file.add("textures", {{"source", file.add("images", {{"uri", "wires.png"}})}});
        add_cards(cards, {{"alphaMode", "MASK"}, {"pbrMetallicRoughness", {{"baseColorTexture", {{"index", 0}}}}}},
                  repeats);
    }

    static vec4 mean_of(const Image<vec4>& picture) {
        dvec4 sum(0);
        for (const vec4& pixel : picture.pixels) sum += pixel;
        return sum / static_cast<double>(picture.pixels.size());
    }

    test::GltfBuilder file;
};

TEST_F(Transparency, AnAnimatedMorphOfVertexAlphaOpensACutOut) {
    add_cards({{{0, 0, 0, 5}, vec4(0, 0, 0, 1)}}, {{"alphaMode", "MASK"}});
    std::vector<float> fading(6 * 4);
    for (size_t alpha = 3; alpha < fading.size(); alpha += 4) fading[alpha] = -1;
    file.document["meshes"][0]["primitives"][0]["targets"][0]["COLOR_0"] = file.floats("VEC4", fading);
    file.animate(0, "weights", {0, 1}, file.floats("SCALAR", {0, 1}));
    description.models = {{.file = folder.write("fading.glb", file.glb())}};
    Frame now = frame(View::shaded);
    EXPECT_LT(mean_of(draw(now)).r, 0.01);
    now.time = 0.9;
    EXPECT_GT(mean_of(draw(now)).r, 0.99);
}

/// By how often its texture repeats: once, as on a leaf, or many times.
class DistantCutOut : public Transparency, public testing::WithParamInterface<float> {};

TEST_P(DistantCutOut, KeepsItsCoverageAndItsColourAndStandsStill) {
    camera().fov = 40;
    description.capture.size = {48, 48};
    add_fences({{{0, 0, 0, 5}, vec4(1)}}, GetParam());
    const Image<vec4> before = draw(frame(View::shaded));
    EXPECT_LT(glm::distance(mean_of(before), vec4(1, 0.875, 0.875, 1)), 0.01);
    camera().position.x = camera().target.x = 0.003;
    EXPECT_LT(test::count_differing(draw(frame(View::shaded)), before, 0.02F), std::ssize(before.pixels) / 100);
    if (GetParam() > 1) {
        EXPECT_LT(test::largest_difference(before, Image<vec4>(before.size(), mean_of(before))), 0.01);
    }
}

TEST_P(DistantCutOut, LayersMultiply) {
    camera().fov = 30;
    description.capture.size = {48, 48};
    std::vector<std::pair<vec4, vec4>> fences;
    for (const float z : {0.0F, -1.0F, -2.0F, -3.0F, -4.0F, -5.0F}) fences.emplace_back(vec4(0, 0, z, 5), vec4(1));
    add_fences(fences, GetParam());
    EXPECT_NEAR(mean_of(draw(frame(View::shaded))).g, std::pow(0.875, 6), 0.05);
}

INSTANTIATE_TEST_SUITE_P(Repeats, DistantCutOut, testing::Values(0.5F, 10.0F));

TEST_F(Transparency, CardsOfOneMeshCoverEachOtherFromEitherSideAndAtASlant) {
    // The large card's triangles have their middles far to the sides.
    add_cards({{{0, 0, 0.1, 1}, {1, 0, 0, 0.5}}, {{0, 0, -0.1, 1}, {0, 0, 1, 0.5}}, {{0, 0, 0, 20}, {0, 1, 0, 0.5}}},
              {{"alphaMode", "BLEND"}});
    for (const dvec3& eye : {dvec3(0, 0, 10), dvec3(8, -3, 4), dvec3(0, 0, -10), dvec3(-5, 6, -4)}) {
        camera().position = eye;
        const vec3 expected = (eye.z > 0 ? vec3(0.5, 0.25, 0.125) : vec3(0.125, 0.25, 0.5)) + 0.125F;
        EXPECT_LT(glm::distance(vec3(draw_at(View::shaded, {0.2, -0.2, 0})), expected), 0.01) << eye.x;
    }
}

}  // namespace
}  // namespace gnomon
