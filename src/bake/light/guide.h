// Guides rays towards small, bright spots: a patch of sun in a cellar, the inside of a lampshade, or a hole to the sky.
// Rays that are spread by the cosine find such a spot too seldom, which gives blotches.
#pragma once

#include <functional>

#include "bake/texels/texels.h"

namespace gnomon::bake {

/// A distribution of directions: even within the cones round a few spheres.
class Guide {
public:
    static constexpr size_t most_spheres = 8;

    void add(const vec3& centre, float radius, float weight);
    bool empty() const { return spheres_.empty(); }

    /// `square` is in the unit square.
    vec3 direction(const vec3& from, vec2 square) const;
    /// Per steradian.
    float density(const vec3& from, const vec3& direction) const;

private:
    struct Sphere {
        vec3 centre;
        float radius;
        float weight;
    };

    std::vector<Sphere> spheres_;
    float total_ = 0;
};

/// A point that a ray has found to be far brighter than the rest of what its texel sees.
struct BrightPoint {
    vec3 position{0};
    float radiance = 0;
    float texel_size = 0;  // Metres: how exactly the spot's edge is known there.
};

/// What the first rays have shown. All radiances are luminances.
struct FirstLook {
    std::vector<BrightPoint> bright_points;
    std::vector<float> levels;        // Per group of texels: the mean radiance, without the few brightest rays.
    std::vector<float> mean_squares;  // The same, of the squares of all.
    std::vector<uint8_t> is_hidden;   // Whether it lies within a solid, and needs no guide.
    std::function<float(const Ray&)> radiance_along;
};

/// A ray that brings this many times its group's level has found a bright point.
inline constexpr float bright_ratio = 16;

/// One for each group of texels. It is empty unless a few spots make most of that group's noise.
std::vector<Guide> find_guides(const TexelGrid& grid, const FirstLook& look, const ProgressScope& scope);

/// Where a ray that escapes to the sky passes through a small opening, if it does.
std::optional<vec3> find_opening(const RayScene& rays, const Ray& ray);

}  // namespace gnomon::bake
