#include "render/frame.h"

#include <algorithm>
#include <array>

#include "scene/light/lights.h"
#include "scene/motion/motion.h"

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
            .light = capture.light,
            .shadow = description.shadow,
            .shadowmask = description.shadowmask,
            .render = description.render,
            .fog = description.fog};
}

const Light* shown_light(const Frame& frame) {
    return shows_fog(frame.view) ? find_sun(frame.lights) : find_shown_light(frame.lights, frame.light);
}

bool shows_lamp(const Frame& frame) {
    constexpr std::array of_all_lights{View::shaded, View::lightmap, View::texels, View::lights};
    return std::ranges::count(of_all_lights, frame.view) == 0 && shown_light(frame) != find_sun(frame.lights);
}

void use_bake(Frame& frame, std::shared_ptr<const BakedLighting> baked) {
    const Light* sun = find_sun(frame.lights);
    frame.mask_is_stale = sun != nullptr && baked && baked->mask_direction &&
                          glm::distance(*baked->mask_direction, glm::normalize(sun->direction)) > 1e-6;
    frame.baked = std::move(baked);
}

}  // namespace gnomon
