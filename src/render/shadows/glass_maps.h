#pragma once

#include "render/shadows/view_job.h"

namespace gnomon {

/// The colour that glass gives a light. They lie beside a texture array of shadow maps, tile for tile, at half its
/// resolution, and work with any technique. shaders/glass/texels.glsl says what they hold.
class GlassMaps {
public:
    /// For shadow maps of this shape. With no layers, it frees them.
    void reshape(int resolution, int layers);
    void draw(const ViewJob& job, float depth_per_texel);
    void bind(int image_unit) const { texels_.bind_as_image(image_unit, GL_READ_ONLY); }

    bool exist() const { return texels_.id() != 0; }
    size_t bytes() const { return texels_.bytes() + all_.bytes() + first_.bytes(); }
    static gl::TextureShape shape(int resolution, int layers);
    static gl::TextureShape scratch_shape(int side) { return {.format = GL_RGBA16, .size = {side, side, 1}}; }

private:
    gl::Texture all_;  // The targets of the two passes of shaders/glass/casters.frag.
    gl::Texture first_;
    gl::Texture texels_;
};

}  // namespace gnomon
