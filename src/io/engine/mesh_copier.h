#pragma once

#include "io/engine/material_copier.h"
#include "io/engine/vertex_data.h"

namespace gnomon::engine {

/// Copies a file's meshes, once for each set of lightmap UVs that they have. The first copy takes the mesh's own place.
class MeshCopier {
public:
    MeshCopier(SceneDocument& document, SourceFile& source);

    /// The document's meshes for one of the file's: one, or for an OBJ one to a part. `lit` is null if it is not baked.
    /// `sky` has those of its primitives that are part of the sky dome.
    const std::vector<int>& indices_of(int mesh, const LitShape* lit, const std::set<const Primitive*>& sky = {});

    /// Fills the places of the meshes and materials that nothing used.
    void finish();

private:
    /// The triangles of a primitive that lie on the same pages.
    struct Part;

    Json plain_primitive(Json primitive, const MaterialUse& use);
    std::vector<Json> lit_primitives(const Json& primitive, const Primitive& drawn, const LitTriangles& lit);
    Json part_primitive(Json primitive, const Part& part, const LightmapUse& use, bool casts_shadows);
    void assign_materials(Json& primitive, const MaterialUse& use);

    /// Replaces each accessor of the primitive's attributes and morph targets by `copy(accessor, name)`.
    void copy_attributes(Json& primitive, const std::function<int(int, const std::string&)>& copy);

    SceneDocument& document_;
    SourceFile& source_;
    MaterialCopier materials_;
    std::map<int, int> uv_sets_;  // For each material, the most UV sets that a primitive with it has.
    std::map<std::tuple<int, const LitShape*, std::set<const Primitive*>>, std::vector<int>> indices_;
};

}  // namespace gnomon::engine
