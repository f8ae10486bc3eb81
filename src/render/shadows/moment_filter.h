#pragma once

#include "gnomon/shadows/filter.h"
#include "render/shadows/translucent_casters.h"
#include "render/uniforms.h"

namespace gnomon {

/// The passes from a view's depth samples to its stored texels: the resolve to moments, and the blur.
class MomentFilter {
public:
    struct Work {
        const gl::Texture& depth;
        const gl::Texture& target;
        const TileSet& tiles;
        /// What to make of the tiles. If there are translucent casters, all of them have one box centre.
        std::vector<glsl::FilterTile> outputs;
        float near_depth = -1;  // As in glsl::ViewUniforms.
        float depth_scale = 1;
    };

    void run(const ViewJob& job, const Work& work);

    size_t bytes() const { return scratch_.bytes() + translucent_.bytes(); }

private:
    void run_fused(const ViewJob& job, const gl::Defines& defines, const Work& work);
    void run_plain(const ViewJob& job, const gl::Defines& defines, const Work& work);

    TranslucentCasters translucent_;
    gl::Buffer view_block_{"shadow view"};
    gl::Buffer tiles_{"tiles"};
    gl::Texture scratch_;
    std::shared_ptr<const shadows::Gl> library_;
};

}  // namespace gnomon
