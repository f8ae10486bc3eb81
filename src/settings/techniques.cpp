#include "settings/techniques.h"

#include <algorithm>
#include <array>

#include "core/error.h"

namespace gnomon {
namespace {

using enum MapStorage;

// Biases: depth, normal, moment, bleed. Each technique's were chosen for the least error on the same scenes.
constexpr std::array registry{
    Technique{"msm", "Four 16-bit moments, Hamburger solver", unorm16x4, {1.5, 0, 6e-5, 0.02}},
    Technique{"msm32", "Four 32-bit moments, Hamburger solver", float32x4, {2, 0, 3e-7, 0.02}},
    Technique{"msm-hausdorff", "Four 16-bit moments, Hausdorff solver", unorm16x4, {1.5, 0, 6e-5, 0.02}},
    Technique{"msm-nonlinear", "Four moments, quantised non-linearly", unorm16x4, {2, 0, 3e-7, 0.02}, false, false},
    Technique{"msm-soft", "Contact-hardening moments", summed_area, {1.1, 0, 2e-5, 0.02}, true, false},
    Technique{"pcf", "Percentage-closer filtering", depth, {1.8, 0.1}},
    Technique{"pcss", "Percentage-closer soft shadows", depth, {1.5, 0.2}, true},
    Technique{"vsm", "Variance shadow maps", float32x2, {0.8, 0.05, 1e-6, 0.2}},
    Technique{"evsm", "Exponential variance shadow maps", float32x4, {1.2, 0.1, 1e-7, 0.1}},
    Technique{"hard", "One depth comparison", depth, {1.8, 0.2}},
    Technique{"off", "No shadow maps: the shadowmask alone", none},
};

}  // namespace

std::span<const Technique> techniques() {
    return registry;
}

const Technique& technique_named(std::string_view name) {
    const auto found = std::ranges::find(registry, name, &Technique::name);
    if (found == registry.end()) fail("shadow.technique: there is no technique \"{}\"", name);
    return *found;
}

Biases biases_of(const ShadowSettings& shadow) {
    const Biases& own = technique_named(shadow.technique).biases;
    return {shadow.depth_bias.value_or(own.depth_bias), shadow.normal_bias.value_or(own.normal_bias),
            shadow.moment_bias.value_or(own.moment_bias), shadow.bleed.value_or(own.bleed)};
}

ShadowSettings with_technique(ShadowSettings shadow, std::string_view name) {
    if (shadow.technique != name) {
        shadow.technique = name;
        shadow.depth_bias = shadow.normal_bias = shadow.moment_bias = shadow.bleed = std::nullopt;
    }
    return shadow;
}

}  // namespace gnomon
