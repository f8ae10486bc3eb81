#pragma once

#include "gl/objects.h"
#include "render/scene/mesh_data.h"

namespace gnomon {

/// Some of one GpuMeshes' clusters.
using Selection = std::vector<const Cluster*>;
using ClusterSpan = std::span<const Cluster* const>;

class GpuMeshes {
public:
    GpuMeshes();

    void upload(MeshData data);

    /// One draw call each, with the program and state as they are.
    void draw(ClusterSpan clusters) const;
    /// Surfaces may stray by less than `tolerance` metres.
    void draw_positions(ClusterSpan clusters, float tolerance) const;

    template <typename Predicate>
    Selection select(const Predicate& wanted) const {
        Selection selection;
        for (const Cluster& cluster : clusters_) {
            if (wanted(cluster)) selection.push_back(&cluster);
        }
        return selection;
    }

    const std::vector<Cluster>& clusters() const { return clusters_; }
    int version() const { return version_; }  // Counts uploads.
    size_t bytes() const;

private:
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
