#pragma once

#include <map>

#include "render/pages/page_pool.h"
#include "render/shadows/light_depth.h"
#include "render/shadows/moment_filter.h"

namespace gnomon {

/// Draws the casters over a block of pages, and makes the pages' texels from their depth.
class PageDrawing {
public:
    /// What the buffers that it draws in can take.
    static size_t most_bytes(const PageGrid& grid, CasterKinds casters);

    /// The pages are of one block, and sorted. The job has that block's view.
    void draw(const ViewJob& job, const PageGrid& grid, std::span<const PlacedPage> pages, PagePool& pool);

    /// Draws all of any view's depth, and binds it, for the inspector and the map viewer.
    void draw_whole_depth(const ViewJob& job);

    /// Where the base's samples lie, from their texel's centre.
    void describe_samples(const ShadowFormat& base, glsl::DetailUniforms& detail);

    size_t bytes() const;

private:
    LightDepth& depth_for(const ShadowFormat& format);
    void store_base(const ViewJob& job, const PageGrid& grid, std::span<const PlacedPage> pages, PagePool& pool,
                    bool see_through);

    std::map<int, LightDepth> depths_;  // By samples: the base has four, whatever the technique has.
    MomentFilter filter_;
    gl::Buffer view_block_{"base view"};
    gl::Buffer tiles_{"base tiles"};
};

}  // namespace gnomon
