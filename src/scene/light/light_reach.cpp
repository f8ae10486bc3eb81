#include "scene/light/light_reach.h"

#include <algorithm>

#include "scene/motion/motion.h"

namespace gnomon {
namespace {

/// A cone with a round end, widened on all sides by `margin`.
struct Reach {
    dvec3 apex{0};
    dvec3 axis{0};
    double angle = 0;  // Radians from the axis.
    double range = 0;
    double margin = 0;
};

double angle_between(const dvec3& first, const dvec3& second) {
    return std::atan2(glm::length(glm::cross(first, second)), glm::dot(first, second));
}

/// The cone is tested against the box's bounding sphere, so a box that may touch it is halved until that is tight.
bool touches(const Reach& reach, const dvec3& low, const dvec3& high, int splits_left) {
    if (glm::distance(glm::clamp(reach.apex, low, high), reach.apex) > reach.range + reach.margin) return false;
    const dvec3 size = high - low, offset = (low + high) / 2.0 - reach.apex;
    const double radius = glm::length(size) / 2 + reach.margin, distance = glm::length(offset);
    const double outside = angle_between(reach.axis, offset) - reach.angle;
    if (distance > radius && outside > std::asin(radius / distance)) return false;
    if (splits_left == 0 || (outside <= 0 && distance <= reach.range)) return true;
    const int longest = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
    dvec3 first_high = high, second_low = low;
    first_high[longest] = second_low[longest] = (low[longest] + high[longest]) / 2;
    return touches(reach, low, first_high, splits_left - 1) || touches(reach, second_low, high, splits_left - 1);
}

}  // namespace

bool reaches_any(const Light& light, std::span<const Bounds> boxes, const dvec3& origin) {
    constexpr int max_steps = 120, max_splits = 15;
    if (boxes.empty()) return false;
    std::vector<double> times = loop_sample_times(period_of(light.path), max_steps);
    for (const PathKey& key : light.path) times.push_back(key.time);
    std::ranges::sort(times);
    const std::vector lights{light};
    Light before = lights_at(lights, times.front()).front();
    for (const double time : times) {
        // Each sample's reach grows by the step that led to it, so that nothing slips through between two.
        const Light now = lights_at(lights, time).front();
        const double angle = light.type == LightType::spot ? glm::radians(light.angle) : std::numbers::pi;
        const Reach reach{.apex = now.position - origin,
                          .axis = now.direction,
                          .angle = angle + angle_between(now.direction, before.direction),
                          .range = light.range > 0 ? light.range : double{infinity},
                          .margin = light.size + glm::distance(now.position, before.position)};
        const auto is_touched = [&](const Bounds& box) {
            return !box.empty() && touches(reach, box.min, box.max, max_splits);
        };
        if (std::ranges::any_of(boxes, is_touched)) return true;
        before = now;
    }
    return false;
}

}  // namespace gnomon
