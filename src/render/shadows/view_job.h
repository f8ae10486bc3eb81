#pragma once

#include "render/shadows/shadow_format.h"
#include "render/shadows/shadow_view.h"
#include "render/shadows/tile_set.h"

namespace gnomon {

/// What the passes need to bring some tiles of one shadow view up to date.
struct ViewJob {
    PassContext& context;
    GpuScene& scene;
    const ShadowFormat& format;
    const ShadowView& view;
    int layer = 0;  // Of the depth texture.

    /// A tile's filter reads the depth this many texels outside the tile.
    int margin() const { return format.margin(); }

    /// Whether the view holds the static or the dynamic meshes.
    bool holds(const GpuMeshes& meshes) const;

    /// The casters that can change these tiles: either those that go into the depth buffer, or the translucent ones
    /// that are blended into the moments.
    ClusterList casters(const GpuMeshes& meshes, const TileSet& tiles, bool translucent) const;

    /// The glass that can tint these tiles, however far before them it lies. It is not among `casters`.
    ClusterList glass(const GpuMeshes& meshes, const TileSet& tiles) const;
};

}  // namespace gnomon
