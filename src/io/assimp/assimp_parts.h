// The converters of an Assimp scene's parts, which read_with_assimp puts together.
#pragma once

#include <assimp/scene.h>

#include <span>

#include "io/import_context.h"
#include "scene/model/model.h"

namespace gnomon::assimp {

/// Assimp passes on each format's own conventions, so the converters must know where a scene came from.
struct Source {
    const aiScene& scene;
    ImportContext& context;
    std::string format;  // The extension, in lower case.
    bool is_from_blender = false;
    std::map<std::string, int> nodes;  // Indices into Model::nodes, of the first with each name.

    int node_named(const aiString& name) const {
        const auto found = nodes.find(name.C_Str());
        return found != nodes.end() ? found->second : -1;
    }
};

inline dvec3 vector_of(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}

inline dmat4 matrix_of(const aiMatrix4x4& m) {
    return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

std::vector<Material> read_materials(const Source& source);

/// Adds the shape that these meshes make, and its skin if they have bones. Returns a node that draws it.
Node add_shape(const Source& source, std::span<const unsigned> meshes, Model& model);

/// Each gets a node of its own, which turns it as glTF's are.
void add_lights_and_cameras(const Source& source, Model& model);

void add_animations(const Source& source, Model& model);

/// Assimp trusts a PLY file's counts, and would allocate for them, or fill in what is missing. Throws Error if the file
/// is too short for them, or if they are over a limit.
void check_ply(std::string_view bytes, std::string_view name);

/// Throws Error for the damage on which Assimp would fill the memory, or read past an array.
void check_collada(std::string_view text, std::string_view name);

}  // namespace gnomon::assimp
