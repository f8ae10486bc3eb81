#pragma once

#include "render/depth_grid.h"
#include "render/depth_pass.h"
#include "render/picture_target.h"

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
    Visibility draw(Toolkit& tools, const Frame& frame, GpuScene& scene, const PictureTarget& target);

private:
    std::vector<bool> was_hidden_;  // By static cluster. Only a guess at what to draw first: it changes no pixel.
};

/// Sets the state for drawing the camera's depth.
DepthPass begin_camera_depth(Toolkit& tools, const Frame& frame, GpuMaterials& materials, const PictureTarget& target);

}  // namespace gnomon
