// A few boxes that hide as much light as a dynamic model does, and follow its pose.
#pragma once

#include "scene/motion/dynamic_poses.h"

namespace gnomon {

struct OccluderBox {
    vec3 centre{0};  // In scene space.
    mat3 axes{1};
    vec3 half_size{0};
    bool is_round = false;  // It is the ellipsoid within the box.
    float opacity = 1;
    vec3 albedo{0};
};

/// The area of a box's silhouette, as a mean over all directions: a quarter of its surface (Cauchy, 1841).
inline float mean_silhouette(const vec3& half_size) {
    return 2 * (half_size.x * half_size.y + half_size.y * half_size.z + half_size.z * half_size.x);
}

/// Splits each dynamic model's surface into parts once, and puts a box round each part in every pose.
class OccluderBoxes {
public:
    OccluderBoxes() = default;
    explicit OccluderBoxes(const Scene& scene);

    /// `poses` are those of `dynamic_poses_at`.
    std::vector<OccluderBox> posed(const Scene& scene, std::span<const DynamicPose> poses) const;

    /// A point of a model's surface.
    struct Anchor {
        size_t primitive = 0;  // Among the model's dynamic ones.
        uvec3 corners{0};
        vec3 weights{0};
        vec3 in_box{0};  // Its place when the box was fitted, in that box's axes.
    };
    struct Patch {
        std::vector<Anchor> anchors;  // The outermost.
        float silhouette = 0;         // The mean area that it hides, in the model's own units.
        bool is_round = false;
        vec3 albedo{0};
    };

private:
    std::vector<std::shared_ptr<const std::vector<Patch>>> patches_;  // For each of the scene's `dynamic_models`.
};

}  // namespace gnomon
