#pragma once

#include "render/culling/triangle_culler.h"
#include "render/picture_target.h"
#include "render/scene/depth_pass.h"
#include "scene/viewpoint.h"

namespace gnomon {

/// The static or the dynamic clusters that a frame has to shade.
struct VisibleClusters {
    const GpuMeshes* meshes = nullptr;
    ClusterList opaque;
    ClusterList blended;
    const gl::Buffer* culled = nullptr;  // Of the opaque ones, with occlusion culling.
};

struct VisibleSet {
    VisibleClusters statics;
    VisibleClusters dynamics;
    int version = 0;  // Counts changes, for caches.
};

/// Draws the camera's depth, so that the forward pass shades each pixel once, and finds the visible clusters.
class DepthPrepass {
public:
    /// Reuses the last frame's depth if none of its inputs has changed.
    const VisibleSet& update(PassContext& context, const Frame& frame, GpuScene& scene, const PictureTarget& target);

private:
    struct Inputs {
        Viewpoint viewpoint;
        ivec2 size{0};
        int samples = 0;
        View view = View::shaded;  // With `linear`, it decides whether the target was made anew.
        bool linear = false;
        Culling culling = Culling::automatic;
        int static_version = 0;
        int dynamic_version = 0;
        int shader_generation = 0;
        bool operator==(const Inputs&) const = default;
    };

    VisibleSet draw(PassContext& context, const Frame& frame, GpuScene& scene, const PictureTarget& target);

    std::optional<Inputs> inputs_;
    std::optional<VisibleSet> visible_;
    int version_ = 0;
    TriangleCuller culler_;
};

}  // namespace gnomon
