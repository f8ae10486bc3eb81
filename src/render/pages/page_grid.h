// The fixed grid of pages. Light space is divided into levels, each with texels twice as wide as the last, and a level
// into pages: boxes about 64 texels across. A page holds the moments of depth clamped to its box, which is so thin that
// 16 bits are enough. Nothing here depends on the camera, so edges stand still and a page can be kept.
#pragma once

#include "render/shadows/shadow_format.h"
#include "render/shadows/shadow_view.h"
#include "render/shadows/tile_set.h"

namespace gnomon {

struct Page {
    int level = 0;
    int kind = glsl::static_page;
    int space = 0;  // Each face of each light's cube has a number. A directional light uses its first.
    int z = 0;
    int y = 0;
    int x = 0;

    /// As the shaders name it.
    ivec4 key() const { return {ivec2(x, y) + glsl::space_offset(space), z, level + kind}; }
    static Page from_key(const ivec4& key);

    bool is_base() const { return (kind & glsl::base_page) != 0; }
    bool is_dynamic() const { return (kind & glsl::dynamic_page) != 0; }

    /// Among the frame's lights.
    int light_index() const { return space / glsl::cube_faces; }
    int face() const { return space % glsl::cube_faces; }
    auto operator<=>(const Page&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

struct PageHash {
    size_t operator()(const Page& page) const { return glsl::page_hash(page.key(), 31); }
};

/// All of a light that its pages depend on.
struct LightPose {
    std::optional<LampEye> eye;  // None for a directional light,
    dmat3 light_from_scene{1};   // which has this instead.
    double sun_radius = 0;       // If not 0, a soft technique's fine levels leave out distant casters.
    bool operator==(const LightPose&) const = default;
};

// Pages are askew to the world's axes. A wire along a row of the base's samples could slip between them.
dmat3 page_space_from_scene(const dmat3& light_from_scene);
dmat3 cube_from_scene();

/// Whether dynamic pages must hold the static casters too, so that the receiver is in its map. With exponentials, which
/// a technique file may use, an empty background outweighs any caster. And four moments resolve two layers only at the
/// depth of the surface behind them: translucent casters and wide filters both bring two layers together.
inline bool must_mix_casters(const Technique& technique, bool has_dynamic_translucent_casters) {
    const bool has_wide_moments = technique.soft && technique.storage != MapStorage::depth;
    return !technique.file.empty() || has_wide_moments || has_dynamic_translucent_casters;
}

class PageGrid {
public:
    PageGrid(const ShadowSettings& settings, const LightPose& light, double scene_size);

    /// The same light's grid of base pages: see shaders/pages/base.glsl.
    PageGrid base() const;

    double texel_size(int level) const { return std::ldexp(static_cast<double>(uniforms.unit), level); }

    /// The page that a light-space point reads on a level, as x, y and z.
    ivec3 page_at(const dvec3& point, int level) const;

    /// The light-space box of the points that read the page.
    Bounds receivers_of(const Page& page) const;

    /// Whether a caster within one of these light-space boxes can change the page, of those up to `widest` texels wide.
    bool is_reached_by(const Page& page, std::span<const Bounds> casters, float widest) const;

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
    LightPose pose;
    glsl::PageUniforms uniforms;
    bool mixes_casters = false;  // See `must_mix_casters`.

private:
    int stride() const { return static_cast<int>(uniforms.stride); }

    /// Makes boxes this many times as deep as the thinnest, and leaves out no caster.
    void set_boxes(int times);
    /// Call once the boxes are set.
    void place_view();

    int boxes_per_block_ = 1;
    float view_start_ = 0;  // Texels from the middle of the receivers in a block's first box to the view's near plane.
    float view_depth_ = 0;  // Texels.
};

}  // namespace gnomon
