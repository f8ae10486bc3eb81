#pragma once

#include "core/image.h"
#include "gl/raster_state.h"
#include "scene/viewpoint.h"

namespace gnomon {

/// What the camera sees, as a range of view depths in each block of the picture. It errs towards more being seen.
class DepthGrid {
public:
    struct Block {
        float nearest = infinity;  // Of the surfaces that may show; greater than `farthest` where none does.
        float farthest = 0;
        float hidden_beyond = infinity;
    };

    /// With nothing seen yet. `block_size` is a share of the picture; the first row is its bottom.
    DepthGrid(const Viewpoint& viewpoint, ivec2 block_count, dvec2 block_size);

    /// Counts all of a box as seen.
    void add(const Bounds& box);
    bool hides(const Bounds& box) const;

    /// The middle of a block, and its half size, in the places of `Viewpoint::point_at`.
    dvec2 centre_of(ivec2 block) const { return (2.0 * dvec2(block) + 1.0) * block_size_ - 1.0; }
    dvec2 half_size() const { return block_size_; }
    const Viewpoint& viewpoint() const { return viewpoint_; }

    Image<Block> blocks;

private:
    struct Footprint {
        gl::Rectangle blocks;
        float nearest;
        float farthest;
    };
    Footprint footprint_of(const Bounds& box) const;

    Viewpoint viewpoint_;
    dvec2 block_size_;
};

}  // namespace gnomon
