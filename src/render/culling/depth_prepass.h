#pragma once

#include "render/culling/depth_grid.h"
#include "render/picture_target.h"
#include "render/scene/depth_pass.h"

namespace gnomon {

/// The static or the dynamic clusters that a frame has to shade.
struct VisibleMeshes {
    const GpuMeshes* meshes = nullptr;
    Selection solid;
    Selection blended;
};

struct Visibility {
    VisibleMeshes statics;
    VisibleMeshes dynamics;
    DepthGrid grid;
};

/// The camera's depth pass, which lets the forward pass shade each pixel once and finds what needs shading at all.
class CameraDepth {
public:
    /// Keeps the target's depth where nothing that it depends on has changed.
    const Visibility& update(Toolkit& tools, const Frame& frame, GpuScene& scene, const PictureTarget& target);

private:
    struct Source {
        Viewpoint viewpoint;
        ivec2 size{0};
        int samples = 0;
        View view = View::shaded;  // With `linear`, it decides whether the target was made anew.
        bool linear = false;
        Culling culling = Culling::automatic;
        int static_version = 0;
        int dynamic_version = 0;
        int shader_generation = 0;
        bool operator==(const Source&) const = default;
    };

    Visibility draw(Toolkit& tools, const Frame& frame, GpuScene& scene, const PictureTarget& target);

    std::optional<Source> source_;
    std::optional<Visibility> seen_;
    std::vector<bool> was_hidden_;  // By static cluster. Only a guess at what to draw first: it changes no pixel.
};

/// Whether the forward pass adds a blended cluster's wholly opaque texels to the depth.
bool has_solid_texels(const Cluster& cluster, const GpuMaterials& materials);

/// Sets the state for drawing the camera's depth.
DepthPass begin_camera_depth(Toolkit& tools, const Frame& frame, GpuMaterials& materials, const PictureTarget& target);

}  // namespace gnomon
