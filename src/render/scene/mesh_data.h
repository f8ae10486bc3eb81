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
    float lift = 0;               // See terminator_lifts.h.
};

struct IndexRange {
    uint32_t first = 0;
    uint32_t count = 0;
};

struct LevelOfDetail {
    IndexRange indices;
    float error = 0;  // The farthest that it strays from the full cluster, in metres.
};

/// The space between two parallel planes.
struct Slab {
    vec3 normal{0};  // Zero: all of space.
    vec3 centre{0};
    float half_thickness = 0;
};

/// A run of triangles that is culled and drawn as one.
struct Cluster {
    Bounds bounds;  // In scene space.
    Slab slab;      // A second bound, which is tight for a tilted pane.
    /// The most that the smooth surface, which the vertex normals describe, rises above a triangle. In metres.
    float bulge = 0;
    int material = 0;
    bool casts_shadows = true;
    bool has_colors = false;
    int instance = 0;       // For dynamic meshes, which of the scene's dynamic instances it draws.
    bool mirrored = false;  // That instance's fronts wind clockwise.
    int pose_version = 0;   // Counts the changes of that instance's pose.
    IndexRange indices;
    /// Ranges of `position_indices`: the full cluster, then ever coarser versions with the same border.
    std::vector<LevelOfDetail> levels;
};

struct MeshData {
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;
    std::vector<vec3> positions;  // For depth-only passes. Welded across UV and normal seams, so there are fewer.
    std::vector<uint32_t> position_indices;
    std::vector<Cluster> clusters;
};

/// For static meshes: splits them into clusters, welds vertices and orders them for the vertex cache. `layout` gives
/// the lightmap coordinates, and may be null.
MeshData optimized_mesh_data(std::span<const Mesh> meshes, std::span<const Material> materials,
                             const AtlasLayout* layout);

/// The bounds that those clusters have without a layout.
std::vector<Bounds> cluster_bounds(std::span<const Mesh> meshes, std::span<const Material> materials);

/// Appends a whole mesh with its vertices in their order, so that they can be overwritten later.
Cluster append_whole_mesh(MeshData& data, const Mesh& mesh);

}  // namespace gnomon
