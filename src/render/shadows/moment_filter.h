#pragma once

#include "render/shadows/translucent_casters.h"
#include "render/uniforms.h"

namespace gnomon {

/// The passes from a view's depth samples to its stored texels: the resolve to moments, and the blur.
class MomentFilter {
public:
    /// Filters the tiles of `depth`'s layer into the same place in `target`.
    void run(const ViewJob& job, const gl::Texture& depth, const TileSet& tiles, const gl::Texture& target);

    size_t bytes() const { return scratch_.bytes() + translucent_.bytes(); }

private:
    void run_fused(const ViewJob& job, const gl::Defines& defines, const TileSet& tiles, const gl::Texture& target);
    void run_plain(const ViewJob& job, const gl::Defines& defines, const gl::Texture& target);

    TranslucentCasters translucent_;
    gl::Buffer view_block_{"shadow view"};
    gl::Buffer tiles_{"tiles"};
    gl::Texture scratch_;
};

/// `taps` weights that sum to 1.
std::vector<float> gaussian_weights(int taps, double sigma);

}  // namespace gnomon
