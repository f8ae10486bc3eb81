#pragma once

#include "gl/objects.h"
#include "render/scene/mesh_data.h"

namespace gnomon {

/// Clusters of one GpuMeshes.
using ClusterList = std::vector<const Cluster*>;
using ClusterSpan = std::span<const Cluster* const>;

/// Where one dynamic instance stands.
struct InstanceTransform {
    glm::mat3x4 scene_from_mesh_rows;
    mat3 normal_matrix;
};

/// Vertex and index buffers, and the clusters in them. Static meshes are stored in scene space. Dynamic ones are
/// instanced: stored in their own space, and placed by a transform.
class GpuMeshes {
public:
    explicit GpuMeshes(bool instanced);

    void upload(MeshData data);

    /// Moves the instances. `clusters` are the same ones, with their new bounds and winding.
    void place(const std::vector<InstanceTransform>& transforms, std::vector<Cluster> clusters);

    /// Overwrites the vertices from index `first` on, for a mesh that deforms.
    void deform(size_t first, const std::vector<Vertex>& vertices, const std::vector<vec3>& positions) const;

    /// Draws with the current program and state.
    void draw(ClusterSpan clusters) const;
    /// The same for depth alone, at the coarsest level of detail that strays by less than `tolerance` metres.
    void draw_positions(ClusterSpan clusters, float tolerance) const;

    /// Three corners for each of the cluster's triangles, as they are stored. It waits for the GPU.
    std::vector<vec3> read_triangles(const Cluster& cluster) const;

    template <typename Predicate>
    ClusterList select(const Predicate& wanted) const {
        ClusterList selection;
        for (const Cluster& cluster : clusters_) {
            if (wanted(cluster)) selection.push_back(&cluster);
        }
        return selection;
    }

    const std::vector<Cluster>& clusters() const { return clusters_; }
    bool is_instanced() const { return instanced_; }
    int version() const { return version_; }  // Counts changes, for caches.
    size_t bytes() const;

private:
    template <typename RangeOf>
    void draw_ranges(GLuint array, ClusterSpan clusters, const RangeOf& range_of) const;

    bool instanced_;
    gl::Buffer transforms_{"instance transforms"};
    gl::Buffer vertices_{"vertices"};
    gl::Buffer indices_{"indices"};
    gl::Buffer positions_{"depth positions"};
    gl::Buffer position_indices_{"depth indices"};
    gl::Handle surface_array_ = gl::make_vertex_array("surfaces");
    gl::Handle position_array_ = gl::make_vertex_array("depth");
    std::vector<Cluster> clusters_;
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
