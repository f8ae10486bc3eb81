#include "workflow/bake_input.h"

#include "scene/motion.h"

namespace gnomon {

BakeInput bake_input_of(const OpenScene& open) {
    const SceneDescription& description = open.description;
    return {open.scene, lights_at(description.lights, description.capture.time), open.sky, description.bake};
}

}  // namespace gnomon
