#include "workflow/suited_defaults.h"

#include <algorithm>

#include "scene/lights.h"
#include "scene/viewpoint.h"
#include "workflow/open_scene.h"

namespace gnomon {
namespace {

dvec3 corner_of(const Bounds& bounds, int corner) {
    return glm::mix(bounds.min, bounds.max, glm::bvec3(corner & 1, corner & 2, corner & 4));
}

/// All but the outermost hundredth of the static vertices on each side.
Bounds dense_bounds(const Scene& scene) {
    Bounds bounds;
    std::vector<float> values;
    for (int axis = 0; axis < 3; ++axis) {
        values.clear();
        for (const MeshInstance& instance : scene.static_instances) {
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

/// What there is to look at: the whole scene, unless its detail is a speck on a wide plain.
Bounds subject_of(const Scene& scene) {
    Bounds subject = dense_bounds(scene);
    subject.add(scene.motion_bounds);
    if (subject.diagonal() == 0 || subject.diagonal() > 0.2F * scene.bounds.diagonal()) {
        subject.add(scene.bounds);
        return subject;
    }
    const vec3 margin = 0.1F * subject.size();
    return {subject.min - margin, subject.max + margin};
}

/// So that saved scene files stay readable.
double to_two_digits(double value) {
    const double exponent = std::floor(std::log10(value)) - 1;
    const double power = std::pow(10.0, std::abs(exponent));
    return exponent < 0 ? std::round(value * power) / power : std::round(value / power) * power;
}

double static_area_within(const Scene& scene, const Bounds& bounds) {
    double area = 0;
    for (const MeshInstance& instance : scene.static_instances) {
        const Mesh mesh = placed_static_mesh(scene, instance);
        for (const uvec3& triangle : mesh.triangles) {
            const auto corner = [&](int index) {
                return dvec3(glm::clamp(mesh.positions[triangle[index]], bounds.min, bounds.max));
            };
            area += glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
        }
    }
    return area;
}

void suit_bake(BakeSettings& bake, const Scene& scene, const Bounds& subject) {
    const double area = static_area_within(scene, subject);
    if (area == 0) return;
    const double texels = std::clamp(8.0 * static_cast<double>(scene.triangle_count), 1e5, 6e5);
    bake.texels_per_metre = to_two_digits(std::sqrt(texels / area));
    if (subject.diagonal() < scene.bounds.diagonal()) bake.max_texels /= 2;  // The plain takes what is left.
}

/// A file's sun may have any brightness; the sky and the exposure follow it.
void suit_lighting(SceneDescription& description) {
    const Light* own = find_sun(description.lights);
    if (own == nullptr || own->intensity * luminance(own->color) == 0) {
        description.lights.insert(description.lights.begin(), {.name = "sun", .direction = {0.5, -0.7, -0.4}});
        return;
    }
    const double stops = std::clamp(std::round(std::log2(own->intensity / Light{}.intensity)), -30.0, 30.0);
    if (std::abs(stops) < 2) return;
    description.sky.color *= std::exp2(stops);
    description.render.exposure = -stops;
}

}  // namespace

Camera framing(Camera camera, const Scene& scene, ivec2 picture_size) {
    constexpr double margin = 1.12;
    const Bounds subject = subject_of(scene);
    const Viewpoint view = viewpoint_of(camera, scene, picture_size);
    const dvec3 centre = subject.centre();
    double distance = view.orthographic ? subject.diagonal() : 0;
    double widening = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const dvec3 offset = corner_of(subject, corner) - centre;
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

void suit_to_bare_model(SceneDescription& description, const Scene& scene) {
    const Bounds subject = subject_of(scene);
    suit_lighting(description);
    suit_bake(description.bake, scene, subject);
    description.cameras.push_back(overview_camera(scene, description.capture.size));

    const Viewpoint view = viewpoint_of(description.cameras.front(), scene, description.capture.size);
    double reach = 0.1 * subject.diagonal();
    for (int corner = 0; corner < 8; ++corner) reach = std::max(reach, view.project(corner_of(subject, corner)).z);
    // By the default fade, so that setting another does not move the distance too.
    description.shadow.max_distance = to_two_digits(reach / (1 - ShadowSettings{}.fade));
}

}  // namespace gnomon
