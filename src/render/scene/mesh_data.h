// Meshes rearranged for drawing: in small clusters that can be culled.
#pragma once

#include <array>
#include <span>

#include "scene/baked/baked_lighting.h"
#include "scene/model/material.h"
#include "scene/model/mesh.h"
#include "scene/motion/dynamic_poses.h"

namespace gnomon {

struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 uvs;  // The first set, then the second.
    glm::u16vec4 color;
    vec4 lightmap_uvs{0};            // Front, then back.
    glm::u16vec4 lightmap_pages{0};  // The front's page, the back's, then their charts.
    float flags = 0;                 // FaceFlag bits.
    float lift = 0;                  // See scene/geometry/terminator.h.
    float normal_spread = 0;  // The farthest that `normal` lies from the unit normal of one of the vertex's triangles.
    glm::i16vec4 tangent{0};
};

inline glm::u16vec4 packed_color(const vec4& color) {
    return glm::round(glm::clamp(color, 0.0F, 1.0F) * float{UINT16_MAX});
}

inline glm::i16vec4 packed_tangent(const vec4& tangent) {
    return glm::round(glm::clamp(tangent, -1.0F, 1.0F) * float{INT16_MAX});
}

struct IndexRange {
    uint32_t first = 0;
    uint32_t count = 0;
};

struct LevelOfDetail {
    IndexRange indices;
    float error = infinity;  // The farthest that it strays from the full cluster, in metres. Infinite if unused.
};

inline constexpr size_t most_levels_of_detail = 5;

/// Whether light passes through it, other than through holes.
inline bool is_veil(const Material& material) {
    return material.is_glass() || drawn_opacity(material).is_translucent();
}

/// A run of triangles that is culled and drawn as one.
struct Cluster {
    Bounds bounds;  // In scene space.
    int material = 0;
    bool casts_shadows = true;
    bool is_seen = true;            // By the camera.
    bool has_uncut_caster = false;  // Other clusters cast its shadow.
    bool has_colors = false;
    int instance = 0;       // In instanced meshes, the transform that places it.
    bool mirrored = false;  // That instance's fronts wind clockwise.
    int pose_version = 0;   // Counts the changes of that instance's pose.
    IndexRange indices;
    /// Ranges of `position_indices`: the full cluster, with the triangles of `indices` in their order, and then ever
    /// coarser versions with the same border.
    std::array<LevelOfDetail, most_levels_of_detail> levels;

    bool shows_in_maps() const { return casts_shadows || has_uncut_caster; }

    /// The coarsest level that strays by less than `tolerance` metres.
    IndexRange coarsest_within(float tolerance) const {
        size_t level = levels.size() - 1;
        while (level > 0 && levels[level].error >= tolerance) --level;
        return levels[level].indices;
    }
};

struct MeshData {
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;
    std::vector<vec3> positions;  // For depth-only passes. Welded across UV and normal seams, so there are fewer.
    std::vector<uint32_t> position_indices;
    std::vector<Cluster> clusters;
};

/// Splits meshes into clusters, welds vertices and orders them for the vertex cache. `layouts` gives each mesh's
/// lightmap coordinates, and may be empty. Clusters wider than `widest` metres are split further.
MeshData optimized_mesh_data(std::span<const Mesh> meshes, std::span<const Material> materials,
                             std::span<const MeshLayout* const> layouts, float widest);

/// The bounds that those clusters have without layouts.
std::vector<Bounds> cluster_bounds(std::span<const Mesh> meshes, std::span<const Material> materials, float widest);

/// Appends the vertices and indices of `more`, and returns its clusters with their new ranges.
std::vector<Cluster> append_geometry(MeshData& data, MeshData more);

/// Takes a cluster's bounds and lengths from its mesh's space to scene space.
void transform_cluster(Cluster& cluster, const DynamicPose& pose);

/// Appends a whole mesh with its vertices in their order, so that they can be overwritten later.
Cluster append_whole_mesh(MeshData& data, const Mesh& mesh);

}  // namespace gnomon
