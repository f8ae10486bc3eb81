#include "render/lights/live_lights.h"

#include <algorithm>

#include "render/lights/nearby_walls.h"
#include "scene/baked/lamp_masks.h"
#include "scene/light/lights.h"
#include "settings/techniques.h"

namespace gnomon {
namespace {

// Where a lamp's exposed irradiance is less than this, it adds under a tenth of white to a mid-grey surface on screen,
// and its texels may be wider than pixels.
constexpr double dim_irradiance = 0.05;

// A shade that is modelled exactly on the lamp's sphere still counts as inside it.
constexpr double bulb_slack = 1.001;

// A page on the coarsest level is 3.1 deep. With z = 0 this far before a lamp's range, one such page holds all from
// there down to a twentieth of it.
constexpr float range_z = 1.45F;

/// A little less than the distance to any surface, since a point that is looked up may be lifted off its own.
float nearest_distance(const GpuScene& scene, const LampEye& eye) {
    constexpr float for_lift = 0.8F;
    float nearest = std::numeric_limits<float>::max();
    for (const GpuMeshes* meshes : {&scene.statics, &scene.dynamics}) {
        for (const Cluster& cluster : meshes->clusters()) {
            const vec3 closest = glm::clamp(eye.position, cluster.bounds.min, cluster.bounds.max);
            nearest = std::min(nearest, glm::distance(closest, eye.position));
        }
    }
    return std::max(for_lift * nearest, eye.near_plane);
}

void place_directional(LiveLight& live, const LightSpace& space) {
    live.pose.light_from_scene = page_space_from_scene(space.light_from_world);
    glsl::LightUniforms& uniforms = live.uniforms;
    uniforms.directional = 1;
    uniforms.radius = static_cast<float>(space.sun_radius);
    uniforms.across = glm::transpose(live.pose.light_from_scene)[0];
    uniforms.nearest_z = space.bounds.min.z;
    uniforms.widest_penumbra = static_cast<float>(space.widest_penumbra);
}

void place_bulb(LiveLight& lamp, const Light& light, const Frame& frame) {
    glsl::LightUniforms& uniforms = lamp.uniforms;
    uniforms.position = light.position - frame.scene->origin;
    uniforms.radius = static_cast<float>(light.size);
    const vec3 intensity = uniforms.intensity;
    const double exposed = std::max({intensity.r, intensity.g, intensity.b}) * std::exp2(frame.render.exposure);
    uniforms.dimness_per_metre = exposed > 0 ? static_cast<float>(std::sqrt(dim_irradiance / exposed)) : 0;
    uniforms.range = static_cast<float>(light.range);
    uniforms.cone = cone_scale_and_offset(light);
    uniforms.origin_z = std::log(light.range > 0 ? uniforms.range : frame.scene->bounds.diagonal()) - range_z;
    lamp.pose.eye = {uniforms.position, static_cast<float>(bulb_slack * light.size), lamp_near_plane(*frame.scene),
                     uniforms.range > 0 ? uniforms.range : infinity, uniforms.origin_z};
}

/// Where many lamps overlap, each gives little of the light. Together they get about the texels of a few.
void set_crowding(std::vector<LiveLight>& lamps) {
    constexpr float few_lamps = 4;
    std::vector<glsl::LightUniforms*> bulbs;
    for (LiveLight& lamp : lamps) {
        if (lamp.pose.eye && lamp.uniforms.dimness_per_metre > 0) bulbs.push_back(&lamp.uniforms);
    }
    const auto x_of = [](const glsl::LightUniforms* bulb) { return bulb->position.x; };
    std::ranges::sort(bulbs, {}, x_of);
    for (glsl::LightUniforms* bulb : bulbs) {
        const float reach = bulb->range > 0 ? bulb->range : 1 / bulb->dimness_per_metre;
        float crowd = 0;
        auto other = std::ranges::lower_bound(bulbs, bulb->position.x - reach, {}, x_of);
        for (; other != bulbs.end() && x_of(*other) <= bulb->position.x + reach; ++other) {
            const float nearness = std::max(1 - glm::distance((*other)->position, bulb->position) / reach, 0.0F);
            const float brightness = std::min(bulb->dimness_per_metre / (*other)->dimness_per_metre, 1.0F);
            crowd += nearness * brightness * brightness;
        }
        bulb->crowding = std::sqrt(std::max(crowd / few_lamps, 1.0F));
    }
}

LiveLight live_light(const Frame& frame, int index, bool has_pages) {
    const Light& light = frame.lights[index];
    return {index,
            {.direction = glm::normalize(light.direction),
             .intensity = light.color * light.intensity,
             .shadow_color = light.shadow_color,
             .cone = {0, 1},
             .mask_id = no_mask,
             .first_space = has_pages ? glsl::cube_faces * index : -1,
             .follows_mask_mode = light.bake == LightBake::indirect ? 1 : 0,
             .crowding = 1}};
}

std::vector<LiveLight> live_lamps(const Frame& frame, const GpuScene& scene) {
    const Light* sun = find_sun(frame.lights);
    const Light* shown = shows_lamp(frame) ? shown_light(frame) : nullptr;
    const std::vector<int> mask_ids = frame.baked ? lamp_mask_ids(*frame.baked, frame.lights, frame.scene->origin)
                                                  : std::vector(frame.lights.size(), no_mask);
    std::vector<LiveLight> lamps;
    for (int index = 0; index < std::ssize(frame.lights); ++index) {
        const Light& light = frame.lights[index];
        // A light that will be baked is drawn live until the bake arrives, but gets no maps unless it is shown.
        const bool is_live = light.bake != LightBake::all || &light == shown;
        const bool shines = light.color * light.intensity != dvec3(0) || &light == shown;
        if (&light == sun || !shines || (!is_live && frame.baked)) continue;
        const bool has_pages = is_live && light.cast_shadows && frame.shadow.technique->storage != MapStorage::none;
        LiveLight& lamp = lamps.emplace_back(live_light(frame, index, has_pages));
        lamp.uniforms.mask_id = mask_ids[index];
        if (light.type == LightType::directional) {
            place_directional(lamp, light_space_of(light, scene.boxes));
        } else {
            place_bulb(lamp, light, frame);
        }
    }
    set_crowding(lamps);
    if (shown == nullptr) return lamps;
    std::erase_if(lamps, [&](const LiveLight& lamp) { return &frame.lights[lamp.index] != shown; });
    lamps.front().uniforms.range = 0;
    lamps.front().uniforms.cone = {0, 1};
    if (std::optional<LampEye>& eye = lamps.front().pose.eye) eye->range = infinity;
    return lamps;
}

}  // namespace

LiveLights live_lights(const Frame& frame, const ShadowPlan& plan, const GpuScene& scene) {
    LiveLights lights;
    if (const Light* sun = find_sun(frame.lights)) {
        lights.sun = live_light(frame, static_cast<int>(sun - frame.lights.data()), plan.sun_has_pages());
        place_directional(lights.sun, plan.light);
        lights.sun.pose.sun_radius = plan.light.sun_radius;
    }
    if (frame.view == View::shaded || frame.view == View::lights || shows_lamp(frame))
        lights.lamps = live_lamps(frame, scene);
    const Light* shown = shown_light(frame);
    for (LiveLight& lamp : lights.lamps) {
        if (&frame.lights[lamp.index] == shown) lights.shown_lamp = static_cast<int>(&lamp - lights.lamps.data());
        lights.lamps_have_pages |= lamp.has_pages();
        lights.lamps_have_masks |= lamp.uniforms.mask_id >= 0;
        lights.has_directional_lamps |= !lamp.pose.eye;
        if (!lamp.has_pages() || !lamp.pose.eye || !frame.shadow.technique->soft) continue;
        lamp.uniforms.nearest_z = std::log(nearest_distance(scene, *lamp.pose.eye)) - lamp.uniforms.origin_z;
        find_nearby_walls(scene.statics, *lamp.pose.eye, lamp.uniforms);
    }
    return lights;
}

float lamp_near_plane(const Scene& scene) {
    constexpr int octaves_below_scene_size = 20;  // Floats place nothing more finely.
    return std::ldexp(scene.bounds.diagonal(), -octaves_below_scene_size);
}

}  // namespace gnomon
