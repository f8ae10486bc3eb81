// Emissive triangles as lights. Shadow rays to them find small ones, and the bounce rays that hit them by chance find
// large ones. Multiple importance sampling (Veach and Guibas, 1995) shares each point of an emitter between the two.
#pragma once

#include "bake/light/emission_map.h"
#include "bake/light/sampled_light.h"

namespace gnomon::bake {

class Emitters final : public LightSet {
public:
    explicit Emitters(const Atlas& atlas);

    bool empty() const { return triangles_.empty(); }
    void find_cut(const Receiver& receiver, LightCut& cut) const;

    LightSample sample(const LightCut& cut, const Receiver& receiver, const SurfacePoint& point, double choice,
                       const vec2& square) const override;

    /// The radiance that a bounce ray finds, less the share that sample() accounts for. The ray left a point with this
    /// normal (zero for a probe), and `total_importance` is the `rest_importance()` of the receiver's cut.
    vec3 found_by_chance(const Receiver& receiver, float total_importance, const vec3& normal, const Ray& ray,
                         const Hit& hit) const;

private:
    struct Triangle {
        uint32_t index = 0;  // In the Geometry.
        Corners corners{};
        vec3 normal{0};
        float area = 0;
        EmissionMap emission;
        bool two_sided = false;  // Its back glows too, and is not inside a solid.
    };

    static std::vector<Triangle> find_triangles(const Atlas& atlas);
    std::vector<LightBounds> light_bounds() const;
    static float importance(const Triangle& triangle, const Receiver& receiver);
    /// The share of the light along a direction that belongs to the shadow rays.
    static float sampled_share(const Triangle& triangle, const Receiver& receiver, float total_importance,
                               const vec3& normal, const vec3& direction, float distance, const vec2& barycentric);

    const Geometry& geometry_;
    std::vector<Triangle> triangles_;  // Sorted by index.
    LightTree tree_;
};

}  // namespace gnomon::bake
