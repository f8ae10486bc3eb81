#pragma once

#include "core/image.h"
#include "gl/raster_state.h"
#include "scene/viewpoint.h"

namespace gnomon {

/// The range of view depths that is visible in each block of the picture. It is conservative: a range may be too wide.
class DepthGrid {
public:
    struct Block {
        float nearest = infinity;  // Of the surfaces that may show; greater than `farthest` where none does.
        float farthest = 0;
    };

    /// Starts empty. `block_size` is a share of the picture, and the first row is the picture's bottom.
    DepthGrid(const Viewpoint& viewpoint, ivec2 block_count, dvec2 block_size);

    /// Widens the ranges as if all of the box were visible.
    void add(const Bounds& box);

    /// The middle of a block, and its half size, in normalised device coordinates.
    dvec2 centre_of(ivec2 block) const { return (2.0 * dvec2(block) + 1.0) * block_size_ - 1.0; }
    dvec2 half_size() const { return block_size_; }
    const Viewpoint& viewpoint() const { return viewpoint_; }

    /// The blocks under a box, and its range of view depth.
    struct Footprint {
        gl::Rectangle blocks;
        float nearest;
        float farthest;
    };
    Footprint footprint_of(const Bounds& box) const;

    Image<Block> blocks;

private:
    Viewpoint viewpoint_;
    dvec2 block_size_;
};

}  // namespace gnomon
