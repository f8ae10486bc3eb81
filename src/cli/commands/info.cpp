#include <algorithm>
#include <set>

#include "cli/commands/commands.h"
#include "cli/commands/json.h"
#include "cli/commands/lamp_masks.h"
#include "cli/commands/session.h"
#include "core/format.h"
#include "scene/model/model.h"
#include "scene/model/model_instance.h"
#include "scene/model/parts.h"
#include "settings/settings_table.h"
#include "workflow/bake_input.h"

namespace gnomon {
namespace {

constexpr size_t names_shown = 12;

std::string word_of(Light light, std::string_view key) {
    const std::vector<Setting> settings = settings_of(light);
    const auto& choice = std::get<Choice>(std::ranges::find(settings, key, &Setting::key)->field);
    return std::string(choice.names[choice.get()]);
}

Json json_of(const Material& material) {
    constexpr std::array alpha_modes{"opaque", "mask", "blend"};
    return {{"name", material.name},
            {"alpha", alpha_modes.at(static_cast<size_t>(material.alpha_mode))},
            {"textured", material.base_color_texture.image != nullptr}};
}

Json json_of(const Light& light) {
    return {{"name", light.name},
            {"type", word_of(light, "type")},
            {"bake", word_of(light, "bake")},
            {"intensity", light.intensity},
            {"shadow_maps", light.cast_shadows && light.bake != LightBake::all}};
}

/// "3: a, b, c", cut short where there are many.
std::string listing(const Json& elements) {
    std::vector<std::string> names;
    for (const Json& element : elements) {
        std::string name = element.is_string() ? element : element.at("name");
        if (element.contains("type")) name += fmt::format(" ({})", element.at("type").get<std::string>());
        if (!name.empty() && names.size() < names_shown) names.push_back(name);
    }
    if (names.empty()) return std::to_string(elements.size());
    return fmt::format("{}: {}{}", elements.size(), fmt::join(names, ", "),
                       names.size() < elements.size() ? ", ..." : "");
}

std::string point_text(const dvec3& point) {
    return fmt::format("[{:.6g}, {:.6g}, {:.6g}]", point.x, point.y, point.z);
}

}  // namespace

Exit run_info(const Options& options) {
    const OpenScene open = without_grounds(open_scene_of(options));
    const Scene& scene = *open.scene;
    // To the digits that the floats of scene space hold, so that 0 is not shown as 1e-08.
    const double steps = std::pow(10, 6 - std::floor(std::log10(std::max(scene.bounds.diagonal(), 1e-30F))));
    const dvec3 low = glm::round((scene.origin + dvec3(scene.bounds.min)) * steps) / steps + 0.0;
    const dvec3 high = glm::round((scene.origin + dvec3(scene.bounds.max)) * steps) / steps + 0.0;
    const size_t dynamic = scene.dynamic_triangle_count;

    Json materials = Json::array(), lights = Json::array(), cameras = Json::array();
    for (const Material& material : scene.materials) materials.push_back(json_of(material));
    for (const Light& light : open.description.lights) lights.push_back(json_of(light));
    for (const Camera& camera : open.description.cameras) {
        cameras.push_back(
            {{"name", camera.name}, {"position", json_of(camera.position)}, {"target", json_of(camera.target)}});
    }

    std::set<std::string> outlines;
    for (const auto* instances : {&scene.static_instances, &scene.dynamic_instances}) {
        for (const MeshInstance& instance : *instances) {
            if (!scene.meshes[instance.mesh].primitive->mesh.casts_shadows) outlines.insert(instance.name);
        }
    }

    std::set<const Model*> models;
    std::set<std::string> parts, animations;
    for (const auto& instance : scene.model_instances) {
        const Model& model = *original_of(instance->model);
        if (!models.insert(&model).second) continue;
        parts.merge(part_names(model));
        for (const Animation& animation : model.animations) animations.insert(animation.name);
    }

    Json hints = Json::array();
    for (const Hint& hint : open.hints) hints.push_back({{"text", hint.text}, {"set", hint.assignment}});

    const CaptureSettings& capture = open.description.capture;
    const std::string chosen = camera_named(open, options.camera).name;
    const std::string_view view = view_names()[static_cast<size_t>(capture.view)];

    Json json{
        {"triangles", scene.triangle_count},
        {"dynamic_triangles", dynamic},
        {"bounds", {json_of(low), json_of(high)}},
        {"period", scene.period},
        {"sky_domes", scene.sky_dome ? scene.sky_dome->names : std::vector<std::string>()},
        {"outlines", outlines},
        {"parts", parts},
        {"animations", animations},
        {"materials", materials},
        {"lights", lights},
        {"cameras", cameras},
        {"capture", {{"camera", chosen}, {"size", json_of(capture.size)}, {"time", capture.time}, {"view", view}}},
        {"warnings", open.warnings},
        {"hints", hints}};
    std::string text = fmt::format("triangles  {}, of which {} dynamic\n", scene.triangle_count, dynamic);
    text += fmt::format("bounds     {} to {} m\n", point_text(low), point_text(high));
    if (scene.period > 0) text += fmt::format("animation  {:.6g} s\n", scene.period);
    if (!animations.empty()) text += fmt::format("animations {}\n", listing(animations));
    text += fmt::format("parts      {}\n", listing(parts));
    if (scene.sky_dome)
        text += fmt::format("sky dome   {}, drawn as the background\n", fmt::join(scene.sky_dome->names, ", "));
    if (!outlines.empty()) text += fmt::format("outlines   {}, which cast no shadows\n", outlines.size());
    text += fmt::format("materials  {}\nlights     {}\ncameras    {}\n", listing(materials), listing(lights),
                        listing(cameras));
    text += fmt::format("capture    {} from {}, {}x{}, at {:g} s\nwarnings   {}\n", view, chosen, capture.size.x,
                        capture.size.y, capture.time, open.warnings.size());
    report_lamp_masks(bake_input_of(open), json, text);
    print_result(options, json, text);
    return Exit::done;
}

}  // namespace gnomon
