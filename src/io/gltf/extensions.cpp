#include "io/gltf/extensions.h"

#include <algorithm>
#include <array>

#include "core/format.h"

namespace gnomon::gltf {
namespace {

/// These are supported, or change no picture. The image formats that cannot be decoded have a warning of their own.
constexpr auto known_extensions = std::to_array<std::string_view>({"EXT_mesh_features",
                                                                   "EXT_mesh_gpu_instancing",
                                                                   "EXT_meshopt_compression",
                                                                   "EXT_structural_metadata",
                                                                   "EXT_texture_avif",
                                                                   "EXT_texture_webp",
                                                                   "KHR_animation_pointer",
                                                                   "KHR_draco_mesh_compression",
                                                                   "KHR_lights_punctual",
                                                                   "KHR_materials_clearcoat",
                                                                   "KHR_materials_emissive_strength",
                                                                   "KHR_materials_pbrSpecularGlossiness",
                                                                   "KHR_materials_specular",
                                                                   "KHR_materials_transmission",
                                                                   "KHR_materials_unlit",
                                                                   "KHR_materials_variants",
                                                                   "KHR_materials_volume",
                                                                   "KHR_mesh_quantization",
                                                                   "KHR_meshopt_compression",
                                                                   "KHR_node_hoverability",
                                                                   "KHR_node_selectability",
                                                                   "KHR_node_visibility",
                                                                   "KHR_texture_basisu",
                                                                   "KHR_texture_transform",
                                                                   "KHR_xmp",
                                                                   "KHR_xmp_json_ld",
                                                                   "MSFT_texture_dds"});

/// A material's extension that is not drawn. It changes the picture only where its strength is not neutral.
struct Finish {
    std::string_view extension;
    std::string_view strength;
    double neutral = 0;
    double tolerance = 0;
};

constexpr std::array finishes{Finish{"KHR_materials_anisotropy", "anisotropyStrength"},
                              Finish{"KHR_materials_diffuse_transmission", "diffuseTransmissionFactor"},
                              Finish{"KHR_materials_dispersion", "dispersion"},
                              Finish{"KHR_materials_ior", "ior", 1.5, 0.2},
                              Finish{"KHR_materials_iridescence", "iridescenceFactor"},
                              Finish{"KHR_materials_sheen", "sheenColorFactor"}};

bool shows(const File& file, const Finish& finish) {
    return std::ranges::any_of(file["materials"].elements(), [&](JsonValue material) {
        const JsonValue strength = material.extension(finish.extension)[finish.strength];
        return std::abs(strength.number_or(finish.neutral) - finish.neutral) > finish.tolerance ||
               strength.vector_or(dvec4(0)) != dvec4(0);
    });
}

}  // namespace

bool may_be_required(std::string_view extension) {
    return std::ranges::count(known_extensions, extension) > 0 ||
           std::ranges::count(finishes, extension, &Finish::extension) > 0;
}

void warn_of_unused_extensions(const File& file, ImportWarnings& warnings) {
    std::vector<std::string> names;
    for (const JsonValue used : file["extensionsUsed"].elements()) {
        const std::string_view name = used.text();
        const auto finish = std::ranges::find(finishes, name, &Finish::extension);
        const bool is_shared = name.starts_with("KHR_") || name.starts_with("EXT_");
        if (finish != finishes.end() ? shows(file, *finish) : is_shared && !may_be_required(name))
            names.push_back(excerpt(name));
    }
    if (!names.empty()) warnings.add(std::string(unused_extension_warning), fmt::format("{}", fmt::join(names, ", ")));
}

}  // namespace gnomon::gltf
