#include "workflow/first_picture/scene_rays.h"

#include "trace/texture_lookup.h"

namespace gnomon {

SceneRays::SceneRays(const Scene& scene)
    : materials_(scene.materials),
      static_meshes_(placed_static_meshes(scene)),
      dynamic_meshes_(dynamic_meshes_at(scene, 0)),
      rays_(mesh_pointers(static_meshes_, dynamic_meshes_), scene) {}

std::optional<SurfaceHit> SceneRays::trace(const Ray& ray, RayKind kind) const {
    const Hit hit = rays_.closest_hit(ray, kind);
    if (!hit) return std::nullopt;
    const Mesh& mesh = rays_.mesh(hit.mesh);
    const Material& material = materials_[mesh.material];
    return SurfaceHit{.point = surface_point(mesh, hit.triangle, hit.barycentric, hit.back),
                      .beyond = surface_point(mesh, hit.triangle, hit.barycentric, !hit.back).position,
                      .albedo = base_color_at(material, mesh, hit.triangle, hit.barycentric),
                      .emission = emission_at(material, mesh, hit.triangle, hit.barycentric),
                      .distance = hit.distance,
                      .back = hit.back};
}

float SceneRays::lit_share(const SurfacePoint& point, const vec3& to_light, float distance) const {
    const float cosine = glm::dot(point.normal, to_light);
    return cosine > 0 ? cosine * rays_.transmittance({point.origin_towards(to_light), to_light, distance}) : 0;
}

std::optional<SurfaceHit> SceneRays::seen_at(const Viewpoint& view, const vec2& pixel) const {
    const dvec2 place = 2.0 * dvec2(pixel) - 1.0;
    const dvec3 start = view.point_at(place, view.near_plane);
    return trace({start, glm::normalize(view.point_at(place, view.far_plane) - start)}, RayKind::camera);
}

std::vector<SurfaceHit> SceneRays::seen_from(const Viewpoint& view) const {
    std::vector<SurfaceHit> seen;
    for (const vec2& pixel : grid_points({32, 18})) {
        if (const auto hit = seen_at(view, pixel)) seen.push_back(*hit);
    }
    return seen;
}

double SceneRays::detail_seen_from(const Viewpoint& view) const {
    constexpr ivec2 grid(96, 54);
    constexpr float same_slope = 0.95F, same_color = 0.1F;
    std::vector<std::optional<SurfaceHit>> hits;
    double detail = 0;
    for (const vec2& pixel : grid_points(grid)) {
        const std::optional<SurfaceHit> hit = hits.emplace_back(seen_at(view, pixel));
        if (!hit) continue;
        const double weight = hit->back ? 0.25 : 1;
        detail += 0.02 * weight;  // So that a blank front is better than nothing.
        for (const size_t back : {1, grid.x}) {
            const std::optional<SurfaceHit> other = back < hits.size() ? hits[hits.size() - 1 - back] : std::nullopt;
            if (other && (glm::dot(other->point.normal, hit->point.normal) < same_slope ||
                          glm::distance(other->albedo, hit->albedo) > same_color))
                detail += weight;
        }
    }
    return detail;
}

std::vector<SurfaceHit> SceneRays::column(const Bounds& bounds, const vec2& place) const {
    constexpr size_t max_layers = 32;
    std::vector<SurfaceHit> hits;
    vec3 start = glm::mix(bounds.min, bounds.max, vec3(place.x, 1, place.y)) + vec3(0, 0.01F * bounds.diagonal(), 0);
    while (hits.size() < max_layers) {
        const auto hit = trace({start, {0, -1, 0}});
        if (!hit) break;
        hits.push_back(*hit);
        start = hit->beyond;
    }
    return hits;
}

std::vector<vec2> grid_points(ivec2 size) {
    std::vector<vec2> points;
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) points.push_back((vec2(x, y) + 0.5F) / vec2(size));
    }
    return points;
}

}  // namespace gnomon
