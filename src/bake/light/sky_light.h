#pragma once

#include <vector>

#include "scene/sky.h"

namespace gnomon::bake {

/// The sky in two parts that add up to it: an even glow, which rays find by chance, and the highlights above that,
/// such as a photographed sun, which they would nearly always miss and so are aimed at.
class SkyLight {
public:
    struct Highlight {
        vec3 direction;
        vec3 irradiance;  // On a facing surface, if all highlights lay in this direction.
    };

    explicit SkyLight(Sky sky);

    vec3 glow(const vec3& direction) const;
    const vec3& mean_radiance() const { return mean_; }

    /// Equally likely, and in the image's order. Empty for an even sky.
    const std::vector<Highlight>& highlights() const { return highlights_; }

private:
    void find_highlights(double total_luminance);

    Sky sky_;
    vec3 mean_;
    float ceiling_ = infinity;  // Of the glow, in the image's luminance.
    std::vector<Highlight> highlights_;
};

}  // namespace gnomon::bake
