#pragma once

#include "render/culling/depth_prepass.h"
#include "render/lights/live_lights.h"

namespace gnomon {

/// The lamps on the GPU, and for each tile of the picture those that reach it: see shaders/lights/light_list.glsl.
class LampLists {
public:
    /// The camera's block is bound.
    void update(PassContext& context, const Viewpoint& viewpoint, const LiveLights& lights, const VisibleSet& visible,
                const PictureTarget& target);
    void bind() const;

private:
    gl::Buffer lights_{"lamps"};
    gl::Buffer tile_lamps_{"the tiles' lamps"};
    gl::Buffer depth_blocks_{"depth blocks"};
    int depth_version_ = 0;  // Of the visible set that `depth_blocks_` is for.
};

}  // namespace gnomon
