#pragma once

#include "core/error.h"
#include "io/textures.h"
#include "scene/model.h"

namespace gnomon {

/// Reads an .obj, .gltf or .glb file. Every primitive of the result has triangles, and holds Mesh's invariants.
Model read_model(const Path& file, TextureStore& textures, Warnings& warnings);

/// Counts geometry after instancing, and throws Error once it is over one of the scene's limits.
class GeometryCounter {
public:
    void add(size_t triangles, size_t vertices, size_t copies, std::string_view file);
    void add(const Model& model, std::string_view file);

private:
    double triangles_ = 0;  // Doubles, so that a product of huge counts cannot overflow.
    double vertices_ = 0;
    double meshes_ = 0;
};

}  // namespace gnomon
