// Sky and bounced light, by final gathering: a sample is one ray, which reads the radiance stored in the texel that it
// hits.
#pragma once

#include "bake/layers.h"
#include "bake/light/emitters.h"
#include "bake/light/guide.h"
#include "bake/light/light_sum.h"
#include "bake/light/sky_light.h"
#include "bake/light/stored_rays.h"
#include "bake/texels/texels.h"

namespace gnomon::bake {

struct BounceSources {
    const SkyLight& sky;
    const Emitters& emitters;
    std::span<const float> emitter_importance;  // Per texel; empty if there are no emitters.
};

class BounceTracer {
public:
    /// Traces each texel's first few samples, then propagates light along those same rays once for each bounce.
    /// `direct` is each texel's direct irradiance / pi.
    BounceTracer(const TexelGrid& grid, const BounceSources& sources, const BakeSettings& settings, bool with_leans,
                 const std::vector<SplitLight>& direct, const ProgressScope& scope);

    /// The most that any texel has so far.
    int samples() const { return samples_; }
    int samples_after_next_round() const;
    /// Adds samples to the groups of texels that have not settled.
    void add_round(const ProgressScope& scope);
    /// The samples so far, as `light_layer` and `sun_bounce_layer`.
    std::vector<TracedLayer> layers() const;

    /// The radiance that arrives along a ray, without emission and the sky's highlights.
    SplitLight radiance_along(const Ray& ray, const Hit& hit) const;

private:
    struct SampleHit {
        const Ray& ray;
        const Hit& hit;
        int32_t hit_texel;       // A texel's index, or -1.
        SplitLight reflected;    // By that texel.
        vec3 normal{0};          // Where the ray starts.
        vec3 weight{1};          // See RayScene::path_weight().
        float guide_weight = 1;  // See GatherRay::weight.
    };
    using GroupLight = std::array<SplitLight, Texels::group_size>;
    /// Means over a group's first rays.
    struct Surroundings {
        float nearness = 0;  // Of 1 / their length in texels.
        float inside = 0;    // Of those that hit a solid from within.
    };

    SplitLight radiance_of(const SampleHit& sample_hit) const;
    vec3 emission_of(size_t texel, const SampleHit& sample_hit) const;
    void add_lean(size_t texel, const SplitLight& light, const vec3& unit_lean);

    /// Calls `take(texel, sample, sample_hit)` for `count` samples of each texel in the groups, starting at `first`.
    template <typename Take>
    void trace(std::span<const uint32_t> groups, int first, int count, const ProgressScope& scope,
               const Take& take) const;
    void trace_first_rays(std::span<const uint32_t> groups, StoredRays& rays, const ProgressScope& scope);
    GroupLight reflected_by(size_t group, const StoredRays& rays, std::span<const SplitLight> direct,
                            std::span<const vec3> albedos, int bounce) const;
    void reflect(const StoredRays& rays, std::span<const SplitLight> direct, std::span<const vec3> albedos, int bounce);
    void fill_white_rooms(const StoredRays& rays, std::span<const SplitLight> direct, std::span<const vec3> albedos,
                          const Progress& progress);
    FirstLook first_look(const StoredRays& rays) const;
    void look_at_group(const StoredRays& rays, size_t group, FirstLook& look, std::vector<BrightPoint>& bright) const;
    void drop_settled_groups();

    const TexelGrid& grid_;
    BounceSources sources_;
    RayScene rays_;
    bool has_emission_;
    BakeSettings settings_;
    int samples_;
    vec2 balance_{1};  // Factors that make the two parts of the light equally bright over the whole scene.
    std::vector<SplitLight> reflected_;  // Per texel: its outgoing radiance, without emission.
    std::vector<LightSum> sums_;
    std::vector<std::array<vec3, 2>> leans_;  // Per texel, or empty: summed for the two parts of its light.

    // Per group of texels.
    std::vector<Guide> guides_;
    std::vector<Surroundings> surroundings_;
    std::vector<int> group_samples_;     // For each of its texels.
    std::vector<uint8_t> half_density_;  // After the first rays, each ray serves 2 x 2 texels.
    std::vector<uint32_t> unsettled_;    // Those that need more samples.
};

}  // namespace gnomon::bake
