// Direct light from lights that are too many to trace one by one, estimated with shadow rays to a few of them.
#pragma once

#include "bake/layers.h"
#include "bake/light/light_tree.h"

namespace gnomon::bake {

struct LightSample {
    Ray ray;             // Its direction has unit length.
    vec3 arriving{0};    // The irradiance on a surface that faces the ray, over the sample's probability.
    float indirect = 1;  // The factor on its bounces.
};

/// Lights that can be sampled through a LightTree. The tree refers to its owner, which therefore cannot be copied.
class LightSet {
public:
    LightSet() = default;
    LightSet(const LightSet&) = delete;
    LightSet& operator=(const LightSet&) = delete;
    virtual ~LightSet() = default;

    /// A sample of the cut's rest, for a point of the receiver. `choice` picks the light, and `square` a point on it.
    virtual LightSample sample(const LightCut& cut, const Receiver& receiver, const SurfacePoint& point, double choice,
                               const vec2& square) const = 0;
};

/// A texel's irradiance / pi from some of the lights.
struct TexelLight {
    vec3 light{0};
    vec3 to_bounce{0};   // The same with each light's `indirect` factor.
    vec3 lean{0};        // See lean_of().
    float variance = 0;  // Of the luminance of `light`.
};

/// Reuse one object for many texels, to save allocations.
class LightSampler {
public:
    explicit LightSampler(const RayScene& scene) : scene_(scene) {}

    /// Estimates the light of the cut's rest.
    TexelLight estimate(const LightSet& lights, const LightCut& cut, const Receiver& receiver, TexelPoints& points,
                        uint32_t samples);

private:
    struct Unshadowed {
        vec3 light;
        float indirect;
        bool is_odd;
    };

    const RayScene& scene_;
    std::vector<Ray> rays_;
    std::vector<Unshadowed> unshadowed_;
    std::vector<float> shares_;
};

/// A black layer with the format of `light_layer`, for add_to_layer().
TracedLayer black_layer(size_t texels, bool with_leans);
void add_to_layer(TracedLayer& layer, size_t texel, const TexelLight& light);

/// Samples alone overstate the noise of a stratified estimate. This lowers each variance to what the texel's difference
/// from its neighbours shows, which in turn overstates it only at the edges of shadows.
void limit_variances(const TexelGrid& grid, TracedLayer& layer);

}  // namespace gnomon::bake
