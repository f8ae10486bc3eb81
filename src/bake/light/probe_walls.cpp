#include "bake/light/probe_walls.h"

#include "trace/sampling.h"

namespace gnomon::bake {
namespace {

struct ProbePlane {
    vec3 normal;  // Away from the probe.
    float distance;
    int hits = 0;
    int near_hits = 0;  // Those beside the cells that read the probe.
    vec3 sum{0};        // Of their places, or of the near ones if there are any.

    bool is_near() const { return cuts_cells(vec4(normal, distance)); }
};

}  // namespace

ProbeWalls find_probe_walls(const Geometry& geometry, const vec3& grid_point, const vec3& eye, const vec3& step) {
    // Lengths are in grid steps. A probe is read up to one step away, but a dynamic model darkens things farther off.
    constexpr float reach = 6;
    constexpr int count = 256;
    constexpr float same_cosine = 0.95F, same_distance = 0.1F;
    std::vector<ProbePlane> planes;
    for (int index = 0; index < count; ++index) {
        const vec3 direction = sphere_direction(index, count);
        const vec3 extent = glm::abs(direction);
        const Ray ray{eye, direction * step, reach / std::max({extent.x, extent.y, extent.z})};
        const Hit hit = geometry.rays().closest_hit(ray, RayKind::solid);
        if (!hit || geometry.material(hit).is_blended()) continue;
        const vec3 normal =
            glm::normalize(geometry.normal(geometry.triangle_of(hit)) * step) * (hit.back ? 1.0F : -1.0F);
        const vec3 place = hit.distance * direction;
        auto plane = std::ranges::find_if(planes, [&](const ProbePlane& known) {
            return glm::dot(known.normal, normal) > same_cosine &&
                   std::abs(glm::dot(known.normal, place) - known.distance) < same_distance;
        });
        if (plane == planes.end()) plane = planes.insert(plane, {normal, glm::dot(normal, place)});
        ++plane->hits;
        constexpr float near_reach = 1.6F;  // A wall one step away shows mostly beyond that.
        const bool is_near = glm::all(glm::lessThanEqual(glm::abs(place), vec3(near_reach)));
        if (is_near && plane->near_hits++ == 0) plane->sum = vec3(0);
        if (is_near || plane->near_hits == 0) plane->sum += place;
    }

    std::erase_if(planes, [](const ProbePlane& plane) {
        constexpr int fewest_near = 5,
                      fewest_far = 20;  // Fewer hits belong to something small, which light goes round.
        const bool is_ceiling = plane.normal.y > 0.5F;
        return plane.is_near() ? plane.near_hits < fewest_near : plane.hits < fewest_far || is_ceiling;
    });
    std::ranges::stable_sort(planes, std::greater(), [](const ProbePlane& plane) {
        return std::pair(plane.is_near() ? plane.near_hits : 0, plane.hits);
    });
    ProbeWalls walls{};
    for (size_t index = 0; index < std::min(planes.size(), walls.size()); ++index) {
        const ProbePlane& plane = planes[index];
        const vec3 middle = plane.sum / static_cast<float>(plane.near_hits > 0 ? plane.near_hits : plane.hits) +
                            (eye - grid_point) / step;
        walls[index] = {plane.normal, glm::dot(plane.normal, middle)};
    }
    return walls;
}

}  // namespace gnomon::bake
