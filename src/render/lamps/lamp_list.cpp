#include "render/lamps/lamp_list.h"

#include <algorithm>

#include "render/shadows/light_space.h"
#include "scene/lamp_masks.h"
#include "scene/lights.h"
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

void place_directional(Lamp& lamp, const Light& light, const GpuScene& scene) {
    const LightSpace space = light_space_of(light, scene.boxes);
    lamp.pose.light_from_scene = space.light_from_scene;
    glsl::LightUniforms& uniforms = lamp.uniforms;
    uniforms.directional = 1;
    uniforms.radius = static_cast<float>(space.sun_radius);
    uniforms.across = glm::transpose(space.light_from_scene)[0];
    uniforms.nearest_z = space.bounds.min.z;
    uniforms.widest_penumbra = static_cast<float>(space.widest_penumbra);
}

void place_bulb(Lamp& lamp, const Light& light, const Frame& frame, bool is_shown) {
    glsl::LightUniforms& uniforms = lamp.uniforms;
    uniforms.position = light.position - frame.scene->origin;
    uniforms.radius = static_cast<float>(light.size);
    const vec3 intensity = uniforms.intensity;
    const double exposed = std::max({intensity.r, intensity.g, intensity.b}) * std::exp2(frame.render.exposure);
    uniforms.dimness_per_metre = exposed > 0 ? static_cast<float>(std::sqrt(dim_irradiance / exposed)) : 0;
    if (!is_shown) {
        uniforms.range = static_cast<float>(light.range);
        uniforms.cone = cone_scale_and_offset(light);
        if (light.type == LightType::spot) lamp.cone_angle = glm::radians(light.angle);
    }
    uniforms.origin_z =
        std::log(light.range > 0 ? static_cast<float>(light.range) : frame.scene->bounds.diagonal()) - range_z;
    lamp.pose.eye = {uniforms.position, static_cast<float>(bulb_slack * light.size), lamp_near_plane(*frame.scene),
                     uniforms.range > 0 ? uniforms.range : infinity, uniforms.origin_z};
}

}  // namespace

ShadowView LampPose::facing(int face, ShadowView view) const {
    view.lamp = eye;
    view.light_from_scene = light_from_scene;
    if (eye) {
        // As `turn_to_face` in shaders/lamps/lamp_receiver.glsl.
        const dmat3 axes(1);
        const int axis = face / 2;
        view.light_from_scene =
            glm::transpose(dmat3(axes[(axis + 1) % 3], axes[(axis + 2) % 3], face % 2 == 0 ? axes[axis] : -axes[axis]));
    }
    return view;
}

std::vector<Lamp> lamps_of(const Frame& frame, const GpuScene& scene) {
    const Light* sun = find_sun(frame.lights);
    const Light* shown = shows_lamp(frame) ? shown_light(frame) : nullptr;
    const Technique& technique = *frame.shadow.technique;
    const std::vector<int> mask_ids = frame.baked ? lamp_mask_ids(*frame.baked, frame.lights, frame.scene->origin)
                                                  : std::vector(frame.lights.size(), no_mask);

    std::vector<Lamp> lamps;
    for (int index = 0; index < std::ssize(frame.lights); ++index) {
        const Light& light = frame.lights[index];
        // A light that will be baked is drawn live until the bake arrives, but gets no maps unless it is shown.
        const bool is_live = light.bake != LightBake::all || &light == shown;
        const bool shines = light.color * light.intensity != dvec3(0) || &light == shown;
        if (&light == sun || !shines || (!is_live && frame.baked)) continue;
        const bool has_maps = is_live && light.cast_shadows && technique.storage != MapStorage::none;
        Lamp& lamp = lamps.emplace_back(Lamp{index});
        lamp.uniforms = {.direction = glm::normalize(light.direction),
                         .intensity = light.color * light.intensity,
                         .shadow_color = light.shadow_color,
                         .cone = {0, 1},
                         .mask_id = mask_ids[index],
                         .first_space = has_maps ? glsl::cube_faces * index : -1,
                         .follows_mask_mode = light.bake == LightBake::indirect ? 1 : 0};
        lamp.mask_has_gaps = mask_ids[index] == no_mask || mask_has_gaps(*frame.baked, mask_ids[index]);
        if (light.type == LightType::directional) {
            place_directional(lamp, light, scene);
            continue;
        }
        place_bulb(lamp, light, frame, &light == shown);
        if (has_maps && lamp.pose.eye)
            lamp.uniforms.nearest_z = std::log(nearest_distance(scene, *lamp.pose.eye)) - lamp.uniforms.origin_z;
    }
    std::ranges::stable_sort(lamps, std::greater(), &Lamp::is_unbounded);
    return lamps;
}

float lamp_near_plane(const Scene& scene) {
    constexpr int octaves_below_scene_size = 20;  // Floats place nothing more finely.
    return std::ldexp(scene.bounds.diagonal(), -octaves_below_scene_size);
}

}  // namespace gnomon
