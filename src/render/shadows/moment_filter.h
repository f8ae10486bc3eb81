#pragma once

#include "gnomon/shadows/filter.h"
#include "render/shadows/view_job.h"

namespace gnomon {

/// The passes from a view's depth samples to its stored texels: the resolve to moments, and the blur. Translucent
/// casters are summed first, and blended over the opaque ones: see shaders/shadows/resolve.glsl.
class MomentFilter {
public:
    void run(const ViewJob& job, const gl::Texture& target);

    static gl::TextureShape sums_shape(int side) { return {.format = GL_RGBA32F, .size = {side, side, 1}}; }
    size_t bytes() const { return scratch_.bytes() + translucent_sums_.bytes(); }

private:
    void run_plain(const ViewJob& job, const gl::Defines& defines, const gl::Texture& target);

    gl::Texture translucent_sums_;
    gl::Texture scratch_;
    std::shared_ptr<const shadows::Gl> library_;
};

}  // namespace gnomon
