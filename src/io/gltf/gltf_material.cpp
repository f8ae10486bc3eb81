#include <algorithm>

#include "core/parallel.h"
#include "io/gltf/gltf_file.h"

namespace gnomon {
namespace {

using tinygltf::Value;

struct TextureReference {
    int index = -1;
    int uv_set = 0;
    Value transform;

    TextureReference() = default;

    template <typename Info>
    explicit TextureReference(const Info& info)
        : index(info.index), uv_set(info.texCoord), transform(extension(info.extensions, "KHR_texture_transform")) {}

    explicit TextureReference(const Value& info)
        : index(index_or(member(info, "index"), -1)),
          uv_set(index_or(member(info, "texCoord"), 0)),
          transform(member(member(info, "extensions"), "KHR_texture_transform")) {}
};

float unit(double value) {
    return static_cast<float>(std::clamp(value, 0.0, 1.0));
}

dvec4 vector_of(const std::vector<double>& numbers, dvec4 fallback) {
    for (int index = 0; index < std::min<std::ptrdiff_t>(std::ssize(numbers), 4); ++index)
        fallback[index] = numbers[index];
    return fallback;
}

Wrap wrap_of(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

/// KHR_texture_transform: scale, turn anticlockwise as seen on the image, then move.
glm::mat3x2 uv_transform_of(const Value& transform) {
    const vec4 offset = glm::clamp(vector_or(member(transform, "offset"), dvec4(0)), -1e6, 1e6);
    const vec4 scale = glm::clamp(vector_or(member(transform, "scale"), dvec4(1)), -1e6, 1e6);
    const double angle = number_or(member(transform, "rotation"), 0);
    const vec2 across(std::cos(angle), -std::sin(angle));
    return {across * scale.x, vec2(-across.y, across.x) * scale.y, vec2(offset)};
}

/// Decodes each image when a material first wants it: occlusion maps and the like are never decoded.
class Images {
public:
    Images(const GltfFile& file, Import& import) : file_(file), import_(import), slots_(file.content.images.size()) {}

    Texture get(int index) {
        const tinygltf::Image& image = file_.at(file_.content.images, index, "image");
        const std::span bytes = image.bufferView >= 0 ? file_.view_bytes(image.bufferView) : std::span(image.image);
        const std::string name = image.uri.empty() ? fmt::format("image {}", index) : image.uri.substr(0, 200);
        Slot& slot = slots_[index];
        std::call_once(slot.once, [&] {
            if (bytes.empty()) return import_.problems.note("missing textures", name);
            slot.texture = import_.texture_bytes({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, name);
        });
        return slot.texture;
    }

private:
    struct Slot {
        std::once_flag once;
        Texture texture;
    };

    const GltfFile& file_;
    Import& import_;
    std::vector<Slot> slots_;
};

struct Converter {
    const GltfFile& file;
    Images& images;
    const tinygltf::Material& source;
    Material& material;
    int& other_uv_set;

    /// False if the file names a texture that cannot be had.
    bool load(TextureUse& use, const TextureReference& reference) {
        if (reference.index < 0) return true;
        const tinygltf::Texture& texture = file.at(file.content.textures, reference.index, "texture");
        if (texture.source >= 0) use.image = images.get(texture.source);
        if (texture.sampler >= 0) {
            const tinygltf::Sampler& sampler = file.at(file.content.samplers, texture.sampler, "sampler");
            use.wrap_u = wrap_of(sampler.wrapS);
            use.wrap_v = wrap_of(sampler.wrapT);
            use.nearest = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
        }
        const int uv_set = index_or(member(reference.transform, "texCoord"), reference.uv_set);
        use.second_uv_set = uv_set > 0;
        if (use.second_uv_set) other_uv_set = uv_set;
        use.uv_transform = uv_transform_of(reference.transform);
        return use.image != nullptr;
    }

    void set_color(const dvec4& factor, const TextureReference& texture) {
        material.base_color = glm::clamp(factor, 0.0, 1.0);
        if (!load(material.base_color_texture, texture)) material.base_color *= vec4(vec3(missing_texture_grey), 1);
    }

    void set_surface() {
        const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
        const Value& glossy = extension(source.extensions, "KHR_materials_pbrSpecularGlossiness");
        material.specular =
            unit(number_or(member(extension(source.extensions, "KHR_materials_specular"), "specularFactor"), 1));
        if (glossy.IsObject()) {
            set_color(vector_or(member(glossy, "diffuseFactor"), dvec4(1)),
                      TextureReference(member(glossy, "diffuseTexture")));
            const bool textured = member(glossy, "specularGlossinessTexture").IsObject();
            material.roughness = 1 - unit(number_or(member(glossy, "glossinessFactor"), 1)) * (textured ? 0.4F : 1);
            return;
        }
        set_color(vector_of(pbr.baseColorFactor, dvec4(1)), TextureReference(pbr.baseColorTexture));
        if (source.extensions.contains("KHR_materials_unlit")) {  // Matte, so that it shows shadows.
            material.specular = 0;
            return;
        }
        material.roughness = unit(pbr.roughnessFactor);
        const bool complete = load(material.metallic_roughness_texture, TextureReference(pbr.metallicRoughnessTexture));
        material.metallic = complete ? unit(pbr.metallicFactor) : 0;
    }

    void set_opacity() {
        if (source.alphaMode == "MASK") material.alpha_mode = AlphaMode::mask;
        if (source.alphaMode == "BLEND") material.alpha_mode = AlphaMode::blend;
        material.alpha_cutoff = static_cast<float>(std::clamp(source.alphaCutoff, 0.0, 2.0));
        const Texture& image = material.base_color_texture.image;
        material.alpha_is_textured = material.alpha_mode != AlphaMode::opaque && image && has_transparency(*image);
        if (material.alpha_mode == AlphaMode::opaque) material.base_color.a = 1;

        // Glass becomes a faint blended surface, so that windows let the sun in.
        const Value& glass = extension(source.extensions, "KHR_materials_transmission");
        const float transmission = unit(number_or(member(glass, "transmissionFactor"), 0));
        if (transmission > 0 && !member(glass, "transmissionTexture").IsObject()) {
            material.alpha_mode = AlphaMode::blend;
            material.base_color.a *= 1 - 0.8F * transmission;
        }
    }

    void run() {
        material.name = source.name;
        material.double_sided = source.doubleSided;
        set_surface();
        set_opacity();
        const Value& strength =
            member(extension(source.extensions, "KHR_materials_emissive_strength"), "emissiveStrength");
        if (load(material.emission_texture, TextureReference(source.emissiveTexture))) {
            material.emission =
                glm::clamp(vector_of(source.emissiveFactor, dvec4(0)) * number_or(strength, 1), 0.0, 1e6);
        }
        load(material.normal_texture, TextureReference(source.normalTexture));
        material.normal_scale = static_cast<float>(std::clamp(source.normalTexture.scale, -100.0, 100.0));
    }
};

}  // namespace

GltfMaterials read_materials(const GltfFile& file, Import& import) {
    const std::vector<tinygltf::Material>& sources = file.content.materials;
    GltfMaterials result{std::vector<Material>(sources.size() + 1), std::vector<int>(sources.size() + 1, 1)};
    result.materials.back().name = "default";
    Images images(file, import);
    parallel_for(sources.size(), [&](size_t index) {
        Converter{file, images, sources[index], result.materials[index], result.other_uv_sets[index]}.run();
    });
    return result;
}

}  // namespace gnomon
