// What `bake = "auto"` and `sky.sun` stand for in a loaded scene. The renderer and the baker get only resolved lights.
#pragma once

#include "scene/light/sky.h"
#include "scene/scene.h"

namespace gnomon {

/// Whether `resolve_lights` would add the sky's sun to these lights.
bool takes_sun_from_sky(const SceneDescription& description, const Scene& scene, const Sky& sky);

/// Replaces each `automatic`. If the sky's sun is to be live, it moves from `sky.image` to the end of the lights.
/// The description must be unresolved; the sky may have been resolved before.
void resolve_lights(SceneDescription& description, const Scene& scene, Sky& sky);

/// With the lights as they were before `resolve_lights`, to be edited.
SceneDescription unresolved(SceneDescription description);

}  // namespace gnomon
