#pragma once

#include "render/shadows/shadow_format.h"
#include "render/shadows/shadow_view.h"
#include "render/shadows/tile_set.h"

namespace gnomon {

/// Where a caster goes: into the depth buffer, into the moments by blending, or into the glass maps.
enum class CasterKind { depth, translucent, glass };

/// What the passes need to bring some tiles of one shadow view up to date.
struct ViewJob {
    PassContext& context;
    GpuScene& scene;
    const ShadowFormat& format;
    const ShadowView& view;
    const gl::Texture& depth;
    int layer = 0;  // Of `depth`.
    TileSet tiles{view.resolution};
    /// Where the tiles are stored. If there are translucent casters or glass, all have one box centre.
    std::vector<glsl::FilterTile> outputs;
    float near_depth = -1;  // As in glsl::ViewUniforms.
    float depth_scale = 1;

    /// The texels that making the tiles reads.
    gl::Rectangle region() const { return tiles.bounds(format.margin()); }

    /// Those of the static or the dynamic meshes that can change the tiles.
    ClusterList casters(const GpuMeshes& meshes, CasterKind kind) const;
    bool has_casters(CasterKind kind) const;

    /// Binds the depth, once it is drawn, and the view's uniform block.
    void bind() const;

    /// Clears the target and blends the translucent casters or the glass into it, in any order. Call `bind` first.
    void blend_casters(CasterKind kind, const gl::Texture& target, gl::Defines defines) const;

    /// Runs the current compute program, with a square of work groups for each of some outputs.
    void dispatch(std::span<const glsl::FilterTile> some, int groups) const;
};

}  // namespace gnomon
