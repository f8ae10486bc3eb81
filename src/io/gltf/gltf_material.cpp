#include <algorithm>
#include <array>

#include "core/ktx2.h"
#include "core/parallel.h"
#include "io/gltf/gl_numbers.h"
#include "io/gltf/gltf_parts.h"
#include "io/gltf/specular_glossiness.h"
#include "scene/motion/animation.h"

namespace gnomon::gltf {
namespace {

/// The extensions for image formats that are not decoded, and the formats' names.
constexpr std::array undecoded_formats{std::pair("EXT_texture_avif", "AVIF"), std::pair("MSFT_texture_dds", "DDS")};

/// A factor in 0..1.
float factor_or(JsonValue value, double fallback) {
    return static_cast<float>(std::clamp(value.number_or(fallback), 0.0, 1.0));
}

Wrap wrap_of(JsonValue mode) {
    if (mode.int_or(0) == wrap_clamp) return Wrap::clamp;
    return mode.int_or(0) == wrap_mirror ? Wrap::mirror : Wrap::repeat;
}

/// KHR_texture_transform: scale, rotate anticlockwise as seen on the image, then translate.
glm::mat3x2 uv_transform_of(JsonValue transform) {
    const vec4 offset = glm::clamp(transform["offset"].vector_or(dvec4(0)), -max_material_value, max_material_value);
    const vec4 scale = glm::clamp(transform["scale"].vector_or(dvec4(1)), -max_material_value, max_material_value);
    const double angle = transform["rotation"].number_or(0);
    const vec2 u_axis(std::cos(angle), -std::sin(angle));
    return {u_axis * scale.x, vec2(-u_axis.y, u_axis.x) * scale.y, vec2(offset)};
}

/// Decodes each image when a material first asks for it, so unused ones, such as occlusion maps, cost nothing.
/// Safe to use from several threads.
class ImageCache {
public:
    ImageCache(const File& file, ImportContext& context)
        : file_(file), context_(context), slots_(file["images"].size()) {}

    /// Null if the image is missing or unreadable.
    Texture get(int index) {
        const std::string_view bytes = file_.image_bytes(index);
        Slot& slot = slots_[index];
        std::call_once(slot.once, [&] {
            if (bytes.empty()) return context_.warnings.add("missing textures", file_.image_name(index));
            slot.texture = context_.decode_texture(bytes, file_.image_name(index));
        });
        return slot.texture;
    }

private:
    struct Slot {
        std::once_flag once;
        Texture texture;
    };

    const File& file_;
    ImportContext& context_;
    std::vector<Slot> slots_;
};

constexpr float least_metal = 0.5F;  // A surface is metal or it is not; values between are blurred edges.

struct MaterialReader {
    const File& file;
    ImportContext& context;
    ImageCache& images;
    JsonValue source;
    Material& material;
    int& second_uv_set;
    bool has_second_uv_set = false;

    /// The texture's WebP image if that is there, or else its plain one, or else its KTX2 one, which is the most lossy.
    /// -1 if it has only formats that are not decoded.
    int image_of(JsonValue texture) const {
        const int webp = texture.extension("EXT_texture_webp")["source"].index();
        const int ktx2 = texture.extension("KHR_texture_basisu")["source"].index();
        const int plain = texture["source"].index();
        if (webp >= 0 && (plain < 0 || !file.image_bytes(webp).empty())) return webp;
        if (ktx2 < 0 || (plain >= 0 && !file.image_bytes(plain).empty())) return plain;
        if (!can_decode_ktx2()) {
            fail("{}: {} is KTX2, which this build cannot decode; convert the file with `gltf-transform ktxdecompress`",
                 file.name(), file.image_name(ktx2));
        }
        return ktx2;
    }

    void warn_of_format(JsonValue texture) const {
        for (const auto& [extension, format] : undecoded_formats) {
            const int image = texture.extension(extension)["source"].index();
            if (image < 0) continue;
            context.warnings.add(fmt::format("{} textures without a PNG, JPEG or WebP fallback are not read", format),
                                 file.image_name(image));
        }
    }

