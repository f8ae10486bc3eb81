// Sky and bounced light. A sample is one ray, which reads the light already known where it lands.
#pragma once

#include "bake/light/sky_light.h"
#include "bake/texels/texels.h"

namespace gnomon::bake {

/// What the sun brings, for a white sun of unit intensity, is kept apart from all other light.
struct SplitLight {
    vec3 steady{0};
    vec3 sun{0};

    SplitLight& operator+=(const SplitLight& other) {
        steady += other.steady;
        sun += other.sun;
        return *this;
    }
    template <typename Factor>
    SplitLight operator*(const Factor& factor) const {
        return {steady * factor, sun * factor};
    }
    vec2 luminances() const { return {luminance(steady), luminance(sun)}; }
};

/// A texel's irradiance / pi, as far as its samples tell.
struct Estimate {
    SplitLight mean;
    vec2 variance{0};  // Of the mean's two luminances.
};

class BounceTracer {
public:
    /// Traces each texel's first few samples, and passes the light along those same rays once for each bounce.
    /// `direct` is the irradiance / pi that the lights give each texel to bounce.
    BounceTracer(const Surfaces& surfaces, const SkyLight& sky, const BakeSettings& settings,
                 const std::vector<SplitLight>& direct, const Stage& stage);

    int samples() const { return samples_; }
    void add_samples(int count, const Stage& stage);
    std::vector<Estimate> estimates() const;

    /// The radiance that comes back along a ray, but for the sky's highlights.
    SplitLight radiance_along(const Ray& ray, const Hit& hit) const;

private:
    struct Sum {
        SplitLight light;
        vec2 squares{0};   // Of the luminances.
        vec2 odd_runs{0};  // The luminances of every second run of samples: a second opinion, which tells the noise.

        Estimate estimate(int samples) const;
        void add(const SplitLight& sample) {
            light += sample;
            squares += sample.luminances() * sample.luminances();
        }
    };
    struct Find {
        const Ray& ray;
        const Hit& hit;
        int32_t landing;  // A texel's index, or -1.
    };
    struct FirstRays;

    SplitLight radiance_of(const Find& find) const;

    /// Calls `take(texel, sample, find, highlight)` for samples `first` up to `first + count` of all texels.
    template <typename Take>
    void trace(int first, int count, const Stage& stage, const Take& take) const;
    FirstRays trace_first_rays(const Stage& stage);
    void pass_light_on(const FirstRays& rays, const std::vector<SplitLight>& direct, const Stage& stage);

    const Surfaces& surfaces_;
    const SkyLight& sky_;
    RayScene rays_;
    int bounces_;
    int planned_samples_;
    int samples_;
    std::vector<SplitLight> reflected_;  // Per texel: the radiance that leaves it, emission aside.
    std::vector<Sum> sums_;
};

}  // namespace gnomon::bake
