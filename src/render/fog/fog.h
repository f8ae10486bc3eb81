#pragma once

#include "render/fog/fog_variant.h"
#include "render/picture_target.h"
#include "render/shadows/dense_maps.h"

namespace gnomon {

/// What the forward pass needs to draw fog: its uniform block, its own shadow maps, and the prefiltered table.
class Fog {
public:
    /// Brings them up to date and binds them. `target` holds the depth of the frame's opaque surfaces.
    FogVariant update(PassContext& context, const Frame& frame, GpuScene& scene, const PictureTarget& target);

    size_t bytes() const { return maps_.bytes() + farthest_blocks_.bytes() + table_.bytes(); }

private:
    void find_farthest_blocks(PassContext& context, const PictureTarget& target, int block_side);
    void prefilter(PassContext& context, const FogVariant& variant, int resolution, int slices);

    gl::Buffer block_{"fog"};
    DenseMaps maps_;
    gl::Texture farthest_blocks_;
    gl::Texture table_;
};

}  // namespace gnomon
