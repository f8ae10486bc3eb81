#pragma once

#include "render/pass_context.h"
#include "render/shadows/shadow_format.h"
#include "render/shadows/tile_set.h"

namespace gnomon {

/// The compute passes from one cascade's depth samples to its stored texels.
class MomentFilter {
public:
    struct Job {
        const ShadowFormat& format;
        const gl::Texture& target;
        int cascade = 0;
        double sigma = 1;
        const TileSet& tiles;
        bool translucent_casters = false;
    };

    /// The shadow block, the depth and any translucent casters' sums are bound already.
    void run(Toolkit& tools, const Job& job);

    size_t bytes() const { return scratch_.bytes(); }

private:
    void run_fused(Toolkit& tools, const Job& job);
    void run_plain(Toolkit& tools, const Job& job);

    gl::Buffer tile_corners_{"tiles"};
    gl::Texture scratch_;
};

/// `taps` weights that sum to 1.
std::vector<float> gaussian_weights(int taps, double sigma);

}  // namespace gnomon
