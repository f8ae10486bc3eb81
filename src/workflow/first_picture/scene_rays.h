// A few thousand rays, by which a bare model's shape and brightness are judged.
#pragma once

#include <optional>

#include "scene/scene.h"
#include "scene/viewpoint.h"
#include "trace/ray_scene.h"
#include "trace/surface_point.h"

namespace gnomon {

struct SurfaceHit {
    SurfacePoint point;
    vec3 beyond{0};  // Just off the triangle's other side, where a ray may go on.
    vec3 albedo{0};
    vec3 emission{0};
    float distance = 0;
    bool back = false;
};

/// The scene as it stands at time 0. The scene must outlive it.
class SceneRays {
public:
    explicit SceneRays(const Scene& scene);

    const std::vector<const Mesh*>& meshes() const { return rays_.meshes(); }
    std::optional<SurfaceHit> trace(const Ray& ray, RayKind kind = RayKind::solid) const;

    /// The irradiance from a light of unit irradiance, with its shadow.
    float lit_share(const SurfacePoint& point, const vec3& to_light, float distance = infinity) const;

    /// The surfaces under a coarse grid of the picture's pixels.
    std::vector<SurfaceHit> seen_from(const Viewpoint& view) const;

    /// How much detail a picture shows: the neighbouring pixels of a coarse grid that differ in slope or colour.
    double detail_seen_from(const Viewpoint& view) const;

    /// Every surface under a point of the bounds' top, from the highest down. `place` is from 0 to 1 along x and z.
    std::vector<SurfaceHit> column(const Bounds& bounds, const vec2& place) const;

private:
    std::optional<SurfaceHit> seen_at(const Viewpoint& view, const vec2& pixel) const;

    std::span<const Material> materials_;
    std::vector<Mesh> static_meshes_;
    std::vector<Mesh> dynamic_meshes_;
    RayScene rays_;
};

/// The centres of the cells of a grid over the unit square.
std::vector<vec2> grid_points(ivec2 size);

}  // namespace gnomon
