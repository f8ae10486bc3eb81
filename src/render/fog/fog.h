#pragma once

#include "render/picture_target.h"
#include "render/shadows/dense_maps.h"

namespace gnomon {

/// What the forward pass needs to draw fog: its uniform block, its own shadow maps, and the prefiltered table.
class Fog {
public:
    /// Brings them up to date and binds them. `target` holds the depth of the frame's opaque surfaces.
    void update(PassContext& context, const Frame& frame, GpuScene& scene, const PictureTarget& target);

    /// The macros of every shader that draws fog.
    gl::Defines added_to(gl::Defines defines) const;

    bool marches() const { return kind_ == Kind::march; }
    size_t bytes() const { return maps_.bytes() + depth_blocks_.bytes() + table_.bytes(); }

private:
    enum class Kind { none, unshadowed, moments, march };

    Kind kind_ = Kind::none;
    bool orthographic_ = false;
    gl::Buffer block_{"fog"};
    DenseMaps maps_;
    gl::Texture depth_blocks_;
    gl::Texture table_;
};

}  // namespace gnomon
