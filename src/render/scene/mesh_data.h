// Meshes rearranged for drawing: in small clusters that can be culled, sorted by material.
#pragma once

#include <cstdint>
#include <span>

#include "scene/baked_lighting.h"
#include "scene/material.h"
#include "scene/mesh.h"

namespace gnomon {

struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 uvs;  // The first set, then the second.
    glm::u16vec4 color;
    vec4 lightmap_uvs;            // Front, then back.
    glm::u16vec4 lightmap_pages;  // The front's page, the back's, then their charts.
};

struct IndexRange {
    uint32_t first = 0;
    uint32_t count = 0;
};

struct Simplification {
    IndexRange indices;
    float error = 0;  // Metres.
};

struct Cluster {
    Bounds bounds;
    int material = 0;
    bool casts_shadows = true;
    bool has_colors = false;
    IndexRange indices;
    /// In the position indices: the whole cluster, then ever coarser versions with the same border.
    std::vector<Simplification> levels;
};

struct MeshData {
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;
    std::vector<vec3> positions;  // For depth alone: welded across seams, so fewer are transformed.
    std::vector<uint32_t> position_indices;
    std::vector<Cluster> clusters;
};

/// Splits, welds and orders for the vertex cache. `layout` may be null.
MeshData optimized_mesh_data(std::span<const Mesh> meshes, std::span<const Material> materials,
                             const AtlasLayout* layout);

/// The bounds that those clusters have without a layout.
std::vector<Bounds> cluster_bounds(std::span<const Mesh> meshes, std::span<const Material> materials);

/// A cluster per mesh and no further work, for meshes that change every frame.
MeshData plain_mesh_data(std::span<const Mesh> meshes);

}  // namespace gnomon
