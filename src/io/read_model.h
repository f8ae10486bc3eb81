#pragma once

#include "core/error.h"
#include "io/textures.h"
#include "scene/model.h"

namespace gnomon {

/// An .obj, .gltf or .glb file. Its primitives are not empty, and keep Mesh's promises.
Model read_model(const Path& file, TextureStore& textures, Warnings& warnings);

/// Counts geometry after instancing, and fails once it is over a limit.
class Tally {
public:
    void add(size_t triangles, size_t vertices, size_t copies, std::string_view file);
    void add(const Model& model, std::string_view file);

private:
    double triangles_ = 0;  // Doubles cannot wrap round.
    double vertices_ = 0;
    double meshes_ = 0;
};

}  // namespace gnomon
