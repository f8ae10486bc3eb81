#include "scene/light/resolve_lights.h"

#include <algorithm>

#include "scene/light/light_reach.h"
#include "scene/light/sky_sun.h"

namespace gnomon {
namespace {

// Imported lightmaps and probes are taken to hold the whole sky, and each lamp that does not say otherwise. Making
// those live would count them twice.

std::vector<Bounds> boxes_with_imported_light(const Scene& scene) {
    std::vector<Bounds> boxes;
    for (const MeshInstance& instance : scene.static_instances) {
        if (!scene.models[instance.model].lightmap.empty()) boxes.push_back(instance.bounds);
    }
    return boxes;
}

void resolve_bakes(SceneDescription& description, const Scene& scene) {
    const bool may_be_live = scene.has_dynamic_instances() && description.bake.probes.empty();
    const std::vector<Bounds> imported = may_be_live ? boxes_with_imported_light(scene) : std::vector<Bounds>();
    for (Light& light : description.lights) {
        if (light.bake != LightBake::automatic) continue;
        const bool is_live = light.type == LightType::directional ||
                             (may_be_live && reaches_any(light, scene.motion_boxes, scene.origin) &&
                              !reaches_any(light, imported, scene.origin));
        light.bake = is_live ? LightBake::indirect : LightBake::all;
        light.bake_was_automatic.is_set = true;
    }
}

}  // namespace

bool takes_sun_from_sky(const SceneDescription& description, const Scene& scene, const Sky& sky) {
    return sky.sun && description.sky.sun && description.sky.intensity > 0 &&
           std::ranges::count(description.lights, LightType::directional, &Light::type) == 0 &&
           description.bake.probes.empty() && boxes_with_imported_light(scene).empty();
}

void resolve_lights(SceneDescription& description, const Scene& scene, Sky& sky) {
    resolve_bakes(description, scene);
    if (sky.sun) sky.image = sky.sun->whole;
    if (!takes_sun_from_sky(description, scene, sky)) return;
    Light sun = light_of(*sky.sun, description.sky);
    sun.name = "sun";
    for (int number = 2; std::ranges::count(description.lights, sun.name, &Light::name) > 0; ++number)
        sun.name = "sun" + std::to_string(number);
    description.lights.push_back(std::move(sun));
    sky.image = sky.sun->rest.get();
}

SceneDescription unresolved(SceneDescription description) {
    std::erase_if(description.lights, [](const Light& light) { return light.is_sky_sun.is_set; });
    for (Light& light : description.lights) {
        if (light.bake_was_automatic.is_set) light.bake = LightBake::automatic;
        light.bake_was_automatic.is_set = false;
    }
    return description;
}

}  // namespace gnomon
