#pragma once

#include <vector>

#include "bake/light/sampled_light.h"
#include "scene/light/sky.h"

namespace gnomon::bake {

/// The sky, split in two for importance sampling. The *diffuse* part is the sky clamped to a ceiling, and hemisphere
/// rays sample it. The *highlights* are the rest, such as a photographed sun. Those rays would nearly always miss them,
/// so they get shadow rays of their own.
class SkyLight final : public LightSet {
public:
    struct Highlight {
        vec3 direction;
        vec3 irradiance;  // Of all highlights together, so that one sample estimates the whole.
    };

    explicit SkyLight(Sky sky);

    vec3 diffuse_radiance(const vec3& direction) const;
    const vec3& mean_radiance() const { return mean_; }

    /// Drawn in proportion to their power, and sorted so that neighbours lie close together. Empty if the sky has none.
    const std::vector<Highlight>& highlights() const { return highlights_; }

    /// Of the highlights. The cut is not used.
    LightSample sample(const LightCut& cut, const Receiver& receiver, const SurfacePoint& point, double choice,
                       const vec2& square) const override;

private:
    void find_highlights(double total_luminance);

    Sky sky_;
    vec3 mean_;
    float ceiling_ = infinity;  // Of the diffuse part's luminance, before `Sky::scale`.
    std::vector<Highlight> highlights_;
};

}  // namespace gnomon::bake
