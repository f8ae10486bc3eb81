// The fixed grid of pages. Light space is divided into levels, each with texels twice as wide as the last, and a level
// into pages: boxes about 64 texels across. A page holds the moments of depth clamped to its box, which is so thin that
// 16 bits are enough. Nothing here depends on the camera, so edges stand still and a page can be kept.
#pragma once

#include "render/shadows/light_space.h"
#include "render/shadows/shadow_format.h"
#include "render/shadows/shadow_view.h"
#include "render/shadows/tile_set.h"

namespace gnomon {

struct Page {
    int level = 0;
    bool dynamic_only = false;  // It holds only the dynamic casters.
    int z = 0;
    int y = 0;
    int x = 0;
    int space = 0;  // Tells apart the light spaces that share a pool.

    /// As the shaders name it.
    ivec4 key() const {
        return {ivec2(x, y) + glsl::space_offset(space), z, level + (dynamic_only ? glsl::dynamic_only_tag : 0)};
    }
    auto operator<=>(const Page&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// Pages in the umbra share a slot, so a frame may have this many pages for each slot of the pool.
inline constexpr size_t most_pages_per_slot = 4;

struct PageHash {
    size_t operator()(const Page& page) const { return glsl::page_hash(page.key(), 31); }
};

class PageGrid {
public:
    PageGrid(const ShadowFormat& format, const ShadowSettings& settings, const LightSpace& light, double scene_size);

    double texel_size(int level) const { return std::ldexp(static_cast<double>(uniforms.unit), level); }

    /// The page that a light-space point reads on a level, as x, y and z.
    ivec3 page_at(const dvec3& point, int level) const;

    /// The light-space box of the points that read the page.
    Bounds receivers_of(const Page& page) const;

    /// The light-space depth at which the page's box begins.
    double box_near_z(const Page& page) const;

    /// Whether a caster within this light-space box can change the page.
    bool is_reached_by(const Page& page, const Bounds& caster) const;

    /// Pages are drawn in blocks, with one shadow view for each. A block is named by its first page.
    Page block_of(const Page& page) const;
    ShadowView view_of(const Page& block) const;
    TileGrid tile_grid() const { return {format.resolution, stride(), format.margin()}; }

    /// The lowest texel of the page's column in its block's view, not counting the apron.
    ivec2 corner_in_view(const Page& page) const;

    /// The depth buffer's value at the middle of the page's box.
    float box_centre(const Page& page) const;

    /// The moments' depth per unit of the depth buffer.
    float depth_scale() const;

    bool operator==(const PageGrid& other) const;

    ShadowFormat format;
    dmat3 light_from_scene;
    glsl::PageUniforms uniforms;  // Only the members that describe the grid are set.

private:
    int stride() const { return static_cast<int>(uniforms.stride); }

    int boxes_per_block_ = 1;
    float view_start_ = 0;  // Texels from the middle of the receivers in a block's first box to the view's near plane.
    float view_depth_ = 0;  // Texels.
};

}  // namespace gnomon
