#include "workflow/bake_input.h"

#include "scene/motion.h"

namespace gnomon {

BakeInput bake_input_of(const OpenScene& open, std::optional<double> time) {
    const SceneDescription& description = open.description;
    return {open.scene, lights_at(description.lights, time.value_or(description.capture.time)), open.sky,
            description.bake};
}

}  // namespace gnomon
