// Finds where lighting changes quickly, for the texel budget: at the sun's shadow edges, near lamps and in corners.
#pragma once

#include <optional>

#include "bake/geometry.h"
#include "bake/progress_scope.h"

namespace gnomon::bake {

/// A point on a surface where the lighting changes over a distance of `size` metres.
struct Feature {
    vec3 position{0};
    float size = 0;
    uint8_t facing = 0;  // The surface's directions, as from facing_bits().
};

inline constexpr uint8_t any_facing = 0x3F;

/// A bit for each of +X, -X, +Y, -Y, +Z and -Z that the normal leans towards.
uint8_t facing_bits(const vec3& normal);

/// Casts rays from the casters' edges. Sampling the receivers instead would miss a pole's shadow on a large plain.
std::vector<Feature> find_features(const Geometry& geometry, const std::optional<vec3>& to_sun,
                                   std::span<const vec3> lamps, float texel_size, const ProgressScope& scope);

/// A k-d tree of features.
class DetailField {
public:
    explicit DetailField(std::vector<Feature> features);

    /// In metres: the smallest distance plus size over the features that share a facing bit. Infinite if there is none.
    float detail_distance(const vec3& position, uint8_t facing) const;

private:
    struct Node {
        Bounds bounds;
        float min_size = infinity;
        uint8_t facing = 0;
    };
    struct Query {
        vec3 position;
        uint8_t facing;
        float best = infinity;
    };

    void build(size_t node, std::span<Feature> features);
    float lower_bound(size_t node, const Query& query) const;
    void search(size_t node, std::span<const Feature> features, Query& query) const;

    std::vector<Feature> features_;
    std::vector<Node> nodes_;  // The children of node n are 2n + 1 and 2n + 2; each has half of its features.
};

}  // namespace gnomon::bake
