#include "render/frame.h"

#include "scene/lights.h"
#include "scene/motion.h"
#include "settings/techniques.h"

namespace gnomon {

Frame frame_of(const SceneDescription& description, std::shared_ptr<const Scene> scene, Sky sky, const Camera& camera) {
    const CaptureSettings& capture = description.capture;
    const Viewpoint viewpoint = viewpoint_of(camera_at(camera, capture.time), *scene, capture.size);
    return {.scene = std::move(scene),
            .time = capture.time,
            .sky = std::move(sky),
            .lights = lights_at(description.lights, capture.time),
            .viewpoint = viewpoint,
            .size = capture.size,
            .view = capture.view,
            .shadow = description.shadow,
            .shadowmask = description.shadowmask,
            .render = description.render};
}

bool has_realtime_shadows(const Frame& frame) {
    return find_sun(frame.lights) != nullptr && frame.shadowmask.mode != MaskMode::baked_only &&
           technique_named(frame.shadow.technique).storage != MapStorage::none;
}

void use_bake(Frame& frame, std::shared_ptr<const BakedLighting> baked) {
    const Light* sun = find_sun(frame.lights);
    frame.mask_is_stale = sun != nullptr && baked && baked->mask_direction &&
                          glm::distance(*baked->mask_direction, glm::normalize(sun->direction)) > 1e-6;
    frame.baked = std::move(baked);
}

}  // namespace gnomon
