#include <algorithm>

#include "io/gltf/gltf.h"
#include "io/gltf/gltf_parts.h"
#include "scene/model/model_limits.h"

namespace gnomon::gltf {

// Values are clamped to the ranges that a scene file accepts, so that a model's lights and cameras can be saved in one.

Light read_light(const File& file, int index) {
    constexpr double max_intensity = 1e9;
    constexpr double min_cone_degrees = 0.1;
    constexpr double max_cone_degrees = 90;
    constexpr double default_cone_radians = std::numbers::pi / 4;

    const JsonValue source = file.at(file["extensions"]["KHR_lights_punctual"]["lights"], index, "light");
    const std::string_view type = source["type"].text();
    Light light{.name = std::string(source["name"].text()), .bake = LightBake::automatic};
    if (type == "point" || type == "spot") {
        light.type = type == "point" ? LightType::point : LightType::spot;
        light.size = bulb_size;
        light.range = std::clamp(source["range"].number_or(0), 0.0, limits::extent);
    } else if (type != "directional") {
        fail("{}: a light's type must be directional, point or spot", file.name());
    }
    light.color = glm::clamp(dvec3(source["color"].vector_or(dvec4(1))), 0.0, 1.0);
    light.intensity = std::clamp(source["intensity"].number_or(1) / lumens_per_watt, 0.0, max_intensity);
    const double outer_radians = source["spot"]["outerConeAngle"].number_or(default_cone_radians);
    light.angle = std::clamp(glm::degrees(outer_radians), min_cone_degrees, max_cone_degrees);
    light.inner_angle = std::clamp(glm::degrees(source["spot"]["innerConeAngle"].number_or(0)), 0.0, light.angle);
    return light;
}

Camera read_camera(const File& file, int index) {
    constexpr double min_ortho_height = 1e-6;
    constexpr double min_fov_degrees = 0.001;
    constexpr double max_fov_degrees = 179;

    const JsonValue source = file.at(file["cameras"], index, "camera");
    const std::string_view type = source["type"].text();
    const JsonValue projection = source[type];
    Camera camera{.name = std::string(source["name"].text())};
    if (type == "orthographic" && projection["ymag"].exists()) {
        const double height = 2 * std::abs(projection["ymag"].number_or(0));
        camera.ortho_height = std::clamp(height, min_ortho_height, limits::extent);
    } else if (type == "perspective" && projection["yfov"].exists()) {
        camera.fov = std::clamp(glm::degrees(projection["yfov"].number_or(0)), min_fov_degrees, max_fov_degrees);
    } else {
        fail("{}: not valid glTF: camera {} has no projection", file.name(), index);
    }
    const double near_plane = projection["znear"].number_or(0);
    const double far_plane = projection["zfar"].number_or(0);
    if (near_plane > 0 && near_plane < limits::extent) camera.near_plane = near_plane;
    if (far_plane > std::max(near_plane, 0.0) && far_plane < limits::extent) camera.far_plane = far_plane;
    return camera;
}

}  // namespace gnomon::gltf
