#pragma once

#include <map>

#include "render/pages/page_pool.h"
#include "render/shadows/moment_filter.h"

namespace gnomon {

/// Draws the casters over a block of pages, and makes the pages' texels from their depth.
class PageDrawing {
public:
    /// What the buffers that it draws in can take.
    static size_t most_bytes(const PageGrid& grid, CasterKinds casters);

    /// The pages are of one block, and sorted.
    void draw(PassContext& context, GpuScene& scene, const PageGrid& grid, std::span<const PlacedPage> pages,
              PagePool& pool);

    /// Draws all of any view's depth, and binds it, for the inspector and the map viewer.
    void draw_whole_depth(PassContext& context, GpuScene& scene, const ShadowFormat& format, const ShadowView& view);

    /// Where the base's samples lie, from their texel's centre.
    void describe_samples(const ShadowFormat& base, glsl::DetailUniforms& detail);

    size_t bytes() const;

private:
    const gl::Texture& depth_for(const ShadowFormat& format);

    std::map<int, gl::Texture> depths_;  // By samples: the base has four, whatever the technique has.
    MomentFilter filter_;
};

}  // namespace gnomon
