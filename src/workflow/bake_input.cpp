#include "workflow/bake_input.h"

#include "scene/motion.h"

namespace gnomon {

BakeInput bake_input_of(const OpenScene& open, std::optional<double> time) {
    const SceneDescription& description = open.description;
    const SkyDome* dome = open.scene->sky_dome.get();
    const Sky sky =
        dome != nullptr && dome->glows && open.sky.scale == vec3(0) ? Sky{vec3(1), dome->picture} : open.sky;
    return {open.scene, lights_at(description.lights, time.value_or(description.capture.time)), sky, description.bake};
}

}  // namespace gnomon