    /// `info` is a glTF textureInfo, or absent. Returns false if it names an image that is missing or unreadable.
    bool load(TextureUse& use, JsonValue info) {
        if (info["index"].index() < 0) return true;
        const JsonValue texture = file.at(file["textures"], info["index"].index(), "texture");
        if (const int image = image_of(texture); image >= 0) {
            use.image = images.get(image);
        } else {
            warn_of_format(texture);
        }
        if (const int index = texture["sampler"].index(); index >= 0) {
            const JsonValue sampler = file.at(file["samplers"], index, "sampler");
            use.wrap_u = wrap_of(sampler["wrapS"]);
            use.wrap_v = wrap_of(sampler["wrapT"]);
            use.nearest = sampler["magFilter"].int_or(0) == filter_nearest;
        }
        const JsonValue transform = info.extension("KHR_texture_transform");
        const int uv_set = transform["texCoord"].int_or(info["texCoord"].int_or(0));
        use.second_uv_set = uv_set > 0;
        // The base colour is read first, and so has the first choice.
        if (use.second_uv_set && !std::exchange(has_second_uv_set, true)) second_uv_set = uv_set;
        if (use.second_uv_set && uv_set != second_uv_set)
            context.warnings.add("materials may use TEXCOORD_0 and one other set, so a texture is misplaced",
                                 material.name);
        use.uv_transform = uv_transform_of(transform);
        return use.image != nullptr;
    }

    void read_color(JsonValue factor, JsonValue info) {
        material.base_color = glm::clamp(factor.vector_or(dvec4(1)), 0.0, 1.0);
        if (!load(material.base_color_texture, info) &&
            image_of(file["textures"].element(info["index"].index())) >= 0) {
            material.base_color *= vec4(vec3(missing_texture_grey), 1);
        }
    }

    void read_specular_glossiness(JsonValue extension) {
        read_color(extension["diffuseFactor"], extension["diffuseTexture"]);
        SpecularGlossiness glossy{vec3(glm::clamp(extension["specularFactor"].vector_or(dvec4(1)), 0.0, 1.0)),
                                  factor_or(extension["glossinessFactor"], 1)};
        if (load(glossy.texture, extension["specularGlossinessTexture"])) {
            convert_to_metallic_roughness(material, glossy, context.cache.textures);
        }  // Without their texture, the usual factors of 1 would turn the whole surface into a mirror.
    }

    void read_metallic_roughness(JsonValue pbr) {
        read_color(pbr["baseColorFactor"], pbr["baseColorTexture"]);
        if (source.extension("KHR_materials_unlit").exists()) {  // Drawn matte, so that it shows shadows.
            material.is_unlit = true;
            material.specular = 0;
            return;
        }
        material.roughness = factor_or(pbr["roughnessFactor"], 1);
        // Without its texture, the usual factor of 1 would turn the whole surface into metal.
        const bool loaded = load(material.metallic_roughness_texture, pbr["metallicRoughnessTexture"]);
        material.metallic = loaded ? factor_or(pbr["metallicFactor"], 1) : 0;
    }

    void read_opacity() {
        constexpr double default_cutoff = 0.5;
        constexpr double max_cutoff = 2;  // Anything over 1 hides the whole surface.
        if (source["alphaMode"].text() == "MASK") material.alpha_mode = AlphaMode::mask;
        if (source["alphaMode"].text() == "BLEND") material.alpha_mode = AlphaMode::blend;
        const double cutoff = source["alphaCutoff"].number_or(default_cutoff);
        material.alpha_cutoff = static_cast<float>(std::clamp(cutoff, 0.0, max_cutoff));
        const Texture& image = material.base_color_texture.image;
        material.alpha_is_textured = material.alpha_mode != AlphaMode::opaque && image && has_transparency(*image);
        if (material.alpha_mode == AlphaMode::opaque) material.base_color.a = 1;
    }

    /// Without its texture, the usual factor of 1 would turn the whole surface into glass.
    void read_transmission() {
        const JsonValue glass = source.extension("KHR_materials_transmission");
        const float factor = factor_or(glass["transmissionFactor"], 0);
        if (factor > 0 && load(material.transmission_texture, glass["transmissionTexture"]))
            material.transmission = factor;
        if (material.transmission > 0 && material.metallic >= least_metal) keep_metal_opaque();
    }

