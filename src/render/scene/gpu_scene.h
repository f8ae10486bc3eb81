#pragma once

#include "render/frame.h"
#include "render/scene/gpu_materials.h"
#include "render/scene/gpu_meshes.h"

namespace gnomon {

/// A frame's geometry and materials on the GPU.
class GpuScene {
public:
    /// Uploads what differs from the last frame.
    void update(const Frame& frame);

    size_t bytes() const { return materials.bytes() + statics.bytes() + dynamics.bytes(); }

    GpuMaterials materials;
    GpuMeshes statics;
    GpuMeshes dynamics;
    /// They hold every surface at every time. No bake changes them, so none moves the cascades.
    std::vector<Bounds> boxes;

private:
    std::shared_ptr<const Scene> scene_;
    std::shared_ptr<const AtlasLayout> layout_;
    double time_ = 0;
};

}  // namespace gnomon
