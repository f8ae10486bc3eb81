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

private:
    gl::Buffer lights_{"lamps"};
    gl::Buffer lists_{"the tiles' lists"};
    gl::Buffer depth_blocks_{"depth blocks"};
    int depth_version_ = 0;  // Of the visible set that `depth_blocks_` is for.
    bool is_used_ = false;
};

}  // namespace gnomon
