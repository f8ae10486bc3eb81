#pragma once

#include "gl/objects.h"
#include "render/scene/lightmap_table.h"
#include "render/scene/mesh_data.h"

namespace gnomon {

/// Clusters of one GpuMeshes.
using ClusterList = std::vector<const Cluster*>;
using ClusterSpan = std::span<const Cluster* const>;

/// Where one instance stands.
struct InstanceTransform {
    glm::mat3x4 scene_from_mesh_rows;
    mat3 normal_matrix;
    int first_entry = -1;  // In the LightmapTable. -1: the vertices have their own coordinates.
};

inline InstanceTransform transform_of(const DynamicPose& pose) {
    return {glm::mat3x4(glm::transpose(pose.scene_from_mesh)), pose.normal_matrix};
}

/// In scene space.
using Triangle = std::array<vec3, 3>;

/// Vertex and index buffers, and the clusters in them. Without transforms, the vertices are in scene space. With them,
/// the meshes are instanced and drawn indirectly. Either way, the number of calls does not grow with the clusters.
class GpuMeshes {
public:
    enum class Stream { vertices, positions };

    GpuMeshes();

    void upload(MeshData data, GLenum usage, std::vector<InstanceTransform> transforms = {});

    /// Sets the instances, and the clusters with their bounds and winding in scene space.
    void place(std::vector<InstanceTransform> transforms, std::vector<Cluster> clusters);

    /// Overwrites the vertices from index `first` on, for a mesh that deforms.
    void deform(size_t first, const std::vector<Vertex>& vertices, const std::vector<vec3>& positions);

    /// Draws with the current program and state. `culled` stands in for the indices: see TriangleCuller.
    void draw(ClusterSpan clusters, const gl::Buffer* culled = nullptr) const;
    /// The same for depth alone, at the coarsest level of detail that strays by less than `tolerance` metres.
    void draw_positions(ClusterSpan clusters, float tolerance, const gl::Buffer* culled = nullptr) const;
    /// Draws single triangles in their order: for each entry of `clusters`, the one at that entry of `first_indices`.
    void draw_triangles(ClusterSpan clusters, std::span<const uint32_t> first_indices) const;

    /// Calls `visit` with each triangle of a level of detail, from a copy in the CPU's memory.
    template <typename Visit>
    void for_each_triangle(const Cluster& cluster, float tolerance, const Visit& visit) const {
        const IndexRange range = cluster.coarsest_within(tolerance);
        const auto corner = [&](uint32_t index) {
            const vec3& position = kept_.positions[kept_.position_indices[index]];
            return is_instanced() ? vec4(position, 1) * placements_[cluster.instance].scene_from_mesh_rows : position;
        };
        for (uint32_t first = range.first; first < range.first + range.count; first += 3)
            visit(Triangle{corner(first), corner(first + 1), corner(first + 2)});
    }

    /// The wanted clusters whose boxes pass `is_near`, in their order. Runs of them are tried first, by the box round
    /// them all, from the longest runs down.
    template <typename BoxTest, typename Predicate>
    ClusterList select(const BoxTest& is_near, const Predicate& wanted) const {
        ClusterList selection;
        for (size_t index = 0; index < clusters_.size();) {
            size_t skipped = 0;
            for (size_t level = run_bounds_.size(); level-- > 0 && skipped == 0;) {
                const size_t length = run_length(level);
                if (index % length == 0 && !is_near(run_bounds_[level][index / length])) skipped = length;
            }
            if (const Cluster& cluster = clusters_[index]; skipped == 0 && wanted(cluster) && is_near(cluster.bounds))
                selection.push_back(&cluster);
            index += std::max<size_t>(skipped, 1);
        }
        return selection;
    }

    const std::vector<Cluster>& clusters() const { return clusters_; }
    bool is_instanced() const { return !placements_.empty(); }
    const gl::Buffer& indices(Stream stream) const { return stream == Stream::vertices ? indices_ : position_indices_; }
    /// The positions, their indices and a stream's indices, from `mesh_buffers` on.
    void bind_as_storage(Stream stream) const;
    int version() const { return version_; }  // Counts changes, for caches.
    size_t bytes() const;

    LightmapTable lightmap_table;

private:
    void draw_ranges(GLuint array, const gl::Buffer& index_buffer, ClusterSpan clusters,
                     std::span<const IndexRange> ranges) const;

    MeshData kept_;  // All but the vertices and the clusters, for sorting triangles and for finding walls near lamps.
    std::vector<InstanceTransform> placements_;
    mutable gl::Buffer commands_{"draw commands"};  // These two are filled for each draw.
    mutable gl::Buffer sorted_indices_{"sorted indices"};
    gl::Buffer transforms_{"instance transforms"};
    gl::Buffer vertices_{"vertices"};
    gl::Buffer indices_{"indices"};
    gl::Buffer positions_{"depth positions"};
    gl::Buffer position_indices_{"depth indices"};
    gl::Handle surface_array_ = gl::make_vertex_array("surfaces");
    gl::Handle position_array_ = gl::make_vertex_array("depth");
    static size_t run_length(size_t level) { return size_t{8} << 3 * level; }
    std::vector<Cluster> clusters_;
    std::array<std::vector<Bounds>, 3> run_bounds_;
    int version_ = 0;
};

/// Calls `body` with each run of clusters that share a material.
template <typename Body>
void for_each_material(ClusterSpan clusters, const Body& body) {
    while (!clusters.empty()) {
        size_t count = 1;
        while (count < clusters.size() && clusters[count]->material == clusters[0]->material) ++count;
        body(clusters.first(count));
        clusters = clusters.subspan(count);
    }
}

}  // namespace gnomon
