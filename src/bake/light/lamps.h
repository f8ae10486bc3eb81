// Direct light from any number of lamps. Each texel traces those that matter most to it one by one, and samples the
// rest.
#pragma once

#include "bake/light/direct.h"
#include "bake/light/sampled_light.h"

namespace gnomon::bake {

class Lamps final : public LightSet {
public:
    struct Lamp {
        BakeLight source;
        vec3 color;  // With its intensity.
        float indirect;
    };

    Lamps(const std::vector<const Light*>& lights, const Geometry& geometry);

    size_t size() const { return lamps_.size(); }
    const Lamp& operator[](size_t index) const { return lamps_[index]; }
    const LightTree& tree() const { return tree_; }

    LightSample sample(const LightCut& cut, const Receiver& receiver, const SurfacePoint& point, double choice,
                       const vec2& square) const override;

private:
    std::vector<Lamp> lamps_;
    LightTree tree_;
};

/// Of the lamps that are baked whole, a texel or a probe traces this many one by one.
inline constexpr size_t exact_baked_lamps = 16;

struct LampSampling {
    size_t exact_lamps = exact_baked_lamps;
    bool blend = false;  // See LightTree::find_strongest().
    uint32_t rest_samples = 0;
};

/// The lamps at one texel.
struct LampsAtTexel {
    LightCut cut;
    std::vector<DirectLight> traced;  // For each of `cut.exact`. Visibility runs on a little past the terminator.
    TexelLight exact;
    TexelLight rest;
};

/// Calls `take` for each texel that is not sealed in, on any thread.
void trace_lamps(const TexelGrid& grid, const Lamps& lamps, const LampSampling& sampling, const ProgressScope& scope,
                 const std::function<void(size_t texel, const LampsAtTexel&)>& take);

}  // namespace gnomon::bake
