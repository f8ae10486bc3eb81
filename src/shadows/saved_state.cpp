#include "saved_state.h"

#include <utility>

namespace gnomon::shadows {

CasterState::CasterState(const Gl& gl, unsigned framebuffer, int resolution)
    : gl_(gl),
      framebuffer_(static_cast<int>(framebuffer)),
      viewport_{0, 0, static_cast<float>(resolution), static_cast<float>(resolution)} {
    swap();
}

CasterState::~CasterState() {
    swap();
}

void CasterState::swap() {
    const auto exchanged = [this](int& member, unsigned name) { return std::exchange(member, gl_.integer(name)); };
    for (Switch& each : switches_)
        (std::exchange(each.is_on, gl_.IsEnabled(each.name) != 0) ? gl_.Enable : gl_.Disable)(each.name);
    gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, exchanged(framebuffer_, GL_DRAW_FRAMEBUFFER_BINDING));
    gl_.DepthFunc(exchanged(depth_function_, GL_DEPTH_FUNC));
    gl_.DepthMask(static_cast<unsigned char>(exchanged(depth_mask_, GL_DEPTH_WRITEMASK)));
    gl_.PolygonMode(GL_FRONT_AND_BACK, exchanged(polygon_mode_, GL_POLYGON_MODE));
    gl_.ClipControl(exchanged(clip_origin_, GL_CLIP_ORIGIN), exchanged(clip_depth_, GL_CLIP_DEPTH_MODE));

    // The calls without an index would overwrite the engine's other viewports.
    const std::array<float, 4> viewport = viewport_;
    const std::array<double, 2> range = depth_range_;
    gl_.GetFloati_v(GL_VIEWPORT, 0, viewport_.data());
    gl_.GetDoublei_v(GL_DEPTH_RANGE, 0, depth_range_.data());
    gl_.ViewportIndexedfv(0, viewport.data());
    gl_.DepthRangeIndexed(0, range[0], range[1]);
    const bool scissors = std::exchange(scissor_test_, gl_.IsEnabledi(GL_SCISSOR_TEST, 0) != 0);
    (scissors ? gl_.Enablei : gl_.Disablei)(GL_SCISSOR_TEST, 0);
}

SavedBindings::SavedBindings(const Gl& gl) : gl_(gl), program_(gl.integer(GL_CURRENT_PROGRAM)) {
    const int active = gl.integer(GL_ACTIVE_TEXTURE);
    gl.ActiveTexture(GL_TEXTURE0);
    array_texture_ = gl.integer(GL_TEXTURE_BINDING_2D_ARRAY);
    multisample_texture_ = gl.integer(GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY);
    sampler_ = gl.integer(GL_SAMPLER_BINDING);
    gl.ActiveTexture(active);
    int* value = image_.data();
    for (const unsigned name : {GL_IMAGE_BINDING_NAME, GL_IMAGE_BINDING_LEVEL, GL_IMAGE_BINDING_LAYERED,
                                GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT})
        gl.GetIntegeri_v(name, 0, value++);
}

SavedBindings::~SavedBindings() {
    const int active = gl_.integer(GL_ACTIVE_TEXTURE);
    gl_.ActiveTexture(GL_TEXTURE0);
    gl_.BindTexture(GL_TEXTURE_2D_ARRAY, array_texture_);
    gl_.BindTexture(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, multisample_texture_);
    gl_.ActiveTexture(active);
    gl_.BindSampler(0, sampler_);
    gl_.BindImageTexture(0, image_[0], image_[1], static_cast<unsigned char>(image_[2]), image_[3], image_[4],
                         image_[5]);
    gl_.UseProgram(program_);
}

}  // namespace gnomon::shadows
