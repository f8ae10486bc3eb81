// The textures of a bake's layers of bytes. Each is empty if the bake lacks its layers.
#pragma once

#include "gl/objects.h"
#include "scene/baked/baked_lighting.h"

namespace gnomon {

/// Its one channel reads as alpha, so that shaders can take it in the lightmap's place.
gl::Texture fine_mask_texture(const BakedLighting& baked);
gl::Texture mask_tint_texture(const BakedLighting& baked);
gl::Texture reflection_texture(const ReflectionProbes& probes);
gl::Texture direction_texture(const BakedLighting& baked);
/// Packed as shaders/forward/lamp_masks.glsl describes.
gl::Texture lamp_mask_texture(const BakedLighting& baked);

}  // namespace gnomon
