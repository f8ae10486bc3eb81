#include "io/engine/lights_and_cameras.h"

#include <algorithm>
#include <array>

#include "io/gltf/gltf.h"
#include "io/read_model.h"
#include "scene/model/attachments.h"
#include "scene/motion/motion.h"
#include "scene/viewpoint.h"

namespace gnomon::engine {
namespace {

/// What tells that a light of the description is a model's: its kind, and where it is. Names are not unique.
std::array<double, 7> identity_of(const Light& light) {
    const dvec3 position = light.type == LightType::directional ? dvec3(0) : light.position;
    const dvec3 direction = light.type == LightType::point ? dvec3(0) : light.direction;
    return {static_cast<double>(light.type), position.x, position.y, position.z, direction.x, direction.y, direction.z};
}

constexpr double widest_cone = 90;  // Degrees from the axis, in KHR_lights_punctual.

/// As KHR_lights_punctual.
Json punctual_light(const Light& light) {
    constexpr std::array types{"directional", "point", "spot"};
    const double brightest = std::max({light.color.r, light.color.g, light.color.b, 1.0});
    Json json{{"type", types[static_cast<size_t>(light.type)]},
              {"color", json_of(light.color / brightest)},
              {"intensity", light.intensity * brightest * lumens_per_watt}};
    if (light.type != LightType::directional && light.range > 0) json["range"] = light.range;
    if (light.type == LightType::spot) {
        constexpr double widest_inner_share = 0.999;  // The inner cone must be the narrower.
        const double outer = std::min(light.angle, widest_cone);
        json["spot"] = {{"innerConeAngle", glm::radians(std::min(light.inner_angle, widest_inner_share * outer))},
                        {"outerConeAngle", glm::radians(outer)}};
    }
    return json;
}

Json light_extension(const Light& light) {
    constexpr std::array bakes{"indirect", "all", "off"};
    Json json{{"bake", bakes[static_cast<size_t>(light.bake)]},
              {"intensity", light.intensity * std::max({light.color.r, light.color.g, light.color.b, 1.0})},
              {"size", light.size},
              {"castShadows", light.cast_shadows}};
    if (light.shadow_color != dvec3(0)) json["shadowColor"] = json_of(light.shadow_color);
    if (light.type == LightType::spot && light.angle > widest_cone)
        json["cone"] = {glm::radians(std::min(light.inner_angle, light.angle)), glm::radians(light.angle)};
    return json;
}

Transform light_transform(const Light& light, double time) {
    const Light moved = lights_at({light}, time).front();
    Transform transform{.translation = light.type == LightType::directional ? dvec3(0) : moved.position};
    if (light.type == LightType::point) return transform;
    const dvec3 forward = glm::normalize(moved.direction);
    constexpr double nearly_vertical = 0.999;
    transform.rotation =
        glm::quatLookAtRH(forward, std::abs(forward.y) > nearly_vertical ? dvec3(0, 0, -1) : dvec3(0, 1, 0));
    return transform;
}

/// Adds a light for the node, from its earlier one if it has one, which other nodes may share.
void define_light(SceneDocument& document, int node, const Light& light) {
    const int earlier = JsonValue(document.root["nodes"][node]).extension(lights_extension)["light"].index();
    Json& lights = document.extend(document.root, lights_extension)["lights"];
    Json json = earlier >= 0 ? lights.at(earlier) : Json{{"name", light.name}};
    json.erase("range");
    json.update(punctual_light(light));
    const auto index = static_cast<int>(lights.size());
    lights.push_back(std::move(json));
    document.root["nodes"][node]["extensions"][lights_extension]["light"] = index;
    if (earlier >= 0) document.record_copy(lights_pointer, earlier, index);
}

/// glTF has one pair of planes for all times, so they must suit the whole path. The rest is as at its start.
Json camera_json(const Camera& camera, std::span<const Viewpoint> views) {
    const Viewpoint& view = views.front();
    // Gnomon's automatic near plane needs reversed floating-point depth, which few engines have.
    constexpr double usual_near_plane = 0.1;
    constexpr double near_per_far = 1e-3;
    Json projection{{"znear", std::ranges::min(views, {}, &Viewpoint::near_plane).near_plane},
                    {"zfar", std::ranges::max(views, {}, &Viewpoint::far_plane).far_plane}};
    if (view.orthographic) {
        projection.update({{"xmag", view.half_size.x}, {"ymag", view.half_size.y}});
    } else {
        projection["znear"] = camera.near_plane.value_or(std::min(usual_near_plane, near_per_far * view.far_plane));
        projection["yfov"] = 2 * std::atan(view.half_size.y);
    }
    const char* type = view.orthographic ? "orthographic" : "perspective";
    return {{"name", camera.name}, {"type", type}, {type, projection}};
}

}  // namespace

std::vector<int> add_lights(SceneDocument& document, const SceneDescription& description, const Scene& scene,
                            std::span<const int> first_nodes) {
    struct InFile {
        int node;
        const Light* light;       // As the file has it.
        double hidden_intensity;  // What it would have if its node were shown, or 0 if that is so.
    };
    std::multimap<std::array<double, 7>, InFile> unclaimed;
    for (size_t model = 0; model < first_nodes.size(); ++model) {
        const ModelInstance& instance = *scene.model_instances[model];
        if (!is_gltf_file(instance.placement.file)) continue;
        const std::vector<Light> placed = lights_of(instance);
        for (size_t index = 0; index < placed.size(); ++index) {
            const auto& [light, node] = instance.model->lights[index];
            const double hidden = placed[index].intensity == 0 ? scaled_light(light, instance.placement).intensity : 0;
            unclaimed.emplace(identity_of(placed[index]),
                              InFile{first_nodes[model] + instance.model->nodes[node].file_index, &light, hidden});
        }
    }
    std::vector<int> nodes;
    for (Light light : description.lights) {
        const auto found = unclaimed.lower_bound(identity_of(light));
        const bool is_in_file = found != unclaimed.end() && found->first == identity_of(light);
        if (!is_in_file &&
            std::ranges::any_of(light.path, [](const PathKey& key) { return key.color || key.intensity; })) {
            const Light baked = lights_at({light}, description.capture.time).front();
            light.color = baked.color;
            light.intensity = baked.intensity;
            document.not_kept["keys of colour and intensity"].insert(light.name);
        }
        if (is_in_file) {
            nodes.push_back(found->second.node);
            Light shown = light;  // Its node keeps it dark, until an animation switches that on.
            if (shown.intensity == 0) shown.intensity = found->second.hidden_intensity;
            if (punctual_light(shown) != punctual_light(*found->second.light))
                define_light(document, nodes.back(), shown);
            unclaimed.erase(found);
        } else {
            nodes.push_back(document.add_root(light.name, period_of(light.path),
                                              [&](double time) { return light_transform(light, time); }));
            define_light(document, nodes.back(), light);
        }
        document.extend(document.root["nodes"][nodes.back()], baked_light_extension)["light"] = light_extension(light);
    }
    for (const auto& [identity, left] : unclaimed) {
        erase_extension(document.root["nodes"][left.node], lights_extension);
        document.not_kept["lights that the scene file leaves out or moves"].insert(left.light->name);
    }
    return nodes;
}

std::vector<int> add_cameras(SceneDocument& document, const SceneDescription& description, const Scene& scene,
                             std::span<const int> first_nodes) {
    const auto identity = [](const Camera& camera) {
        const auto& [position, target, up] = std::tie(camera.position, camera.target, camera.up);
        return std::array{position.x,
                          position.y,
                          position.z,
                          target.x,
                          target.y,
                          target.z,
                          up.x,
                          up.y,
                          up.z,
                          camera.fov,
                          camera.ortho_height.value_or(0)};
    };
    std::map<decltype(identity(Camera())), int> in_files;
    for (size_t model = 0; model < first_nodes.size(); ++model) {
        const ModelInstance& instance = *scene.model_instances[model];
        if (!is_gltf_file(instance.placement.file)) continue;
        const std::vector<Camera> placed = cameras_of(instance, scene.origin, scene.bounds.diagonal());
        for (size_t index = 0; index < placed.size(); ++index) {
            const Node& node = instance.model->nodes[instance.model->cameras[index].node];
            in_files.emplace(identity(placed[index]), first_nodes[model] + node.file_index);
        }
    }
    std::vector<int> nodes;
    for (const Camera& camera : description.cameras) {
        if (const auto found = in_files.find(identity(camera)); found != in_files.end()) {
            nodes.push_back(found->second);
            continue;
        }
        std::vector<Viewpoint> views;
        nodes.push_back(document.add_root(camera.name, period_of(camera.path), [&](double time) {
            const Viewpoint& view =
                views.emplace_back(viewpoint_of(camera_at(camera, time), scene, description.capture.size));
            return Transform{view.eye + scene.origin, glm::quat_cast(dmat3(view.right, view.up, -view.forward))};
        }));
        if (std::ranges::any_of(views, [&](const Viewpoint& view) { return view.half_size != views[0].half_size; }))
            document.not_kept["keys of a camera's field of view"].insert(camera.name);
        const int index = document.add("cameras", camera_json(camera, views));
        document.root["nodes"][nodes.back()]["camera"] = index;
    }
    return nodes;
}

}  // namespace gnomon::engine
