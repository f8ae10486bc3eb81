// A bounding volume hierarchy over lights, which finds and samples those that matter at a point in time that grows with
// the logarithm of their number. After Yuksel, "Stochastic Lightcuts" (2019).
#pragma once

#include <functional>
#include <optional>

#include "bake/light/receiver.h"

namespace gnomon::bake {

struct LightBounds {
    Bounds box;              // Empty for a directional light.
    float power = 0;         // The luminance of its irradiance at 1 m.
    float range = infinity;  // In metres.
};

/// All lights that may reach a receiver. Reuse one object for many receivers, to save allocations.
struct LightCut {
    struct Exact {
        uint32_t light = 0;
        uint32_t node = 0;
        float importance = 0;
        float share = 1;  // Of its light. The remainder is in `rest`.
    };
    struct Branch {
        uint32_t node = 0;
        float weight = 0;  // In a finished cut: the sum of the estimated irradiances up to this branch.
        float share = 1;
    };

    std::vector<Exact> exact;  // To be traced one by one, the most important first.
    std::vector<Branch> rest;  // To be sampled.

    float rest_importance() const { return rest.empty() ? 0 : rest.back().weight; }
};

class LightTree {
public:
    /// A light's unshadowed irradiance as a luminance, or a guess at it. A light for which it is 0 is never chosen.
    using Importance = std::function<float(uint32_t light, const Receiver&)>;

    struct Choice {
        uint32_t light = 0;
        float weight = 0;  // Its share over its probability.
    };

    LightTree(std::span<const LightBounds> lights, Importance importance);

    /// Makes up to `count` of the most important lights exact. With `blend`, a light's share falls smoothly to 0 as it
    /// nears the end of that list, so that the light of the rest has no steps for a denoiser to blur.
    void find_strongest(const Receiver& receiver, size_t count, bool blend, LightCut& cut) const;
    /// Makes no light exact, and splits the strongest branches until there are `count`.
    void divide(const Receiver& receiver, size_t count, LightCut& cut) const;

    /// One of the rest, by importance. `choice` is from 0 to 1. A branch may turn out to have no light for the
    /// receiver.
    std::optional<Choice> choose(const LightCut& cut, const Receiver& receiver, double choice) const;

private:
    struct Node {
        LightBounds bounds;     // With the sum of the powers.
        float most_power = 0;   // Of one light.
        uint32_t children = 0;  // The first of two, or 0 in a leaf.
        uint32_t light = 0;     // Of a leaf.
    };
    enum class Measure { whole_branch, strongest_light };

    void build(uint32_t node, std::span<const LightBounds> lights, std::span<uint32_t> members, int depth);
    float importance_of(uint32_t index, const Receiver& receiver, Measure measure) const;
    void push(uint32_t node, const Receiver& receiver, Measure measure, LightCut& cut) const;
    void start(const Receiver& receiver, Measure measure, LightCut& cut) const;

    Importance importance_;
    std::vector<Node> nodes_;
    std::vector<uint32_t> roots_;  // The tree's, and a leaf for each directional light.
};

}  // namespace gnomon::bake
