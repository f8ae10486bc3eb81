#pragma once

#include <array>

#include "scene/scene.h"
#include "trace/ray_scene.h"
#include "trace/surface_point.h"

namespace gnomon::bake {

using Corners = std::array<vec3, 3>;

/// Normals closer than this (14 degrees) count as one smooth surface.
inline constexpr float smooth_cosine = 0.97F;

/// A point beside a wall is outdoors if it sees more sky than this.
inline constexpr float outdoor_share = 0.12F;

/// The static meshes, with their triangles numbered in one list, and their ray tracing structure.
class Geometry {
public:
    explicit Geometry(const std::shared_ptr<const Scene>& scene);
    /// `cut` has an entry per static mesh: null, or a subdivided copy to use instead (see MeshLayout::cut).
    Geometry(const Geometry& whole, std::vector<std::shared_ptr<const Mesh>> cut);
    Geometry(const std::shared_ptr<const Scene>& scene, std::vector<std::shared_ptr<const Mesh>> cut);

    /// Only its static parts are up to date, since a rebake reuses the geometry after dynamic models change.
    const Scene& scene() const { return *scene_; }
    const RayScene& rays() const { return rays_; }
    const std::shared_ptr<const Mesh>& cut(size_t mesh) const { return cut_[mesh]; }
    size_t mesh_count() const { return cut_.size(); }
    uint32_t triangle_count() const { return first_.back(); }
    uint32_t first_triangle(size_t mesh) const { return first_[mesh]; }
    uint32_t triangle_of(const Hit& hit) const { return first_[hit.mesh] + hit.triangle; }

    int mesh_index(uint32_t triangle) const { return mesh_indices_[triangle]; }
    uint32_t index_in_mesh(uint32_t triangle) const { return triangle - first_[mesh_index(triangle)]; }
    const Mesh& mesh(uint32_t triangle) const { return rays_.mesh(mesh_index(triangle)); }
    const Material& material(uint32_t triangle) const { return scene_->materials[mesh(triangle).material]; }
    const Material& material(const Hit& hit) const { return scene_->materials[rays_.mesh(hit.mesh).material]; }
    const vec3& normal(uint32_t triangle) const { return normals_[triangle]; }
    float area(uint32_t triangle) const;

    Corners corners(uint32_t triangle) const {
        const Mesh& owner = mesh(triangle);
        const uvec3 indices = owner.triangles[index_in_mesh(triangle)];
        return {owner.positions[indices.x], owner.positions[indices.y], owner.positions[indices.z]};
    }
    SurfacePoint point(uint32_t triangle, const vec2& barycentric, bool back) const {
        return surface_point(mesh(triangle), index_in_mesh(triangle), barycentric, back, normal(triangle),
                             lifts_[triangle]);
    }
    SurfacePoint point(const Hit& hit) const { return point(triangle_of(hit), hit.barycentric, hit.back); }

    /// The radiance that the surface gives off towards the ray.
    vec3 emission(const Hit& hit) const;

    /// How much of a point's hemisphere is sky, or is open for `reach` metres, by a few rays.
    float open_share(const vec3& position, const vec3& normal, float reach = infinity) const;

    /// The wall, if any, between two points of a surface that has this normal.
    Hit wall_between(const vec3& from, const vec3& to, const vec3& normal) const;
    /// Whether the hit is steep enough to be a wall, and not a bump of the surface that has this normal.
    bool is_wall(const Hit& hit, const vec3& normal) const;

private:
    Geometry(std::shared_ptr<const Scene> scene, std::shared_ptr<const std::vector<Mesh>> placed,
             std::vector<std::shared_ptr<const Mesh>> cut);

    std::shared_ptr<const Scene> scene_;
    std::shared_ptr<const std::vector<Mesh>> placed_;
    std::vector<std::shared_ptr<const Mesh>> cut_;
    RayScene rays_;
    std::vector<uint32_t> first_{0};  // Each mesh's first triangle, then the total.
    std::vector<int> mesh_indices_;
    std::vector<vec3> normals_;
    std::vector<vec3> lifts_;  // See scene/geometry/terminator.h.
};

inline vec3 centroid(const Corners& corners) {
    return (corners[0] + corners[1] + corners[2]) / 3.0F;
}

/// Maps the unit square to barycentric coordinates, uniformly by area.
inline vec2 triangle_point(const vec2& square) {
    const float root = std::sqrt(square.x);
    return {root * (1 - square.y), root * square.y};
}

}  // namespace gnomon::bake
