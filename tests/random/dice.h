#pragma once

#include <initializer_list>
#include <random>

#include "core/math.h"

namespace gnomon::test {

/// Random numbers that are the same with every standard library, whose distributions are not.
class Dice {
public:
    explicit Dice(uint32_t seed) : bits_(seed) {}

    uint32_t seed() { return bits_(); }
    int below(int count) { return static_cast<int>(bits_() % count); }
    float between(float low, float high) { return low + (high - low) * static_cast<float>(bits_() >> 8) * 0x1p-24F; }
    /// Each octave is as likely as any other.
    float scale(float low, float high) { return std::exp(between(std::log(low), std::log(high))); }
    bool chance(float share) { return between(0, 1) < share; }
    vec3 within(const vec3& low, const vec3& high) {
        return {between(low.x, high.x), between(low.y, high.y), between(low.z, high.z)};
    }
    /// A unit vector at any azimuth, and at an elevation between these, in degrees.
    vec3 direction(float lowest, float highest) {
        const float azimuth = between(0, 2 * pi);
        const float elevation = glm::radians(between(lowest, highest));
        return {std::cos(elevation) * std::cos(azimuth), std::sin(elevation), std::cos(elevation) * std::sin(azimuth)};
    }
    template <typename Value>
    Value one_of(std::initializer_list<Value> values) {
        return values.begin()[below(static_cast<int>(values.size()))];
    }

private:
    std::mt19937 bits_;
};

}  // namespace gnomon::test
