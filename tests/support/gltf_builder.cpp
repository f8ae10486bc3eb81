#include "support/gltf_builder.h"

#include "core/image_io.h"

namespace gnomon::test {
namespace {

using nlohmann::json;

size_t components_of(const std::string& type) {
    return type == "SCALAR" ? 1 : (type == "MAT4" ? 16 : type.back() - '0');
}

std::string word(size_t value) {
    return {static_cast<char>(value), static_cast<char>(value >> 8), static_cast<char>(value >> 16), '\0'};
}

}  // namespace

int GltfBuilder::add(const std::string& array, const json& item) {
    document[array].push_back(item);
    return static_cast<int>(document[array].size()) - 1;
}

int GltfBuilder::add_view(std::string_view bytes) {
    const int index = add("bufferViews", {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
    buffer.append(bytes).append(-buffer.size() % 4, '\0');
    return index;
}

int GltfBuilder::floats(const std::string& type, const std::vector<float>& values) {
    return add("accessors", {{"bufferView", view(values)},
                             {"componentType", 5126},
                             {"type", type},
                             {"count", values.size() / components_of(type)}});
}

int GltfBuilder::shorts(const std::string& type, const std::vector<uint16_t>& values) {
    return add("accessors", {{"bufferView", view(values)},
                             {"componentType", 5123},
                             {"type", type},
                             {"count", values.size() / components_of(type)}});
}

int GltfBuilder::triangle_mesh() {
    json mesh;
    mesh["primitives"][0]["attributes"]["POSITION"] = floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
    return add("meshes", mesh);
}

void GltfBuilder::animate(int node, const std::string& path, const std::vector<float>& times, int values,
                          const std::string& interpolation) {
    json animation;
    animation["samplers"][0] = {
        {"input", floats("SCALAR", times)}, {"output", values}, {"interpolation", interpolation}};
    animation["channels"][0] = {{"sampler", 0}, {"target", {{"node", node}, {"path", path}}}};
    add("animations", animation);
}

std::string GltfBuilder::glb() const {
    json whole = document;
    whole["buffers"][0]["byteLength"] = buffer.size();
    std::string text = whole.dump();
    text.append(-text.size() % 4, ' ');
    return "glTF" + word(2) + word(28 + text.size() + buffer.size()) + word(text.size()) + "JSON" + text +
           word(buffer.size()) + std::string("BIN\0", 4) + buffer;
}

std::string GltfBuilder::gltf(const std::string& buffer_uri) const {
    json whole = document;
    whole["buffers"][0] = {{"byteLength", buffer.size()}, {"uri", buffer_uri}};
    return whole.dump(1);
}

GltfBuilder sample_gltf() {
    GltfBuilder file;
    file.document.update(json::parse(R"({
        "scenes": [{"nodes": [0, 1, 2, 4, 5]}],
        "nodes": [{"mesh": 0, "name": "copies"}, {"mesh": 1, "skin": 0}, {"children": [3]}, {"translation": [0, 1, 0]},
                  {"camera": 0, "translation": [0, 1, 5]},
                  {"rotation": [0, 0, 0, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.8, "znear": 0.1}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 683, "spot": {}}]}},
        "skins": [{"joints": [2, 3]}],
        "samplers": [{"wrapS": 33071}],
        "textures": [{"source": 0, "sampler": 0}],
        "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture":
            {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}}}}]})"));
    Image<Rgba8> image({2, 2}, Rgba8(200, 100, 50, 255));
    image.at(1, 1).a = 0;
    file.add("images", {{"bufferView", file.add_view(encode_png(image, Channels::rgba))}, {"mimeType", "image/png"}});
    file.triangle_mesh();
    file.triangle_mesh();

    json still = file.document["meshes"][0]["primitives"][0];
    still["material"] = 0;
    still["indices"] = file.shorts("SCALAR", {0, 1, 2});
    still["attributes"]["TEXCOORD_0"] = file.floats("VEC2", {0, 0, 1, 0, 0, 1});
    still["attributes"]["NORMAL"] = file.floats("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1});
    file.document["meshes"][0]["primitives"][0] = still;
    file.document["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
        file.floats("VEC3", {2, 0, 0, 4, 0, 0});

    json bent = file.document["meshes"][1]["primitives"][0];
    bent["attributes"]["JOINTS_0"] = file.shorts("VEC4", {0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0});
    bent["attributes"]["WEIGHTS_0"] = file.floats("VEC4", {1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0});
    const json sparse{{"count", 1},
                      {"indices", {{"bufferView", file.view<uint16_t>({1})}, {"componentType", 5123}}},
                      {"values", {{"bufferView", file.view<float>({0, 0, 1})}}}};
    bent["targets"][0]["POSITION"] =
        file.add("accessors", {{"componentType", 5126}, {"type", "VEC3"}, {"count", 3}, {"sparse", sparse}});
    file.document["meshes"][1]["primitives"][0] = bent;
    file.animate(3, "rotation", {0, 1}, file.floats("VEC4", {0, 0, 0, 1, 0, 0, 1, 0}));
    file.animate(1, "weights", {0, 2}, file.floats("SCALAR", {0, 1}));
    return file;
}

}  // namespace gnomon::test
