#include "workflow/first_picture/shape.h"

#include <algorithm>
#include <functional>
#include <tuple>

namespace gnomon {
namespace {

constexpr ivec2 footprint_grid(24, 24);
constexpr int compass_points = 16;

vec3 compass_direction(int point, int count = compass_points) {
    const float angle = 2 * pi * static_cast<float>(point) / static_cast<float>(count);
    return {std::cos(angle), 0, std::sin(angle)};
}

bool is_floor(const SurfaceHit& hit) {
    constexpr float steepest_cosine = 0.5F;
    return !hit.back && hit.point.face_normal.y > steepest_cosine;
}

/// The mean distance to the walls round the eye, if there are walls on all sides. Inside a solid there are only backs.
std::optional<float> room_radius(const SceneRays& rays, const vec3& eye) {
    int walls = 0, backs = 0;
    float distances = 0;
    for (int point = 0; point < compass_points; ++point) {
        const auto hit = rays.trace({eye, compass_direction(point)});
        if (!hit) continue;
        ++walls;
        backs += hit->back ? 1 : 0;
        distances += hit->distance;
    }
    if (walls < compass_points - 1 || backs > compass_points / 2) return std::nullopt;
    return distances / static_cast<float>(walls);
}

struct StandingPlace {
    vec3 eye{0};
    float weight = 0;  // Up to 1, for the lowest floor under the open sky.
    float merit = 0;
    bool has_roof = false;
};

/// The best place in a column where a person could stand with walls all round.
std::optional<StandingPlace> standing_place(const SceneRays& rays, const Bounds& bounds, const vec2& place,
                                            float metre) {
    constexpr float eye_height = 1.7F, headroom = 2;  // Metres.
    std::optional<StandingPlace> best;
    float ceiling = infinity;
    for (const SurfaceHit& hit : rays.column(bounds, place)) {
        const float above = std::exchange(ceiling, hit.point.position.y);
        if (!is_floor(hit) || above - ceiling < headroom * metre) continue;
        const vec3 eye = hit.point.position + vec3(0, eye_height * metre, 0);
        const std::optional<float> radius = room_radius(rays, eye);
        if (!radius) continue;
        // The best room is wide, low in the building, and open to the sun.
        const bool has_roof = above < infinity;
        const float lowness = 1 - 0.8F * (ceiling - bounds.min.y) / bounds.size().y;
        const float weight = lowness * lowness * (has_roof ? 0.3F : 1);
        const float merit = *radius * weight;
        if (!best || merit > best->merit) best = {eye, weight, merit, has_roof};
    }
    return best;
}

/// Along the longest line through the place, from near one end.
InsideView view_through(const SceneRays& rays, const vec3& place) {
    constexpr int lines = 32;
    const auto reach = [&](const vec3& direction) {
        // The least of a narrow fan, so that a door or a gap between columns does not count as a view.
        float least = infinity;
        for (const float turn : {-0.06F, 0.0F, 0.06F}) {
            const vec3 turned = direction + turn * glm::cross(direction, vec3(0, 1, 0));
            if (const auto hit = rays.trace({place, turned})) least = std::min(least, hit->distance);
        }
        return least < infinity ? least : 0;
    };
    InsideView view{place, place + vec3(1, 0, 0)};
    float longest = 0;
    for (int line = 0; line < lines; ++line) {
        const vec3 direction = compass_direction(line, 2 * lines);
        const float ahead = reach(direction), behind = reach(-direction);
        if (ahead + behind <= longest) continue;
        longest = ahead + behind;
        const vec3 forward = ahead >= behind ? direction : -direction;
        constexpr float step_back = 0.6F, rise = 0.12F;
        view.eye = place - forward * (step_back * std::min(ahead, behind));
        view.target = view.eye + (forward + vec3(0, rise, 0)) * (0.5F * longest);
    }
    return view;
}

/// The harmonic mean of the distances to what is in view, so that anything close to the eye counts against it.
float depth_of_view(const SceneRays& rays, const InsideView& view) {
    const vec3 forward = glm::normalize(view.target - view.eye);
    const vec3 right = glm::normalize(glm::cross(forward, vec3(0, 1, 0))), up = glm::cross(right, forward);
    const std::vector<vec2> pixels = grid_points({16, 9});
    float nearness = 0;
    for (const vec2& pixel : pixels) {
        const vec2 place = (2.0F * pixel - 1.0F) * vec2(1, 9.0F / 16);
        const auto hit = rays.trace({view.eye, glm::normalize(forward + place.x * right + place.y * up)});
        nearness += 1 / (hit ? hit->distance : glm::distance(view.eye, view.target));
    }
    return static_cast<float>(pixels.size()) / nearness;
}

InsideView best_view(const SceneRays& rays, std::span<StandingPlace> places) {
    constexpr size_t candidates = 64;
    std::ranges::stable_sort(places, std::greater(), &StandingPlace::merit);
    InsideView best;
    float most = -1;
    for (const StandingPlace& place : places.first(std::min(places.size(), candidates))) {
        const InsideView view = view_through(rays, place.eye);
        const float merit = depth_of_view(rays, view) * place.weight;
        if (merit > most) std::tie(best, most) = std::pair(view, merit);
    }
    return best;
}

bool has_own_floor(const SceneRays& rays, const Bounds& bounds) {
    const vec3 size = bounds.size();
    const std::vector<vec2> places = grid_points(footprint_grid);
    const bool is_wide = size.y < 0.5F * std::min(size.x, size.z);
    const bool is_tall = size.y > 0.75F * std::max(size.x, size.z);  // A tree's lowest leaves are no floor.
    double open_below = 0, low = 0;
    for (const vec2& place : places) {
        const std::vector<SurfaceHit> hits = rays.column(bounds, place);
        if (hits.empty()) continue;
        // The lowest face of a solid looks down. That of a terrain or a room looks up, and lies low.
        const auto lies_under = [&](const SurfaceHit& hit, float share) {
            return is_floor(hit) && hit.point.position.y <= bounds.min.y + share * size.y + 1e-3F * bounds.diagonal();
        };
        open_below += lies_under(hits.back(), is_tall ? 0.05F : 0.75F) ? 1 : 0;
        low += lies_under(hits.front(), 0.4F) ? 1 : 0;
    }
    const auto count = static_cast<double>(places.size());
    const bool stands_on_slab = is_wide && low > 0.35 * count;  // A solid base, whose top is seen from above.
    return open_below > 0.45 * count || stands_on_slab;
}

/// Few buildings are over 50 m high, and few rooms under 2 m or over 20.
float units_per_metre(const SceneRays& rays, const Bounds& bounds) {
    constexpr float highest_building = 50, lowest_room = 2;  // Metres.
    if (bounds.size().y <= highest_building) return 1;
    const std::vector<vec2> places = grid_points(footprint_grid);
    std::vector<float> rooms;
    for (const vec2& place : places) {
        const std::vector<SurfaceHit> hits = rays.column(bounds, place);
        float highest = 0;
        for (size_t index = 1; index < hits.size(); ++index) {
            if (is_floor(hits[index])) highest = std::max(highest, hits[index].distance);
        }
        if (highest > 0.05F * bounds.size().y) rooms.push_back(highest);
    }
    std::ranges::sort(rooms);
    const float room = 4 * rooms.size() >= places.size() ? rooms[rooms.size() * 3 / 4] : bounds.size().y;
    if (room > 1000 * lowest_room) return 1000;
    return bounds.size().y > 110 * lowest_room ? 100 : 10;
}

}  // namespace

ModelShape shape_of(const SceneRays& rays, const Bounds& bounds) {
    const float metre = units_per_metre(rays, bounds);
    const std::vector<vec2> places = grid_points(footprint_grid);
    std::vector<StandingPlace> found;
    for (const vec2& place : places) {
        if (const auto standing = standing_place(rays, bounds, place, metre)) found.push_back(*standing);
    }
    // A town's streets have walls too, but few roofs.
    const auto roofed = std::ranges::count(found, true, &StandingPlace::has_roof);
    if (4 * found.size() >= places.size() && 3 * roofed >= std::ssize(found)) {
        return {.inside = best_view(rays, found), .units_per_metre = metre};
    }
    // A level may be carved out of a solid block. A cup has walls all round too, but is not so flat.
    const vec3 size = bounds.size();
    const bool is_carved = 10 * found.size() >= places.size() && size.y < 0.6F * std::max(size.x, size.z);
    return {.is_object = !is_carved && !has_own_floor(rays, bounds), .units_per_metre = metre};
}

}  // namespace gnomon
