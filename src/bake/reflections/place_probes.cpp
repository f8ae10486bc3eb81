#include "bake/reflections/place_probes.h"

#include <complex>

namespace gnomon::bake {
namespace {

/// A point of a glossy surface, or of the air through which a glossy model moves, where it has no normal.
struct GlossyPoint {
    vec3 position{0};
    vec3 normal{0};
};

/// The space round one such point.
struct Room {
    ProbeBox place;  // Its open sides are infinite.
    bool is_outdoors = false;
};

float percentile(std::vector<float> values, float share) {
    const auto at = values.begin() + static_cast<ptrdiff_t>(share * static_cast<float>(values.size() - 1));
    std::ranges::nth_element(values, at);
    return *at;
}

/// A small mirror counts for more than its area, and a smooth surface for more than a rough one.
std::vector<GlossyPoint> static_points(const LitScene& scene) {
    constexpr uint32_t count = 384;
    const Geometry& geometry = scene.geometry();
    std::vector<double> sums;  // Of the triangles' weights.
    double total = 0;
    for (size_t mesh = 0; mesh < geometry.mesh_count(); ++mesh) {
        const Material& material = geometry.scene().materials[geometry.rays().mesh(static_cast<int>(mesh)).material];
        const uint32_t first = geometry.first_triangle(mesh), end = geometry.first_triangle(mesh + 1);
        double area = 0;
        for (uint32_t triangle = first; triangle < end && material.is_glossy(); ++triangle)
            area += geometry.area(triangle);
        const double weight = area > 0 ? (1.2 - material.roughness) * (1 + 2 * material.metallic) / std::sqrt(area) : 0;
        for (uint32_t triangle = first; triangle < end; ++triangle)
            sums.push_back(total += weight > 0 ? weight * geometry.area(triangle) : 0);
    }
    std::vector<GlossyPoint> points;
    for (uint32_t index = 0; index < count && total > 0; ++index) {
        const auto triangle =
            static_cast<uint32_t>(std::ranges::upper_bound(sums, total * (index + 0.5) / count) - sums.begin());
        for (const bool back : {false, true}) {
            const Hit hit{geometry.mesh_index(triangle), geometry.index_in_mesh(triangle),
                          triangle_point(r2_point(index, 0)), 0, back};
            if (back && !geometry.material(triangle).double_sided) continue;
            if (scene.baked_light(hit).luminances() == vec2(0)) continue;  // It is within a solid.
            const SurfacePoint point = geometry.point(hit);
            points.push_back({point.position, point.face_normal});
        }
    }
    return points;
}

void add_dynamic_points(const Scene& scene, std::vector<GlossyPoint>& points) {
    constexpr uint32_t count = 96;
    const std::vector<Bounds> boxes = glossy_motion_boxes(scene);
    for (uint32_t index = 0; index < count && !boxes.empty(); ++index) {
        const Bounds& box = boxes[index * boxes.size() / count];
        const vec2 across = r2_point(index, 0);
        points.push_back({box.min + box.size() * vec3(across.x, 0.5F, across.y)});
    }
}

/// Each side lies where most of the surfaces that face that way do, and no nearer than what is straight ahead.
Room room_round(const Geometry& geometry, const vec3& position) {
    constexpr int count = 192, count_ahead = 8;
    constexpr float aligned_cosine = 0.9F;
    constexpr float outdoor_openness =
        0.27F;  // Of the sphere. Open ground has a half, and the foot of a wall a quarter.
    std::vector<std::pair<vec3, vec3>> seen;  // Offsets, and normals that point away.
    std::complex<float> turns;                // Of the walls, times four, so that those at right angles agree.
    for (int index = 0; index < count; ++index) {
        const vec3 direction = sphere_direction(index, count);
        const Hit hit = geometry.rays().closest_hit({position, direction}, RayKind::solid);
        if (!hit) continue;
        const vec3 away = geometry.normal(geometry.triangle_of(hit)) * (hit.back ? 1.0F : -1.0F);
        seen.emplace_back(hit.distance * direction, away);
        const std::complex<float> heading(away.x, away.z);
        turns += heading * heading * heading * heading;
    }
    const float turn = std::arg(turns) / 4;
    Room room{{position, {std::cos(turn), std::sin(turn)}},
              static_cast<float>(seen.size()) < (1 - outdoor_openness) * count};
    for (int side = 0; side < 6; ++side) {
        const vec3 axis = room.place.from_box(mat3(1)[side / 2] * (side % 2 == 0 ? 1.0F : -1.0F));
        std::vector<float> ahead, facing;
        for (uint32_t index = 0; index < count_ahead; ++index) {
            constexpr float spread = 0.3F;
            const vec3 direction = basis_around(axis) * vec3(spread * disc_point(r2_point(index, 0)), 1);
            ahead.push_back(geometry.rays().closest_hit({position, direction}, RayKind::solid).distance);
        }
        for (const auto& [offset, away] : seen) {
            if (glm::dot(away, axis) > aligned_cosine) facing.push_back(glm::dot(offset, axis));
        }
        // What is ahead may be a window or a door, in a wall that many other rays have found.
        const float wall = facing.empty() ? 0 : percentile(facing, 0.7F);
        const float distance = std::ssize(facing) > count / 12 ? wall : std::max(wall, percentile(ahead, 0.6F));
        (side % 2 == 0 ? room.place.box.max : room.place.box.min)[side / 2] = side % 2 == 0 ? distance : -distance;
    }
    return room;
}

/// Brings the open sides to a few times the room's size.
Bounds closed(Bounds box, float least_reach) {
    float reach = least_reach;
    for (int axis = 0; axis < 3; ++axis) {
        for (const float distance : {-box.min[axis], box.max[axis]})
            reach = std::isinf(distance) ? reach : std::max(reach, 2 * distance);
    }
    return {glm::max(box.min, -reach), glm::min(box.max, reach)};
}

/// Steps out from the surface, and then towards the middle of what surrounds it.
Room room_of(const Geometry& geometry, const GlossyPoint& point) {
    const float size = geometry.scene().bounds.diagonal();
    const auto step = [&](const vec3& from, const vec3& offset, float share) {
        if (offset == vec3(0)) return from;
        const float free = geometry.rays().closest_hit({from, offset, 1 / share}, RayKind::solid).distance;
        return from + std::min(share * free, 1.0F) * offset;
    };
    Room room = room_round(geometry, step(point.position, 0.05F * size * point.normal, 0.5F));
    for (int round = 0; round < 2 && !room.is_outdoors; ++round) {
        const vec3 middle = room.place.box.centre();
        const Room moved = room_round(
            geometry,
            step(room.place.position,
                 room.place.from_box(glm::mix(vec3(0), middle, glm::lessThan(glm::abs(middle), vec3(size)))), 0.7F));
        if (moved.is_outdoors) break;
        room = moved;
    }
    if (!room.is_outdoors) room.place.box = closed(room.place.box, 1e-6F * size);
    return room;
}

/// Whether the shader gives the probe most of the weight there.
bool holds(const ProbeBox& place, const GlossyPoint& point) {
    const vec3 offset = place.to_box(point.position + place.margin() * point.normal - place.position);
    return glm::distance(offset, glm::clamp(offset, place.box.min, place.box.max)) < place.margin() / 2;
}

/// Whether the probe has a clear line to the point, or to the middle of the point's own room.
bool sees(const Geometry& geometry, const ProbeBox& place, const GlossyPoint& point, const Room& own) {
    return std::ranges::any_of(std::array{point.position, own.place.position}, [&](const vec3& target) {
        return target == place.position ||
               !geometry.rays().closest_hit({place.position, target - place.position, 1}, RayKind::solid);
    });
}

/// Up to the highest surface over the box that the probe sees.
float headroom_of(const Geometry& geometry, const ProbeBox& place) {
    constexpr int count = 256;
    float top = place.box.max.y;
    for (int index = 0; index < count; ++index) {
        const vec3 direction = sphere_direction(index, count);
        const Hit hit = geometry.rays().closest_hit({place.position, place.from_box(direction)}, RayKind::solid);
        if (!hit) continue;
        const vec3 seen = hit.distance * direction, within = glm::clamp(seen, place.box.min, place.box.max);
        if (seen.x == within.x && seen.z == within.z) top = std::max(top, seen.y);
    }
    return top - place.box.max.y;
}

/// Takes the room that serves the most points that are left, again and again.
std::vector<ProbeBox> choose_rooms(const Geometry& geometry, std::span<const GlossyPoint> points,
                                   std::span<const Room> rooms, const ProgressScope& scope) {
    constexpr size_t one_in = 3;  // Of the points, whose rooms are tried.
    std::vector<std::vector<size_t>> served((rooms.size() + one_in - 1) / one_in);
    scope.for_each(served.size(), [&](size_t tried) {
        const Room& room = rooms[tried * one_in];
        size_t outdoors = 0;
        for (size_t point = 0; point < points.size() && !room.is_outdoors; ++point) {
            if (!holds(room.place, points[point])) continue;
            const bool is_seen = sees(geometry, room.place, points[point], rooms[point]);
            if (is_seen && !rooms[point].is_outdoors) served[tried].push_back(point);
            if (!is_seen && rooms[point].is_outdoors) ++outdoors;
        }
        // A box fits a car's cabin so badly that the windscreen would mirror the seats.
        constexpr size_t most_one_in = 20;
        if (outdoors * most_one_in > served[tried].size()) served[tried].clear();
    });
    std::vector<ProbeBox> probes;
    while (!served.empty() && std::ssize(probes) < max_reflection_probes - 1) {
        const auto best = std::ranges::max_element(served, {}, &std::vector<size_t>::size);
        constexpr size_t fewest_one_in = 30;  // Fewer points lie in a crevice.
        if (best->empty() || best->size() < points.size() / fewest_one_in) break;
        probes.push_back(rooms[(best - served.begin()) * one_in].place);
        probes.back().headroom = headroom_of(geometry, probes.back());
        const std::vector<size_t> taken = *best;
        for (std::vector<size_t>& left : served)
            std::erase_if(left, [&](size_t point) { return std::ranges::binary_search(taken, point); });
    }
    std::ranges::stable_sort(probes, {}, [](const ProbeBox& probe) {
        const vec3 size = probe.box.size();
        return size.x * size.y * size.z;
    });
    return probes;
}

/// The probe for all that is outdoors. Its box is far away on every side but the bottom, which lies on the ground.
ProbeBox outdoor_probe(const Scene& scene, std::span<const GlossyPoint> points, std::span<const Room> rooms) {
    ProbeBox probe;
    std::vector<float> heights, grounds;
    for (size_t index = 0; index < points.size(); ++index) {
        if (!rooms[index].is_outdoors) continue;
        probe.unseen.add(points[index].position);
        heights.push_back(points[index].position.y);
        const float ground = rooms[index].place.position.y + rooms[index].place.box.min.y;
        if (!std::isinf(ground)) grounds.push_back(ground);
    }
    if (probe.unseen.empty()) probe.unseen = scene.bounds;
    const float size = std::max(probe.unseen.diagonal(), 0.01F * scene.bounds.diagonal());
    const float far = 1e3F * scene.bounds.diagonal();
    probe.position = probe.unseen.centre();
    probe.box = {vec3(-far), vec3(far)};
    probe.unseen = {probe.unseen.min - 0.25F * size, probe.unseen.max + 0.25F * size};
    if (grounds.empty()) return probe;
    // Where a lone object has no ground, the rays find only that object, whose lowest points then lie below them.
    const float ground = percentile(grounds, 0.1F);
    const float height = std::max(percentile(heights, 0.5F) - ground, 0.05F * size);
    if (percentile(heights, 0.05F) < ground - 0.1F * height) return probe;
    // From lower down, the ground under the outer things would lie on the horizon, and blur with the sky.
    probe.position.y = ground + std::max(height, 0.2F * size);
    probe.box.min.y = ground - probe.position.y;
    probe.unseen.min.y = ground + 0.05F * height;
    return probe;
}

}  // namespace

std::vector<Bounds> glossy_motion_boxes(const Scene& scene) {
    std::vector<Bounds> boxes;
    size_t model = 0;  // The instances are in the order of their models.
    for (const MeshInstance& instance : scene.dynamic_instances) {
        if (!scene.materials[instance.material].is_glossy()) continue;
        while (scene.dynamic_models[model] != scene.model_instances[instance.model]) ++model;
        boxes.push_back(scene.motion_boxes[model]);
    }
    return boxes;
}

std::vector<ProbeBox> place_probes(const LitScene& scene, const ProgressScope& scope) {
    const Geometry& geometry = scene.geometry();
    std::vector<GlossyPoint> points = static_points(scene);
    add_dynamic_points(geometry.scene(), points);
    std::vector<Room> rooms(points.size());
    scope.part(0, 0.8).for_each(points.size(), [&](size_t index) { rooms[index] = room_of(geometry, points[index]); });
    std::vector<ProbeBox> probes = choose_rooms(geometry, points, rooms, scope.part(0.8, 1));
    if (probes.empty() || std::ranges::any_of(rooms, &Room::is_outdoors))
        probes.push_back(outdoor_probe(geometry.scene(), points, rooms));
    return probes;
}

}  // namespace gnomon::bake
