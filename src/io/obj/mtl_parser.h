#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/import_context.h"

namespace gnomon {

struct MtlTexture {
    std::string file;            // Empty if the material has no such map.
    dvec2 scale{1};              // -s
    dvec2 offset{0};             // -o
    double bump_multiplier = 1;  // -bm
    bool clamp = false;          // -clamp
};

/// The statements of a `newmtl` block that Gnomon uses. Values are as written, and may be out of range.
struct MtlMaterial {
    std::string name;
    dvec3 diffuse{0.8};               // Kd. The default is Blender's.
    dvec3 specular{0};                // Ks
    dvec3 emission{0};                // Ke
    double shininess = 1;             // Ns
    std::optional<double> dissolve;   // d: the opacity. It wins over Tr.
    double transparency = 0;          // Tr
    dvec3 filter{0};                  // Tf
    double illumination = 2;          // illum
    std::optional<double> roughness;  // Pr
    double metallic = 0;              // Pm
    MtlTexture diffuse_map;           // map_Kd
    MtlTexture emission_map;          // map_Ke
    MtlTexture opacity_map;           // map_d
    MtlTexture bump_map;              // map_bump or bump
    MtlTexture normal_map;            // norm
    MtlTexture roughness_map;         // map_Pr
    MtlTexture metallic_map;          // map_Pm
};

/// Keywords may have any letter case. A statement whose numbers are unreadable is skipped, with a warning.
std::vector<MtlMaterial> parse_mtl(std::string_view text, std::string_view file, ImportWarnings& warnings);

}  // namespace gnomon
