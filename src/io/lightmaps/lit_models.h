#pragma once

#include <map>
#include <tuple>

#include "scene/baked/baked_lighting.h"
#include "scene/model/model.h"
#include "scene/scene.h"

namespace gnomon {

/// The properties that are set per [[model]] table, so that triangles which differ in them need separate files.
struct LitGroup {
    int front_page = 0;
    int back_page = 0;
    bool casts_shadows = true;

    bool operator<(const LitGroup& other) const {
        return std::tie(front_page, back_page, casts_shadows) <
               std::tie(other.front_page, other.back_page, other.casts_shadows);
    }
};

/// The static meshes, with their atlas coordinates in `lightmap_uvs` and `back_uvs`. Each is a node in scene space,
/// under a root that is translated to `Scene::origin`.
std::map<LitGroup, Model> lit_models(const Scene& scene, const AtlasLayout& layout);

}  // namespace gnomon
