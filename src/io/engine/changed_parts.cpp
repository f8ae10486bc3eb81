#include "io/engine/changed_parts.h"

#include <algorithm>

#include "core/image_io.h"
#include "io/engine/material_copier.h"
#include "io/gltf/gl_numbers.h"
#include "io/gltf/gltf_accessor.h"

namespace gnomon::engine {
namespace {

class PartChanger {
public:
    PartChanger(gltf::File& file, const Model& model) : file_(file), model_(model), original_(*model.origin.model) {}

    void run() {
        for (const int source : model_.origin.shapes) file_.append("meshes", Json(file_.json()["meshes"][source]));
        for (size_t shape = 0; shape < model_.shapes.size(); ++shape) {
            const size_t count = original_.shapes.size();
            change_mesh(shape, original_.shapes[shape < count ? shape : model_.origin.shapes[shape - count]]);
        }
        for (size_t index = 0; index < model_.nodes.size(); ++index) {
            const Node& node = model_.nodes[index];
            if (node.shape == original_.nodes[index].shape) continue;
            if (node.shape < 0) remove_mesh(node.file_index);
            if (node.shape >= 0) file_.json()["nodes"][node.file_index]["mesh"] = node.shape;
        }
    }

private:
    /// glTF allows neither weights nor their animation in a node without a mesh.
    void remove_mesh(int index) {
        Json& node = file_.json()["nodes"][index];
        for (const char* key : {"mesh", "skin", "weights"}) node.erase(key);
        erase_extension(node, instancing_extension);
        const auto drives_weights = [&](const Json& channel) {
            const JsonValue target = JsonValue(channel)["target"];
            const std::string_view pointer = target.extension(pointer_extension)["pointer"].text();
            return pointer.starts_with(fmt::format("/nodes/{}/weights", index)) ||
                   (target["node"].index() == index && target["path"].text() == "weights");
        };
        for (size_t animation = 0; animation < file_["animations"].size(); ++animation) {
            auto& channels = file_.json()["animations"][animation]["channels"].get_ref<Json::array_t&>();
            std::erase_if(channels, drives_weights);
        }
    }

    void change_mesh(size_t shape, std::span<const Primitive> originals) {
        const std::vector<Primitive>& kept = model_.shapes[shape];
        for (const Primitive& original : originals) {
            const auto changed = std::ranges::find(kept, original.file_index, &Primitive::file_index);
            Json& primitive = file_.json()["meshes"][shape]["primitives"][original.file_index];
            if (changed == kept.end()) {
                primitive = nullptr;
            } else if (changed->mesh.material != original.mesh.material) {
                const int source = JsonValue(primitive)["material"].index();
                primitive["material"] = material_index(source, original.mesh.material, changed->mesh.material);
                erase_extension(primitive, variants_extension);
                if (changed->mesh.colors.empty()) remove_colors(primitive);
            }
        }
    }

    /// glTF allows no gap in the sets' numbers, no morph of an attribute that is not there, and no empty morph target.
    void remove_colors(Json& primitive) {
        const auto erase_from = [](Json& attributes) {
            for (const std::string& name : JsonValue(attributes).keys()) {
                if (name.starts_with("COLOR_")) attributes.erase(name);
            }
        };
        erase_from(primitive["attributes"]);
        const JsonValue source(primitive);
        for (size_t index = 0; index < source["targets"].size(); ++index) {
            Json& target = primitive["targets"][index];
            erase_from(target);
            if (!target.empty()) continue;
            const size_t count = gltf::accessor_size(file_, source["attributes"]["POSITION"].index());
            target["POSITION"] = file_.append(  // Without a buffer view, it holds zeros.
                "accessors", {{"componentType", gltf::component_type<float>}, {"type", "VEC3"}, {"count", count}});
        }
    }

    /// `source` is the file's index, and the others are the model's.
    int material_index(int source, int original, int changed) {
        if (const auto found = materials_.find(changed); found != materials_.end()) return found->second;
        const Material& before = original_.materials[original];
        const Material& after = model_.materials[changed];
        Json json = source >= 0 ? file_.json()["materials"][source] : default_material();
        Json& finish = json["pbrMetallicRoughness"];
        const Json* glossy = find_extension(json, glossiness_extension);
        if (glossy != nullptr) {
            const Json diffuse = glossy->value("diffuseTexture", Json::object());
            finish = {{"baseColorTexture", diffuse},
                      {"metallicRoughnessTexture", glossy->value("specularGlossinessTexture", diffuse)}};
        }
        const bool loses_texture = !after.base_color_texture.image && finish.contains("baseColorTexture");
        if (glossy != nullptr || loses_texture || after.base_color != before.base_color) {
            finish["baseColorFactor"] = json_of(after.base_color);
            // A model's base colour includes what its volume absorbs.
            if (Json* volume = find_extension(json, "KHR_materials_volume")) volume->erase("attenuationColor");
        }
        finish["roughnessFactor"] = after.roughness;
        finish["metallicFactor"] = after.metallic;
        for (const auto& [key, use] : {std::pair("baseColorTexture", &Material::base_color_texture),
                                       std::pair("metallicRoughnessTexture", &Material::metallic_roughness_texture)}) {
            if (!(after.*use).image) {
                finish.erase(key);
            } else if (glossy != nullptr || (after.*use).image != (before.*use).image) {
                finish[key]["index"] = add_texture(*(after.*use).image, JsonValue(finish[key])["index"].index());
            }
        }
        if (erase_extension(json, glossiness_extension) || after.specular != before.specular) {
            erase_extension(json, specular_extension);
            if (const Json specular = specular_json(after); !specular.empty())
                json["extensions"][specular_extension] = specular;
        }
        return materials_[changed] = file_.append("materials", std::move(json));
    }

    /// With the sampler of the texture `like`.
    int add_texture(const Image<Rgba8>& image, int like) {
        std::string png = encode_png(image, Channels::rgba);
        Json view{{"byteLength", png.size()}};
        view["buffer"] = file_.add_buffer(std::move(png));
        Json texture{{"source", file_.append("images", {{"bufferView", file_.append("bufferViews", view)}})}};
        if (const int sampler = file_["textures"].element(like)["sampler"].index(); sampler >= 0)
            texture["sampler"] = sampler;
        return file_.append("textures", std::move(texture));
    }

    gltf::File& file_;
    const Model& model_;
    const Model& original_;
    std::map<int, int> materials_;  // The file's index for each of the model's changed ones.
};

}  // namespace

void change_parts(gltf::File& file, const Model& model) {
    PartChanger(file, model).run();
}

}  // namespace gnomon::engine
