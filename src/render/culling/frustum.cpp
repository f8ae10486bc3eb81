#include "render/culling/frustum.h"

#include <algorithm>
#include <array>

namespace gnomon {
namespace {

/// The rows of the matrix from scene space less the eye to clip space.
std::array<dvec4, 4> clip_rows(const Viewpoint& view) {
    const dvec4 x(view.right / view.half_size.x, 0);
    const dvec4 y(view.up / view.half_size.y, 0);
    const dvec4 to_far_plane = dvec4(-view.forward, view.far_plane) / (view.far_plane - view.near_plane);
    if (view.orthographic) return {x, y, to_far_plane, dvec4(0, 0, 0, 1)};
    return {x, y, to_far_plane * view.near_plane, dvec4(view.forward, 0)};
}

}  // namespace

Projection projection_of(const Viewpoint& viewpoint) {
    const auto [x, y, z, w] = clip_rows(viewpoint);
    return {glm::transpose(dmat4(x, y, z, w)), viewpoint.eye};
}

double view_depth_of(double stored, const Viewpoint& viewpoint) {
    if (viewpoint.orthographic) return glm::mix(viewpoint.far_plane, viewpoint.near_plane, stored);
    return 1 / glm::mix(1 / viewpoint.far_plane, 1 / viewpoint.near_plane, stored);
}

ClusterList clusters_in_view(const GpuMeshes& meshes, const Viewpoint& viewpoint) {
    const auto [x, y, z, w] = clip_rows(viewpoint);
    const std::array<dvec4, 6> planes{w + x, w - x, w + y, w - y, z, w - z};
    const auto is_in_view = [&](const Bounds& box) {
        const dvec4 centre(dvec3(box.centre()) - viewpoint.eye, 1);
        const dvec3 half = dvec3(box.size()) / 2.0;
        return std::ranges::all_of(planes, [&](const dvec4& plane) {
            return glm::dot(plane, centre) + glm::dot(glm::abs(dvec3(plane)), half) >= 0;
        });
    };
    return meshes.select(is_in_view, [](const Cluster& cluster) { return cluster.is_seen; });
}

}  // namespace gnomon
