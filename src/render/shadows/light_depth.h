#pragma once

#include "render/scene/depth_pass.h"
#include "render/shadows/cascades.h"
#include "render/shadows/shadow_format.h"
#include "render/shadows/tile_set.h"

namespace gnomon {

/// One cascade's share of a frame's work.
struct CascadeJob {
    Toolkit& tools;
    GpuScene& scene;
    const ShadowFormat& format;
    const dmat3& light_from_scene;
    const Cascade& cascade;
    int layer = 0;
    bool culls_hidden = false;

    Projection projection() const;

    /// The texels whose depth a tile's filter reads lie this far outside it.
    int margin() const { return format.taps / 2 + 1; }

    /// Marks the tiles that the meshes' shadows can change.
    TileSet tiles_under(const GpuMeshes& meshes) const;

    /// The casters that can change these tiles: those that go into the depth buffer, or those that are blended.
    Selection casters(const GpuMeshes& meshes, const TileSet& tiles, bool blended) const;
};

/// Depth as the sun sees it, a layer per cascade.
class LightDepth {
public:
    /// Tells whether the content was lost.
    bool reshape(const ShadowFormat& format, int layers, std::string_view label);

    void clear(int layer) const;
    void copy_from(const LightDepth& other, int layer, const gl::Rectangle& box) const;

    /// Adds the meshes within the tiles' margin. Drawing the same meshes again does no harm.
    void draw(const CascadeJob& job, const GpuMeshes& meshes, const TileSet& tiles) const;

    const gl::Texture& texture() const { return texture_; }

private:
    gl::Texture texture_;
    std::vector<gl::Handle> framebuffers_;
};

/// The sums from which the resolve blends translucent casters into the moments.
class TranslucentCasters {
public:
    /// Draws and binds them. The shadow block and the opaque casters' depth are bound already.
    void draw(const CascadeJob& job, std::span<const GpuMeshes* const> casting, const TileSet& tiles);

    size_t bytes() const { return weighted_texels_.bytes() + optical_depth_.bytes(); }

private:
    gl::Texture weighted_texels_;
    gl::Texture optical_depth_;
    gl::Handle framebuffer_;
};

}  // namespace gnomon
