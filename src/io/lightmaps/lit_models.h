#pragma once

#include <map>
#include <tuple>

#include "scene/baked_lighting.h"
#include "scene/model.h"
#include "scene/scene.h"

namespace gnomon::bake {

/// What the triangles of one [[model]] table must have in common.
struct LitGroup {
    int front_page = 0;
    int back_page = 0;
    bool casts_shadows = true;

    bool operator<(const LitGroup& other) const {
        return std::tie(front_page, back_page, casts_shadows) <
               std::tie(other.front_page, other.back_page, other.casts_shadows);
    }
};

/// The static meshes in world space, a node each, with their places in the atlas as `lightmap_uvs` and `back_uvs`.
std::map<LitGroup, Model> lit_models(const Scene& scene, const AtlasLayout& layout);

}  // namespace gnomon::bake
