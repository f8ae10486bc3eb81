#include "viewer/editing/floor_spot.h"

#include <algorithm>

namespace gnomon::viewer {
namespace {

/// The share of its size that a box can have on the foot, up to 1. It must touch nothing, and have floor under it.
float room_at(const SceneRays& rays, const vec3& foot, const vec3& size) {
    const float lift = 0.02F * glm::length(size);
    const vec3 start = foot + vec3(0, lift, 0);
    float room = 1;
    for (const vec2& point : grid_points({3, 3})) {
        const vec3 across = 1.5F * vec3(point.x - 0.5F, 0, point.y - 0.5F) * size;
        for (const float height : {0.0F, 0.5F, 1.0F}) {
            const vec3 way = across + vec3(0, height * size.y, 0);
            if (way == vec3(0)) continue;
            if (const auto hit = rays.trace({start, way, 1})) room = std::min(room, hit->distance);
        }
        const float slope = 0.4F * glm::length(across);
        if (!rays.trace({start + across / 2.0F, {0, -1, 0}, 2 * lift + slope})) room = std::min(room, 0.5F);
    }
    return room;
}

}  // namespace

std::optional<dvec3> floor_spot(const SceneRays& rays, const dvec3& origin, const ScreenView& screen, dvec2 place,
                                const vec3& size) {
    constexpr float steepest_cosine = 0.7F;
    std::vector<dvec2> places{place};
    for (const vec2& point : grid_points({48, 32})) places.push_back(dvec2(point) * screen.size);
    std::ranges::stable_sort(places, {}, [&](dvec2 other) { return glm::distance(other, place); });
    std::optional<dvec3> best;
    float most = -1;
    for (const dvec2 tried : places) {
        const Line line = screen.ray_through(tried);
        const auto hit = rays.trace({vec3(line.origin - origin), vec3(line.direction)}, RayKind::camera);
        if (!hit || hit->point.face_normal.y < steepest_cosine) continue;
        const float room = room_at(rays, hit->point.position, size);
        if (room > most) best = line.at(hit->distance);
        most = std::max(most, room);
        if (most == 1) break;
    }
    return best;
}

}  // namespace gnomon::viewer
