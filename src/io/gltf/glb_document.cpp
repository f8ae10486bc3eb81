#include "io/gltf/glb_document.h"

#include <algorithm>

#include "core/error.h"
#include "io/gltf/gl_numbers.h"

namespace gnomon {
namespace {

using Json = GlbDocument::Json;

/// A little-endian 32-bit integer.
std::string word(size_t value) {
    return {static_cast<char>(value), static_cast<char>(value >> 8), static_cast<char>(value >> 16),
            static_cast<char>(value >> 24)};
}

Json sampler_of(const TextureUse& use) {
    const auto code = [](Wrap wrap) {
        return wrap == Wrap::repeat ? gltf::wrap_repeat : (wrap == Wrap::clamp ? gltf::wrap_clamp : gltf::wrap_mirror);
    };
    return {{"wrapS", code(use.wrap_u)},
            {"wrapT", code(use.wrap_v)},
            {"magFilter", use.nearest ? gltf::filter_nearest : gltf::filter_linear},
            {"minFilter", gltf::filter_trilinear}};
}

/// As KHR_texture_transform. No model format gives a sheared transform, so nothing is lost.
Json texture_transform_of(const glm::mat3x2& transform) {
    const dvec2 first = transform[0];
    const dvec2 second = transform[1];
    const double angle = first != dvec2(0) ? std::atan2(-first.y, first.x) : std::atan2(second.x, second.y);
    const dvec2 scale(glm::length(first), glm::dot(second, dvec2(std::sin(angle), std::cos(angle))));
    return {{"offset", json_of(transform[2])}, {"rotation", angle}, {"scale", json_of(scale)}};
}

}  // namespace

int GlbDocument::add(const char* array, Json item) {
    root[array].push_back(std::move(item));
    return static_cast<int>(root[array].size()) - 1;
}

int GlbDocument::add_view(std::span<const std::byte> bytes) {
    const int view = add("bufferViews", {{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}});
    buffer_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    buffer_.resize((buffer_.size() + 7) / 8 * 8);  // An extension's data may be 64-bit numbers.
    return view;
}

template <typename Number>
int GlbDocument::add_accessor(std::span<const Number> numbers, int components, bool bounded) {
    const std::string type =
        components == 1 ? "SCALAR" : (components == 16 ? "MAT4" : fmt::format("VEC{}", components));
    Json accessor{{"bufferView", add_view(std::as_bytes(numbers))},
                  {"componentType", gltf::component_type<Number>},
                  {"type", type},
                  {"count", numbers.size() / components}};
    if (bounded) {
        std::vector<Number> least(numbers.begin(), numbers.begin() + components);
        std::vector<Number> most = least;
        for (size_t index = 0; index < numbers.size(); ++index) {
            least[index % components] = std::min(least[index % components], numbers[index]);
            most[index % components] = std::max(most[index % components], numbers[index]);
        }
        accessor["min"] = least;
        accessor["max"] = most;
    }
    return add("accessors", std::move(accessor));
}

template int GlbDocument::add_accessor(std::span<const float>, int, bool);
template int GlbDocument::add_accessor(std::span<const uint8_t>, int, bool);
template int GlbDocument::add_accessor(std::span<const uint16_t>, int, bool);
template int GlbDocument::add_accessor(std::span<const uint32_t>, int, bool);

Json& GlbDocument::extend(Json& owner, const char* extension) {
    Json& used = root["extensionsUsed"];
    const auto is_it = [&](const Json& name) { return name.get<std::string>() == extension; };
    if (std::none_of(used.begin(), used.end(), is_it)) used.push_back(extension);
    return owner["extensions"][extension];
}

std::string GlbDocument::bytes() {
    root["buffers"][0]["byteLength"] = buffer_.size();
    std::string text = root.dump(-1, ' ', false, Json::error_handler_t::replace);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    constexpr size_t header_bytes = 12 + 8 + 8;  // The file's header, and those of its two chunks.
    const size_t total = header_bytes + text.size() + buffer_.size();
    if (total > UINT32_MAX) fail("the export needs a .glb of over 4 GB; lower bake.max_atlas_size to split it");
    return "glTF" + word(2) + word(total) + word(text.size()) + "JSON" + text + word(buffer_.size()) +
           std::string("BIN\0", 4) + buffer_;
}

void GlbMaterials::add_texture(Json& owner, const char* key, const TextureUse& use, int second_uv_set) {
    if (!use.image) return;
    const auto [image, is_new] = image_indices_.try_emplace(use.image.get());
    if (is_new) {
        const int view = document_.add_view(std::as_bytes(std::span(images_.at(use.image.get()))));
        image->second = document_.add("images", {{"bufferView", view}, {"mimeType", "image/png"}});
    }
    const int sampler = document_.add("samplers", sampler_of(use));
    Json& info = owner[key];
    info["index"] = document_.add("textures", {{"source", image->second}, {"sampler", sampler}});
    if (use.second_uv_set) info["texCoord"] = second_uv_set;
    if (use.uv_transform != glm::mat3x2(1)) {
        document_.extend(info, "KHR_texture_transform") = texture_transform_of(use.uv_transform);
    }
}

GlbDocument::Json specular_json(const Material& material) {
    GlbDocument::Json json;
    if (material.specular != 1) json["specularFactor"] = material.specular;
    if (material.specular_color != vec3(1)) json["specularColorFactor"] = json_of(material.specular_color);
    return json;
}

int GlbMaterials::index_of(const Material& material, int second_uv_set) {
    if (const auto found = materials_.find(&material); found != materials_.end()) return found->second;
    Json surface{{"baseColorFactor", json_of(material.base_color)},
                 {"metallicFactor", material.metallic},
                 {"roughnessFactor", material.roughness}};
    add_texture(surface, "baseColorTexture", material.base_color_texture, second_uv_set);
    add_texture(surface, "metallicRoughnessTexture", material.metallic_roughness_texture, second_uv_set);

    Json json{{"name", material.name}, {"pbrMetallicRoughness", surface}, {"doubleSided", material.double_sided}};
    if (material.alpha_mode == AlphaMode::blend) json["alphaMode"] = "BLEND";
    if (material.alpha_mode == AlphaMode::mask)
        json.update({{"alphaMode", "MASK"}, {"alphaCutoff", material.alpha_cutoff}});
    if (material.clearcoat > 0) {
        document_.extend(json, "KHR_materials_clearcoat") = {
            {"clearcoatFactor", material.clearcoat}, {"clearcoatRoughnessFactor", material.clearcoat_roughness}};
    }
    if (const Json specular = specular_json(material); !specular.empty())
        document_.extend(json, "KHR_materials_specular") = specular;
    if (material.is_glass()) {
        Json glass{{"transmissionFactor", material.transmission}};
        add_texture(glass, "transmissionTexture", material.transmission_texture, second_uv_set);
        document_.extend(json, "KHR_materials_transmission") = std::move(glass);
    }

    const double strength = std::max({material.emission.r, material.emission.g, material.emission.b, 1.0F});
    json["emissiveFactor"] = json_of(dvec3(material.emission) / strength);
    if (strength > 1) document_.extend(json, "KHR_materials_emissive_strength")["emissiveStrength"] = strength;
    add_texture(json, "emissiveTexture", material.emission_texture, second_uv_set);
    add_texture(json, "normalTexture", material.normal_texture, second_uv_set);
    if (material.normal_texture.image) json["normalTexture"]["scale"] = material.normal_scale;
    return materials_[&material] = document_.add("materials", std::move(json));
}

}  // namespace gnomon
