#pragma once

#include "core/error.h"
#include "io/import_context.h"
#include "scene/model/model.h"

namespace gnomon {

inline constexpr std::string_view model_formats = ".obj, .gltf, .glb, .fbx, .dae, .ply or .stl";

// By its extension.
bool is_gltf_file(const Path& file);
bool is_model_file(const Path& file);

/// Reads a model file. Every primitive of the result has triangles, and holds Mesh's invariants.
Model read_model(const Path& file, ImportCache& cache, Warnings& warnings);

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
