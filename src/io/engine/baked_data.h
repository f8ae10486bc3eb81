// The bake's own part of scene.glb.
#pragma once

#include "io/engine/scene_document.h"

namespace gnomon::engine {

/// Adds the pages as the 8-bit textures that MOZ_lightmap names.
void add_lightmap_textures(SceneDocument& document, const BakedLighting& lighting);

/// Adds the layers and the probes to the top-level extension.
void add_baked_data(SceneDocument& document, const BakedLighting& lighting, const dvec3& scene_origin);

/// Nothing, if the picture is empty.
void add_sky_image(SceneDocument& document, const Image<vec4>& picture);

}  // namespace gnomon::engine
