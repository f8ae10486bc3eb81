#include "measure/stability.h"

#include <glm/gtc/quaternion.hpp>

#include "measure/mean.h"
#include "measure/score.h"
#include "render/renderer.h"

namespace gnomon {
namespace {

constexpr int pan_steps = 3;
constexpr double pan_share = 0.001;  // Of the shadow distance, per step.
constexpr double turn_degrees = 0.3;

double fade_start(const ShadowSettings& shadow) {
    return shadow.max_distance * (1 - shadow.fade);
}

Viewpoint panned(Viewpoint view, double shadow_distance) {
    const glm::dquat turn = glm::angleAxis(glm::radians(turn_degrees), view.up);
    view.eye += pan_share * shadow_distance * view.right;
    view.right = turn * view.right;
    view.forward = turn * view.forward;
    return view;
}

/// The picture of the fixed camera, with the cascades and the fade of a moving one.
struct Step {
    Viewpoint camera;
    Image<vec4> picture;
    glsl::LevelRule rule;
};

/// Where real-time shadows serve a point: the index of the one cascade that does, or `mixed`.
constexpr int mixed = -1;
std::optional<int> zone_of(const vec3& point, Step& step, const ShadowSettings& shadow) {
    const dvec3 place = step.camera.project(point);
    if (std::abs(place.x) > 1 || std::abs(place.y) > 1 || place.z <= 0 || place.z > shadow.max_distance) return {};
    if (place.z > fade_start(shadow)) return mixed;
    const auto choice = step.rule.choose_level(point);
    return choice.next_share > 0 ? mixed : choice.level;
}

}  // namespace

std::optional<double> hand_over_gap(const Image<vec4>& realtime, const Image<vec4>& mask, const Truth& truth,
                                    const ShadowSettings& shadow) {
    Mean gap;
    for (size_t index = 0; index < truth.judged.pixels.size(); ++index) {
        const std::optional<SeenPoint>& point = truth.surfaces.pixels[index];
        if (truth.judged.pixels[index] == 0 || !point) continue;
        if (point->depth < fade_start(shadow) || point->depth > shadow.max_distance) continue;
        gap.add(grey_of(glm::abs(realtime.pixels[index] - mask.pixels[index])));
    }
    return gap.value();
}

// Only the camera that the cascades follow moves. So each pixel stays one point of the world, and no resampling of
// pictures is mistaken for shimmer.
Shimmer shimmer_of(Renderer& renderer, Frame frame, const Truth& truth) {
    frame.view = View::visibility;
    const auto draw = [&](const Viewpoint& camera) {
        frame.cascade_viewpoint = camera;
        renderer.draw(frame);
        return Step{camera, renderer.read_picture(), renderer.level_rule()};
    };
    Mean overall, in_cascade;
    Step before = draw(frame.viewpoint);
    for (int step = 0; step < pan_steps; ++step) {
        Step after = draw(panned(before.camera, frame.shadow.max_distance));
        for (size_t index = 0; index < truth.judged.pixels.size(); ++index) {
            const std::optional<SeenPoint>& point = truth.surfaces.pixels[index];
            if (truth.judged.pixels[index] == 0 || !point) continue;
            const std::optional<int> first = zone_of(point->position, before, frame.shadow);
            const std::optional<int> second = zone_of(point->position, after, frame.shadow);
            if (!first || !second) continue;
            const float change = grey_of(glm::abs(after.picture.pixels[index] - before.picture.pixels[index]));
            overall.add(change);
            if (first == second && first != mixed) in_cascade.add(change);
        }
        before = std::move(after);
    }
    return {overall.value(), in_cascade.value()};
}

}  // namespace gnomon