    /// Metal transmits nothing (KHR_materials_transmission, "Transparent Metals").
    void keep_metal_opaque() {
        const TextureUse& metal = material.metallic_roughness_texture;
        TextureUse& glass = material.transmission_texture;
        if (!metal.image) {
            // Whoever adds transmission and leaves out the factor means glass, although its default is 1.
            if (!source["pbrMetallicRoughness"]["metallicFactor"].exists()) {
                material.metallic = 0;
                return;
            }
            material.transmission = 0;
            glass = {};
            return;
        }
        if (glass.image && (glass.uv_transform != metal.uv_transform || glass.second_uv_set != metal.second_uv_set))
            return;
        const auto least = static_cast<int>(std::ceil(UINT8_MAX * least_metal / material.metallic));
        const Texture image = context.cache.textures.combine(
            fmt::format("glass below metal {}", least), glass.image, metal.image,
            [least](Rgba8 clear, Rgba8 finish) { return finish.b < least ? clear : Rgba8(0); });
        if (!glass.image) glass = metal;
        glass.image = image;
    }

    void read_emission() {
        if (!load(material.emission_texture, source["emissiveTexture"])) return;
        const double strength = source.extension("KHR_materials_emissive_strength")["emissiveStrength"].number_or(1);
        material.emission =
            glm::clamp(source["emissiveFactor"].vector_or(dvec4(0)) * strength, 0.0, max_material_value);
    }

    void read_normal_map() {
        constexpr double max_scale = 100;  // Keeps the shader's normalisation finite.
        load(material.normal_texture, source["normalTexture"]);
        const double scale = source["normalTexture"]["scale"].number_or(1);
        material.normal_scale = static_cast<float>(std::clamp(scale, -max_scale, max_scale));
    }

    void read_specular() {
        const JsonValue extension = source.extension("KHR_materials_specular");
        material.specular = factor_or(extension["specularFactor"], 1);
        material.specular_color =
            glm::clamp(extension["specularColorFactor"].vector_or(dvec4(1)), 0.0, max_material_value);
    }

    void read() {
        material.name = source["name"].text();
        material.double_sided = source["doubleSided"].is_true();
        read_specular();
        if (const JsonValue glossy = source.extension("KHR_materials_pbrSpecularGlossiness"); glossy.is_object()) {
            read_specular_glossiness(glossy);
        } else {
            read_metallic_roughness(source["pbrMetallicRoughness"]);
        }
        read_opacity();
        if (source.extension("KHR_materials_unlit").exists()) return;  // The rest is for readers without it.
        const JsonValue coat = source.extension("KHR_materials_clearcoat");
        material.clearcoat = factor_or(coat["clearcoatFactor"], 0);
        material.clearcoat_roughness = factor_or(coat["clearcoatRoughnessFactor"], 0);
        read_transmission();
        read_emission();
        read_normal_map();
    }
};

}  // namespace

Materials read_materials(const File& file, ImportContext& context) {
    const JsonValue sources = file["materials"];
    Materials result{std::vector<Material>(sources.size() + 1), std::vector<int>(sources.size() + 1, 1)};
    result.materials.back().name = "default";
    ImageCache images(file, context);
    parallel_for(sources.size(), [&](size_t index) {
        MaterialReader{
            file, context, images, sources.element(index), result.materials[index], result.second_uv_sets[index]}
            .read();
    });
    return result;
}

void add_volume_colors(const File& file, Model& model) {
    if (std::ranges::none_of(model.materials, &Material::is_glass)) return;
    const ModelPose pose = pose_at(model, {}, 0);
    std::set<int> done;
    for (const NodePrimitive& drawn : node_primitives(model)) {
        const int index = drawn.primitive->mesh.material;
        Material& material = model.materials[index];
        if (!material.is_glass() || !done.insert(index).second) continue;
        const JsonValue volume = file["materials"].element(index).extension("KHR_materials_volume");
        // The thickness is in the mesh's own space, and the distance in the world's.
        const double scale = std::cbrt(std::abs(glm::determinant(model_from_mesh(model, drawn, pose))));
        const double distances =
            scale * volume["thicknessFactor"].number_or(0) / volume["attenuationDistance"].number_or(infinity);
        if (!(distances > 0)) continue;
        const dvec3 color = glm::clamp(dvec3(volume["attenuationColor"].vector_or(dvec4(1))), 0.0, 1.0);
        material.base_color *=
            vec4(glm::mix(vec3(1), vec3(glm::pow(color, dvec3(distances / 2))), material.transmission), 1);
    }
}

}  // namespace gnomon::gltf
