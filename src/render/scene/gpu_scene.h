#pragma once

#include "render/frame.h"
#include "render/scene/dynamic_meshes.h"
#include "render/scene/gpu_materials.h"
#include "render/scene/gpu_meshes.h"
#include "scene/geometry/occluder_boxes.h"

namespace gnomon {

/// The casters that need buffers of their own.
struct CasterKinds {
    bool translucent = false;
    bool dynamic_translucent = false;
    bool glass = false;
};

/// A frame's geometry and materials on the GPU.
class GpuScene {
public:
    /// Uploads what differs from the last frame.
    void update(const Frame& frame);

    size_t bytes() const { return materials.bytes() + statics.bytes() + dynamics.bytes(); }

    GpuMaterials materials;
    GpuMeshes statics;
    GpuMeshes dynamics;
    /// Together they bound every surface at every time. They do not depend on the bake, so the shadow maps that are
    /// fitted to them do not move when a bake arrives.
    std::vector<Bounds> boxes;
    std::vector<Bounds> pinholes;
    CasterKinds caster_kinds;
    std::vector<OccluderBox> occluders;

private:
    DynamicMeshes poser_;
    OccluderBoxes occluder_boxes_;
    std::shared_ptr<const Scene> scene_;
    std::shared_ptr<const AtlasLayout> layout_;
    double time_ = 0;
};

}  // namespace gnomon
