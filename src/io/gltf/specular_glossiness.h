#pragma once

#include "io/textures.h"
#include "scene/model/material.h"

namespace gnomon::gltf {

/// What KHR_materials_pbrSpecularGlossiness has beside the diffuse colour.
struct SpecularGlossiness {
    vec3 specular{1};
    float glossiness = 1;
    TextureUse texture;  // The specular colour in sRGB, with the glossiness in alpha.
};

/// Turns `material`, whose base colour is the diffuse one, into the metallic-roughness material that looks the same.
void convert_to_metallic_roughness(Material& material, const SpecularGlossiness& glossy, TextureStore& textures);

}  // namespace gnomon::gltf
