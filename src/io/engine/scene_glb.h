// The file that engines load: the user's own scene, with its bake. docs/scene-glb.md describes it.
#pragma once

#include <set>

#include "scene/baked/instanced_lighting.h"
#include "scene/scene.h"

namespace gnomon {

/// What the models' files hold and the export does not: for each kind of loss, the names of what suffers it.
using NotKept = std::map<std::string, std::set<std::string>>;

struct SceneGlb {
    std::string bytes;
    NotKept not_kept;
};

struct ExportedSky {
    vec3 mean{0};
    Image<vec4> picture;  // Equirectangular, as it is seen. Empty for a uniform sky.
};

/// Reads the scene's glTF files again, since a Model holds only what Gnomon draws.
SceneGlb scene_glb(const SceneDescription& description, const Scene& scene, const InstancedLighting& lighting,
                   const ExportedSky& sky);

}  // namespace gnomon
