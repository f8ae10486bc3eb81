#pragma once

#include "render/shadows/view_job.h"

namespace gnomon {

/// An array of depth buffers, and the pass that culls a view's casters and draws them into one of its layers.
class LightDepth {
public:
    void reshape(const ShadowFormat& format, int layers, std::string_view label);

    void clear(int layer) const;
    void clear(int layer, const gl::Rectangle& box) const;  // At least the box.
    void copy_from(const LightDepth& other, int layer, const gl::Rectangle& box) const;

    /// Adds the meshes' depth, at least over the tiles and their margin. Drawing the same meshes twice does no harm.
    void draw(const ViewJob& job, const GpuMeshes& meshes, const TileSet& tiles) const;

    /// Adds the translucent casters and the glass as if they were opaque. False if none reaches the tiles.
    bool add_see_through(const ViewJob& job, const GpuMeshes& meshes, const TileSet& tiles) const;

    /// Within a texel, from 0 to 1. Drivers differ.
    vec2 sample_position(int index) const;

    const gl::Texture& texture() const { return texture_; }

private:
    gl::Texture texture_;
    std::vector<gl::Handle> framebuffers_;  // By layer.
};

}  // namespace gnomon
