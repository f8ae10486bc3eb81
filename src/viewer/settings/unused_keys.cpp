#include "viewer/settings/unused_keys.h"

#include "scene/light/lights.h"
#include "settings/shadow_layout.h"
#include "settings/techniques.h"

namespace gnomon::viewer {
namespace {

bool has_lamp_maps(const std::vector<Light>& lights) {
    const Light* sun = find_sun(lights);
    return std::ranges::any_of(lights, [&](const Light& light) {
        return &light != sun && light.bake != LightBake::all && light.cast_shadows;
    });
}

/// The shadowmask's mode governs the sun and the lamps that have a mask.
bool has_unmasked_lamp(const std::vector<Light>& lights) {
    const Light* sun = find_sun(lights);
    return std::ranges::any_of(lights,
                               [&](const Light& light) { return &light != sun && light.bake == LightBake::off; });
}

}  // namespace

std::string_view why_unused(const SceneDescription& scene, std::string_view shadow_key) {
    const ShadowSettings& shadow = scene.shadow;
    if (shadow_key == "technique") return {};
    if (shadow.technique->storage == MapStorage::none) return "This technique draws no shadow maps.";
    if (scene.shadowmask.mode == MaskMode::baked_only && !has_unmasked_lamp(scene.lights))
        return "The shadowmask mode \"static\" draws no shadow maps.";
    if (!technique_uses_key(*shadow.technique, shadow_key)) return "This technique does not use it.";
    if (!layout_uses_key(shadow, shadow_key)) return "It is for the other layout.";
    if (shadow.uses_pages()) return {};
    if (is_among(shadow_key, {"detail", "memory_mb"}) && !has_lamp_maps(scene.lights))
        return "It is for pages and lamps, and the scene has neither.";
    if (is_among(shadow_key, {"split", "cascade_blend"}) && shadow.cascades == 1) return "There is only one cascade.";
    return {};
}

std::string_view why_unused(const FogSettings& fog, std::string_view key) {
    if (fog.density == 0 && key != "density") return "There is no fog.";
    return key == "steps" && fog.technique != FogTechnique::march ? "Only marching takes steps." : "";
}

std::string_view why_unused(const ModelPlacement& model, std::string_view key) {
    if (model.ground && is_among(key, {"file", "animation", "lightmap_uv", "lightmap"})) return "A ground has no file.";
    if (!model.dynamic && is_among(key, {"spin", "path"})) return "Only a dynamic model moves.";
    if (model.dynamic && is_among(key, {"texel_scale", "lightmap_uv", "lightmap"}))
        return "A dynamic model is not baked.";
    if (model.lightmap.empty() && is_among(key, {"back_lightmap", "shadowmask", "lightmap_scale"}))
        return "The model has no lightmap of its own.";
    return {};
}

std::string_view why_unused(const Light& light, std::string_view key) {
    if (light.type != LightType::spot && is_among(key, {"angle", "inner_angle"}))
        return "Only a spot light has a cone.";
    if (light.type == LightType::directional && is_among(key, {"position", "range"})) return "A sun is infinitely far.";
    if (light.type == LightType::point && key == "direction") return "A point light shines every way.";
    if (light.bake == LightBake::all && key == "shadow_color") return "It is only for live lights.";
    if (light.bake == LightBake::off && key == "indirect") return "This light is not baked.";
    return {};
}

std::string_view why_unused(const Camera& camera, std::string_view key) {
    return camera.ortho_height && key == "fov" ? "The camera is orthographic." : "";
}

}  // namespace gnomon::viewer
