// Direct light from the sun or a lamp, with its shadows.
#pragma once

#include "bake/layers.h"
#include "bake/texels/texels.h"
#include "trace/sampling.h"

namespace gnomon::bake {

/// A light in scene space, at unit intensity.
class BakeLight {
public:
    BakeLight(const Light& light, const dvec3& scene_origin);

    /// A vector towards the light's centre. Its length is the unshadowed irradiance on a surface that faces the light.
    vec3 arriving_at(const vec3& position) const;
    /// A shadow ray to the point of the light's disc that `square`, in the unit square, selects.
    Ray ray_from(const vec3& position, const vec2& square) const;

private:
    bool distant_;
    SunDisc disc_;
    vec3 position_;
    float radius_;
    float range_;
    vec2 cone_;
};

struct DirectLight {
    float visibility = 0;  // The visible fraction of the light's disc, weighted by N.L.
    float irradiance = 0;  // Shadowed, divided by pi, for unit intensity.
    bool facing = false;   // N.L is large enough for `visibility` to be reliable.
};

inline constexpr uint32_t default_edge_samples = 64;  // Direct light is not denoised.

/// One result per texel. Sampling is adaptive: a few rays find the edges of shadows, and only those get many.
std::vector<DirectLight> trace_direct_light(const TexelGrid& grid, const BakeLight& light, const ProgressScope& scope,
                                            uint32_t edge_samples = default_edge_samples);

/// The light's visibility, as a layer of one channel.
TracedLayer visibility_layer(const LayerFormat& format, const std::vector<DirectLight>& direct);

}  // namespace gnomon::bake
