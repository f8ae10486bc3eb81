#include "workflow/first_picture/framing.h"

#include <algorithm>

#include "scene/viewpoint.h"

namespace gnomon {
namespace {

/// All but the outermost hundredth of the static vertices on each side.
Bounds dense_bounds(const Scene& scene) {
    Bounds bounds;
    std::vector<float> values;
    for (int axis = 0; axis < 3; ++axis) {
        values.clear();
        for (const MeshInstance& instance : scene.static_instances) {
            if (scene.models[instance.model].ground) continue;
            const Mesh mesh = placed_static_mesh(scene, instance);
            for (const vec3& position : mesh.positions) values.push_back(position[axis]);
        }
        if (values.empty()) return {};
        const auto low = values.begin() + std::ssize(values) / 100;
        const auto high = values.end() - 1 - std::ssize(values) / 100;
        std::nth_element(values.begin(), low, values.end());
        bounds.min[axis] = *low;
        std::nth_element(values.begin(), high, values.end());
        bounds.max[axis] = *high;
    }
    return bounds;
}

}  // namespace

Bounds subject_of(const Scene& scene) {
    Bounds whole = scene.motion_bounds;
    for (const MeshInstance& instance : scene.static_instances) {
        if (!scene.models[instance.model].ground) whole.add(instance.bounds);
    }
    if (whole.empty()) return scene.bounds;
    Bounds subject = dense_bounds(scene);
    subject.add(scene.motion_bounds);
    if (subject.diagonal() == 0 || subject.diagonal() > 0.2F * whole.diagonal()) return whole;
    const vec3 margin = 0.1F * subject.size();
    return {subject.min - margin, subject.max + margin};
}

Bounds without_strays(const Scene& scene, const Bounds& subject) {
    constexpr float stray_area = 0.1F, wide_gap = 0.2F;  // As shares of the whole's.
    std::vector<Bounds> boxes;
    for (const auto* instances : {&scene.static_instances, &scene.dynamic_instances}) {
        for (const MeshInstance& instance : *instances) {
            if (!scene.models[instance.model].ground && !instance.bounds.empty()) boxes.push_back(instance.bounds);
        }
    }
    const auto area_of = [](const Bounds& box) {
        return glm::dot(box.size(), vec3(box.size().y, box.size().z, box.size().x));
    };
    const size_t count = boxes.size();
    for (const vec3& way : {vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1)}) {
        const auto start_of = [&](const Bounds& box) {
            return std::min(glm::dot(box.min, way), glm::dot(box.max, way));
        };
        const auto length_of = [&](const Bounds& box) { return std::abs(glm::dot(box.size(), way)); };
        std::ranges::sort(boxes, {}, start_of);
        float left = 0;
        for (const Bounds& box : boxes) left += area_of(box);
        const float whole = left;
        Bounds kept;
        for (size_t index = 0; index < boxes.size(); left -= area_of(boxes[index++])) {
            const bool is_past_gap =
                index > 0 && start_of(boxes[index]) > start_of(kept) + (1 + wide_gap) * length_of(kept);
            kept.add(boxes[index]);
            if (!is_past_gap || left > stray_area * whole) continue;
            boxes.resize(index);
            break;
        }
    }
    if (boxes.size() == count) return subject;
    Bounds kept;
    for (const Bounds& box : boxes) kept.add(box);
    return {glm::clamp(kept.min, subject.min, subject.max), glm::clamp(kept.max, subject.min, subject.max)};
}

Camera framing(Camera camera, const Scene& scene, ivec2 picture_size) {
    constexpr double margin = 1.12;
    const Bounds subject = subject_of(scene);
    const Viewpoint view = viewpoint_of(camera, scene, picture_size);
    const dvec3 centre = subject.centre();
    double distance = view.orthographic ? subject.diagonal() : 0;
    double widening = 0;
    for (const dvec3& corner : corners_of(subject)) {
        const dvec3 offset = corner - centre;
        const dvec2 across = glm::abs(dvec2(glm::dot(offset, view.right), glm::dot(offset, view.up))) / view.half_size;
        const double needed = margin * std::max(across.x, across.y);
        widening = std::max(widening, needed);
        if (!view.orthographic) distance = std::max(distance, needed - glm::dot(offset, view.forward));
    }
    if (camera.ortho_height) *camera.ortho_height *= widening;
    camera.target = scene.origin + centre;
    camera.position = camera.target - view.forward * distance;
    camera.near_plane = camera.far_plane = std::nullopt;
    camera.path.clear();
    return camera;
}

Camera overview_camera(const Scene& scene, ivec2 picture_size) {
    return framing({.name = "overview", .position = {0.55, 0.5, 1}, .fov = 40}, scene, picture_size);
}

Camera tight_framing(Camera camera, std::span<const vec3> points, const Scene& scene, ivec2 picture_size) {
    constexpr double filled_share = 0.9;
    const Viewpoint view = viewpoint_of(camera, scene, picture_size);
    const dvec2 slope = filled_share * view.half_size;
    // Each side of the frustum is pushed in until it touches a point. Opposite sides meet where the eye must be.
    dvec2 high(-infinity), low(infinity);
    double nearest = infinity, farthest = -infinity;
    for (const dvec3 point : points) {
        const dvec2 across(glm::dot(point, view.right), glm::dot(point, view.up));
        const double depth = glm::dot(point, view.forward);
        high = glm::max(high, across - slope * depth);
        low = glm::min(low, across + slope * depth);
        nearest = std::min(nearest, depth);
        farthest = std::max(farthest, depth);
    }
    const dvec2 middle = (high + low) / 2.0, depths = (low - high) / (2.0 * slope);
    const double depth = std::min(depths.x, depths.y);
    camera.position = scene.origin + view.right * middle.x + view.up * middle.y + view.forward * depth;
    camera.target = camera.position + view.forward * ((nearest + farthest) / 2 - depth);
    return camera;
}

}  // namespace gnomon
