// Direct light from the sun or a lamp, with its shadows.
#pragma once

#include "bake/layers.h"
#include "bake/light/receiver.h"
#include "trace/lamp_walls.h"
#include "trace/sampling.h"

namespace gnomon::bake {

/// A light in scene space, at unit intensity.
class BakeLight {
public:
    BakeLight(const Light& light, const Geometry& geometry);

    /// A vector towards the light's centre. Its length is the unshadowed irradiance on a surface that faces the light.
    vec3 arriving_at(const vec3& position) const;
    /// The distance by whose square the light has weakened; 1 for a directional light.
    float falloff_distance(const vec3& position) const {
        return distant_ ? 1 : std::max(glm::distance(position_, position), radius_);
    }
    /// The most unshadowed irradiance that any part of the receiver gets.
    float most_irradiance(const Receiver& receiver) const;
    /// A shadow ray to the point of the light's disc that `square`, in the unit square, selects.
    Ray ray_from(const vec3& position, const vec2& square) const;

private:
    bool distant_;
    bool casts_shadows_;
    SunDisc disc_;
    vec3 position_;
    float radius_;  // In metres; for a directional light, the sine of its angular radius.
    float range_;
    vec2 cone_;
    LampWalls walls_;
};

struct DirectLight {
    float visibility = 0;  // The visible fraction of the light's disc, weighted by N.L.
    float irradiance = 0;  // Shadowed, divided by pi, for unit intensity.
    bool facing = false;   // N.L is large enough for `visibility` to be reliable.
    bool traced = false;   // Some of the light is above the horizon.
    vec3 tint{1};          // The mean colour that glass gives the light which arrives. It multiplies the first two.
    float variance = 0;    // Of `visibility`. It is 0 where all rays agree.
};

/// By more than rounding, which grows with the number of translucent casters.
inline bool visibilities_differ(float first, float second) {
    constexpr float tolerance = 0.002F;
    return std::abs(first - second) > tolerance;
}

/// By more than the rounding of a mean, or of a byte.
inline bool tints_differ(const vec3& first, const vec3& second) {
    constexpr float tolerance = 0.004F;
    return glm::any(glm::greaterThan(glm::abs(first - second), vec3(tolerance)));
}

inline constexpr uint32_t first_pass_samples = 4;     // For every texel, to find the edges of shadows.
inline constexpr uint32_t default_edge_samples = 64;  // Direct light is not denoised.
/// Selects the middle of a light's disc.
inline constexpr vec2 disc_centre(0.5F, 0.5F);

/// Gathers the shadow rays of several texels or lights, to trace them in packets.
class ShadowRayBatch {
public:
    /// `result` is written by trace(), unless no ray is above the horizon.
    void add(TexelPoints& points, const BakeLight& light, uint32_t samples, DirectLight& result);
    /// Empties the batch.
    void trace(const RayScene& scene);

private:
    struct Entry {
        DirectLight* result;
        size_t first_ray, end_ray;
        uint32_t samples;
    };

    vec3 mean_tint(const RayScene& scene, const Entry& entry) const;

    std::vector<Ray> rays_;
    std::vector<vec2> weights_;  // Per ray: its cosine, and its irradiance / pi.
    std::vector<float> shares_;
    std::vector<Entry> entries_;
};

/// One result per texel. Sampling is adaptive: a few rays find the edges of shadows, and only those get many.
std::vector<DirectLight> trace_direct_light(const TexelGrid& grid, const BakeLight& light, const ProgressScope& scope,
                                            uint32_t edge_samples = default_edge_samples);

/// See penumbra.h.
void smooth_visibility(const TexelGrid& grid, std::vector<DirectLight>& direct);

/// The light's visibility, as a layer of one channel.
TracedLayer visibility_layer(const LayerFormat& format, const std::vector<DirectLight>& direct);

/// Its tint, as `shadowmask_tint_layer`.
TracedLayer tint_layer(int density, const std::vector<DirectLight>& direct);

}  // namespace gnomon::bake
