#pragma once

#include "render/culling/depth_grid.h"
#include "render/shadows/shadow_maps.h"
#include "render/shadows/shadow_plan.h"

namespace gnomon {

/// One light's shadow maps on the GPU, with the uniform block that describes them to look-ups.
class LightShadows {
public:
    /// Brings up to date what the visible surfaces read, or everything if `visible` is null.
    void update(PassContext& context, GpuScene& scene, const MapSet& maps, const DepthGrid* visible,
                bool occlusion_culling);

    /// As the maps that the technique reads. The depth that they were made from is bound too, for the inspector.
    void bind(gl::Samplers& samplers) const;

    /// As the stand-in for the shadowmask.
    void bind_as_scene_maps(gl::Samplers& samplers) const;

    const MapSet& maps() const { return maps_; }
    size_t bytes() const { return cascades_.bytes(); }

private:
    MapSet maps_;
    gl::Buffer block_{"shadow"};
    ShadowMaps cascades_;
};

}  // namespace gnomon
