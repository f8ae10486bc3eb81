#pragma once

#include "core/math.h"

namespace gnomon::bake {

/// Light in two parts, so that the sun's colour and intensity can change without a rebake.
struct SplitLight {
    vec3 non_sun{0};  // From the sky, lamps and emissive surfaces.
    vec3 sun{0};      // From a white sun of unit intensity.

    SplitLight& operator+=(const SplitLight& other) {
        non_sun += other.non_sun;
        sun += other.sun;
        return *this;
    }
    template <typename Factor>
    SplitLight operator*(const Factor& factor) const {
        return {non_sun * factor, sun * factor};
    }
    vec2 luminances() const { return {luminance(non_sun), luminance(sun)}; }
};

/// A Monte Carlo estimate of a texel's irradiance / pi.
struct Estimate {
    SplitLight mean;
    vec2 variance{0};  // Of the luminances of the mean's two parts.
};

/// The samples of one texel.
class LightSum {
public:
    /// `share` is the part of the sample that counts for this texel.
    void add(const SplitLight& light, int sample, float share = 1) {
        light_ += light * share;
        squares_ += share * light.luminances() * light.luminances();
        if (sample / run_length % 2 == 1) odd_runs_ += share * light.luminances();
    }

    vec2 luminances() const { return light_.luminances(); }
    const vec2& squares() const { return squares_; }

    Estimate estimate(int samples) const {
        const auto count = static_cast<float>(samples);
        const SplitLight mean = light_ * (1 / count);
        const vec2 squared = mean.luminances() * mean.luminances();
        const vec2 if_random = samples > 1 ? glm::max(squares_ / count - squared, 0.0F) / (count - 1) : squared;
        // Stratified samples have less variance than random ones: typically this share, and at best `min_share`.
        constexpr float stratified_share = 0.5F;
        constexpr float min_share = 0.1F;
        if (samples < 2 * run_length) return {mean, stratified_share * if_random};
        // With enough samples, the difference between their two halves measures the true variance.
        const int pairs = samples / (2 * run_length);
        const auto odd = static_cast<float>(pairs * run_length + std::max(samples % (2 * run_length) - run_length, 0));
        const vec2 disagreement = odd_runs_ / odd - mean.luminances();
        return {mean, disagreement * disagreement + min_share * if_random};
    }

private:
    static constexpr int run_length =
        16;  // Samples go to two halves in alternate runs of this many, each well stratified.

    SplitLight light_;
    vec2 squares_{0};   // Of the luminances.
    vec2 odd_runs_{0};  // Summed luminances of half of the samples, for the variance.
};

}  // namespace gnomon::bake
