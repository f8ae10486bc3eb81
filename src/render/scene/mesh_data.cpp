#include "render/scene/mesh_data.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "core/parallel.h"
#include "scene/geometry/box_maths.h"
#include "scene/geometry/simplify.h"
#include "scene/geometry/terminator.h"

namespace gnomon {
namespace {

// Smaller clusters cull more tightly, but cost more draws, repeat more vertices and simplify less.
constexpr size_t most_triangles = 256;
constexpr size_t fewest_triangles = 16;

struct DrawnMesh {
    const Mesh* whole;         // The scene's mesh, which names the material.
    const Mesh* shape;         // The same, or the baker's version with its large triangles split.
    const MeshLayout* layout;  // Or null.
    std::vector<vec3> lifts;   // By triangle of `shape`.
};
using MeshList = std::vector<DrawnMesh>;

struct TriangleRef {
    vec3 centre;
    uint32_t mesh;
    uint32_t index;
};

Vertex vertex_of(const Mesh& mesh, uint32_t index) {
    const auto own_or = [index](const auto& values, auto absent) { return values.empty() ? absent : values[index]; };
    return {.position = mesh.positions[index],
            .normal = mesh.normals[index],
            .uvs = vec4(own_or(mesh.uvs, vec2(0)), own_or(mesh.second_uvs, vec2(0))),
            .color = packed_color(own_or(mesh.colors, vec4(1))),
            .flags = static_cast<float>(own_or(mesh.flags, 0)),
            .tangent = packed_tangent(own_or(mesh.tangents, vec4(0)))};
}

void place_in_atlas(Vertex& vertex, const MeshLayout& layout, uint32_t triangle, int corner) {
    if (layout.front.empty()) return;
    const FacePlacement& front = layout.front[triangle];
    const FacePlacement& back = layout.back.empty() ? front : layout.back[triangle];
    vertex.lightmap_uvs = vec4(front.uvs[corner], back.uvs[corner]);
    vertex.lightmap_pages = glm::u16vec4(front.page, back.page, front.chart, back.chart);
}

Cluster cluster_for(const Mesh& mesh) {
    return {.material = mesh.material, .casts_shadows = mesh.casts_shadows, .has_colors = !mesh.colors.empty()};
}

/// Halves along the longest axis until the parts are small.
void split(std::span<TriangleRef> triangles, float widest, std::vector<std::vector<TriangleRef>>& parts) {
    Bounds bounds;
    for (const TriangleRef& triangle : triangles) bounds.add(triangle.centre);
    if (triangles.size() <= (bounds.diagonal() <= widest ? most_triangles : fewest_triangles)) {
        parts.emplace_back(triangles.begin(), triangles.end());
        return;
    }
    const vec3 size = bounds.size();
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
    // A split in the middle of the box separates objects better than one at the median. Each side still gets a
    // sixteenth of the triangles, which bounds the depth of the recursion.
    const auto is_lower = [&](const TriangleRef& t) { return t.centre[axis] < bounds.centre()[axis]; };
    const size_t lower = std::partition(triangles.begin(), triangles.end(), is_lower) - triangles.begin();
    const size_t even = triangles.size() / 16;
    const size_t half = std::clamp(lower, even, triangles.size() - even);
    if (half != lower) {
        std::ranges::nth_element(triangles, triangles.begin() + static_cast<ptrdiff_t>(half), {},
                                 [axis](const TriangleRef& t) { return t.centre[axis]; });
    }
    split(triangles.first(half), widest, parts);
    split(triangles.subspan(half), widest, parts);
}

MeshList drawn_meshes(std::span<const Mesh> meshes, std::span<const MeshLayout* const> layouts) {
    MeshList drawn;
    for (size_t i = 0; i < meshes.size(); ++i) {
        const MeshLayout* layout = layouts.empty() ? nullptr : layouts[i];
        drawn.push_back({&meshes[i], layout != nullptr && layout->cut ? layout->cut.get() : &meshes[i], layout});
    }
    return drawn;
}

std::vector<std::vector<TriangleRef>> split_into_clusters(const MeshList& meshes, std::span<const Material> materials,
                                                          float widest) {
    std::map<std::tuple<int, bool, bool, uint32_t>, std::vector<TriangleRef>> groups;
    for (uint32_t m = 0; m < meshes.size(); ++m) {
        const Mesh& whole = *meshes[m].whole;
        const Mesh& mesh = *meshes[m].shape;
        if (mesh.triangles.empty()) continue;
        // Blended meshes stay apart, since clusters are what is sorted by distance.
        const uint32_t apart = materials[whole.material].is_blended() ? m : 0;
        std::vector<TriangleRef>& group = groups[{whole.material, whole.casts_shadows, whole.colors.empty(), apart}];
        for (uint32_t t = 0; t < mesh.triangles.size(); ++t) {
            const uvec3 corners = mesh.triangles[t];
            group.push_back(
                {(mesh.positions[corners.x] + mesh.positions[corners.y] + mesh.positions[corners.z]) / 3.0F, m, t});
        }
    }
    std::vector<std::vector<TriangleRef>> clusters;
    for (auto& [key, triangles] : groups) split(triangles, widest, clusters);
    return clusters;
}

/// Turns a list of corners into shared vertices and their indices.
template <typename T>
std::vector<uint32_t> weld(std::vector<T>& corners) {
    std::vector<uint32_t> indices(corners.size());
    std::vector<T> shared(meshopt_generateVertexRemap(indices.data(), nullptr, corners.size(), corners.data(),
                                                      corners.size(), sizeof(T)));
    meshopt_remapVertexBuffer(shared.data(), corners.data(), corners.size(), sizeof(T), indices.data());
    corners = std::move(shared);
    return indices;
}

void add_levels_of_detail(MeshData& data) {
    LevelOfDetail* level = data.clusters.front().levels.data();
    std::vector<uint32_t>& indices = data.position_indices;
    for (const SimplerMesh& simpler : simpler_meshes(data.positions, indices, most_levels_of_detail - 1)) {
        *++level = {{static_cast<uint32_t>(indices.size()), static_cast<uint32_t>(simpler.indices.size())},
                    simpler.error};
        indices.insert(indices.end(), simpler.indices.begin(), simpler.indices.end());
    }
}

void set_normal_spreads(MeshData& data) {
    for (size_t first = 0; first < data.indices.size(); first += 3) {
        const auto corner = [&](size_t i) -> Vertex& { return data.vertices[data.indices[first + i]]; };
        const dvec3 across =
            glm::cross(dvec3(corner(1).position - corner(0).position), dvec3(corner(2).position - corner(0).position));
        const vec3 face = across / std::max(glm::length(across), 1e-300);
        for (size_t i = 0; i < 3; ++i)
            corner(i).normal_spread = std::max(corner(i).normal_spread, glm::distance(face, corner(i).normal));
    }
}

MeshData one_cluster(std::span<const TriangleRef> triangles, const MeshList& meshes) {
    MeshData data;
    Cluster& cluster = data.clusters.emplace_back(cluster_for(*meshes[triangles.front().mesh].whole));
    for (const TriangleRef& triangle : triangles) {
        const Mesh& mesh = *meshes[triangle.mesh].shape;
        const MeshLayout* layout = meshes[triangle.mesh].layout;
        for (int corner = 0; corner < 3; ++corner) {
            Vertex& vertex = data.vertices.emplace_back(vertex_of(mesh, mesh.triangles[triangle.index][corner]));
            if (layout != nullptr) place_in_atlas(vertex, *layout, triangle.index, corner);
            vertex.lift = meshes[triangle.mesh].lifts[triangle.index][corner];
            cluster.bounds.add(vertex.position);
        }
    }
    data.indices = weld(data.vertices);
    meshopt_optimizeVertexCache(data.indices.data(), data.indices.data(), data.indices.size(), data.vertices.size());
    for (const uint32_t index : data.indices) data.positions.push_back(data.vertices[index].position);
    data.position_indices = weld(data.positions);
    cluster.indices = {0, static_cast<uint32_t>(data.indices.size())};
    cluster.levels.front() = {cluster.indices, 0};
    set_normal_spreads(data);
    if (cluster.casts_shadows) add_levels_of_detail(data);
    return data;
}

template <typename T>
void append(std::vector<T>& vertices, std::vector<uint32_t>& indices, const std::vector<T>& more_vertices,
            const std::vector<uint32_t>& more_indices) {
    for (const uint32_t index : more_indices) indices.push_back(index + static_cast<uint32_t>(vertices.size()));
    vertices.insert(vertices.end(), more_vertices.begin(), more_vertices.end());
}

}  // namespace

std::vector<Cluster> append_geometry(MeshData& data, MeshData more) {
    for (Cluster& cluster : more.clusters) {
        cluster.indices.first += static_cast<uint32_t>(data.indices.size());
        for (LevelOfDetail& level : cluster.levels)
            level.indices.first += static_cast<uint32_t>(data.position_indices.size());
    }
    append(data.vertices, data.indices, more.vertices, more.indices);
    append(data.positions, data.position_indices, more.positions, more.position_indices);
    return std::move(more.clusters);
}

MeshData optimized_mesh_data(std::span<const Mesh> meshes, std::span<const Material> materials,
                             std::span<const MeshLayout* const> layouts, float widest) {
    MeshList drawn = drawn_meshes(meshes, layouts);
    parallel_for(drawn.size(), [&](size_t i) { drawn[i].lifts = corner_lifts(*drawn[i].whole, *drawn[i].shape); });
    const std::vector<std::vector<TriangleRef>> clusters = split_into_clusters(drawn, materials, widest);
    std::vector<MeshData> parts(clusters.size());
    parallel_for(parts.size(), [&](size_t i) { parts[i] = one_cluster(clusters[i], drawn); });
    MeshData all;
    size_t vertex_count = 0;
    for (const MeshData& part : parts) vertex_count += part.vertices.size();
    all.vertices.reserve(vertex_count);
    for (MeshData& part : parts) all.clusters.push_back(append_geometry(all, std::move(part)).front());
    return all;
}

std::vector<Bounds> cluster_bounds(std::span<const Mesh> meshes, std::span<const Material> materials, float widest) {
    std::vector<Bounds> boxes;
    for (const std::vector<TriangleRef>& cluster : split_into_clusters(drawn_meshes(meshes, {}), materials, widest)) {
        Bounds& box = boxes.emplace_back();
        for (const TriangleRef& triangle : cluster) {
            const Mesh& mesh = meshes[triangle.mesh];
            for (int corner = 0; corner < 3; ++corner) box.add(mesh.positions[mesh.triangles[triangle.index][corner]]);
        }
    }
    return boxes;
}

Cluster append_whole_mesh(MeshData& data, const Mesh& mesh) {
    Cluster cluster = cluster_for(mesh);
    cluster.bounds = bounds_of(mesh);
    cluster.indices = {static_cast<uint32_t>(data.indices.size()), static_cast<uint32_t>(3 * mesh.triangles.size())};
    cluster.levels.front() = {cluster.indices, 0};
    for (const uvec3& triangle : mesh.triangles) {
        const uvec3 corners = triangle + static_cast<uint32_t>(data.vertices.size());
        for (auto* indices : {&data.indices, &data.position_indices}) {
            indices->insert(indices->end(), {corners.x, corners.y, corners.z});
        }
    }
    for (uint32_t i = 0; i < mesh.positions.size(); ++i) data.vertices.push_back(vertex_of(mesh, i));
    const std::vector<vec3> lifts = corner_lifts(mesh, mesh);
    for (size_t corner = 0; corner < cluster.indices.count; ++corner) {
        float& lift = data.vertices[data.indices[cluster.indices.first + corner]].lift;
        lift = std::max(lift, lifts[corner / 3][static_cast<int>(corner % 3)]);
    }
    data.positions.insert(data.positions.end(), mesh.positions.begin(), mesh.positions.end());
    return cluster;
}

void transform_cluster(Cluster& cluster, const DynamicPose& pose) {
    const dmat3 linear(pose.scene_from_mesh);
    cluster.bounds = transformed_bounds(cluster.bounds, linear, pose.scene_from_mesh[3]);
    cluster.mirrored = pose.mirrored;
    // No length grows by more, even under a shear (Gershgorin's bound on the greatest eigenvalue).
    const dmat3 squares = glm::transpose(linear) * linear;
    const dvec3 sums = glm::abs(squares[0]) + glm::abs(squares[1]) + glm::abs(squares[2]);
    const auto scale = static_cast<float>(std::sqrt(std::max({sums.x, sums.y, sums.z})));
    for (LevelOfDetail& level : cluster.levels) {
        if (level.indices.count > 0) level.error *= scale;
    }
}

}  // namespace gnomon
