#include "workflow/bake_input.h"

#include "scene/light/lights.h"
#include "scene/motion/motion.h"

namespace gnomon {

BakeInput bake_input_of(const OpenScene& open, std::optional<double> time) {
    const SceneDescription& description = open.description;
    const SkyDome* dome = open.scene->sky_dome.get();
    const Sky sky =
        dome != nullptr && dome->glows && open.sky.scale == vec3(0) ? Sky{vec3(1), dome->picture} : open.sky;
    // The sun's bounces are scaled to its colour and intensity after the bake, so those always follow the picture.
    std::vector<Light> lights = lights_at(description.lights, time.value_or(description.capture.time));
    if (const Light* sun = masked_sun(description.lights)) {
        const Light now = lights_at({*sun}, description.capture.time).front();
        Light& baked = lights[sun - description.lights.data()];
        baked.color = now.color;
        baked.intensity = now.intensity;
    }
    return {open.scene, std::move(lights), sky, description.bake};
}

}  // namespace gnomon
