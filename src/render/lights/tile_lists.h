#pragma once

#include "render/culling/depth_prepass.h"
#include "render/lights/live_lights.h"

namespace gnomon {

/// The lamps and the occluders on the GPU, and those that reach each tile: see shaders/lights/tile_lists.glsl.
class TileLists {
public:
    /// The camera's block is bound.
    void update(PassContext& context, const Viewpoint& viewpoint, const LiveLights& lights,
                const std::vector<glsl::OccluderUniforms>& occluders, const VisibleSet& visible,
                const PictureTarget& target);
    void bind() const;

    bool has_stale_depth = true;  // Set it whenever the camera's depth is drawn.

private:
    gl::Buffer lights_{"lamps"};
    gl::Buffer lists_{"the tiles' lists"};
    gl::Texture depth_blocks_;
    bool is_used_ = false;
};

}  // namespace gnomon
