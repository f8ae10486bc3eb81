#pragma once

#include "render/lights/tile_lists.h"
#include "render/pages/pages.h"
#include "render/shadows/dense_maps.h"

namespace gnomon {

/// One picture's lights and shadow maps, with the uniform blocks that describe them.
struct FrameShadows {
    /// Takes a new frame: lists its lamps, brings its cascades up to date, and forgets its stale pages.
    void update(PassContext& context, const Frame& frame, GpuScene& scene, const VisibleSet& visible,
                const PictureTarget& target);

    /// All but the pages.
    void bind() const;

    size_t bytes() const { return cascades.bytes() + pages.bytes(); }

    ShadowPlan plan;
    LiveLights lights;
    bool has_occluders = false;
    glsl::ShadowUniforms uniforms{};
    TileLists tile_lists;
    DenseMaps cascades;
    Pages pages;

private:
    gl::Buffer camera_block_{"camera"};
    gl::Buffer shadow_block_{"shadow"};
    gl::Buffer parameter_block_{"the technique's parameters"};
};

}  // namespace gnomon
