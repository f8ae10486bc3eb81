#pragma once

#include "io/lightmaps/lit_models.h"

namespace gnomon {

inline constexpr const char* lit_obj_name = "static.obj";
inline constexpr const char* lit_mtl_name = "static.mtl";

struct LitObj {
    std::string obj;
    std::string mtl;
};

/// The static meshes in world space. An OBJ has one set of UVs, which here are the lightmap's, so there are no
/// textures. `map_Ka` is the material's page of the lightmap, and `Ka` the scale on it.
LitObj lit_obj(const std::map<LitGroup, Model>& models, const Scene& scene, const std::vector<Path>& pages,
               float scale);

}  // namespace gnomon
