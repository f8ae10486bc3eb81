#include "viewer/picture/slider_effect.h"

#include <algorithm>

#include "render/forward/forward_pass.h"

namespace gnomon::viewer {

SliderEffect::SliderEffect(int slot, const std::optional<Path>& shader_folder, CallbackQueue& callbacks,
                           Messages& messages)
    : programs_(shader_folder), before_(slot, callbacks, messages) {}

void SliderEffect::update(Renderer& renderer, const CachedRender& after, const Frame& frame, const HeldSlider& slider) {
    Frame earlier = frame;
    earlier.shadow = slider.before;
    const bool is_new = before_.draw(renderer, earlier);
    if (before_.failure() || after.failure()) return;
    if (std::exchange(marked_draw_, after.draw_count()) == after.draw_count() && !is_new) return;

    marks_.reshape({.size = {frame.size, 1}}, "the slider's marks");
    gl::set_display_sampling(marks_);
    marks_.bind_as_image(0, GL_WRITE_ONLY);
    const ivec2 block_count = (frame.size + glsl::image_group_side - 1) / glsl::image_group_side;
    blocks_.upload(std::vector<glm::uvec2>(static_cast<size_t>(block_count.x) * block_count.y));
    blocks_.bind(GL_SHADER_STORAGE_BUFFER, 0);
    camera_.upload_one(camera_uniforms(frame, 0));
    camera_.bind(GL_UNIFORM_BUFFER, glsl::camera_block);
    for (GLuint unit = 0; const DisplayTexture& picture : {before_.picture(), after.picture()}) {
        glBindSampler(unit, gl::sampler_for(gl::unfiltered));
        glBindTextureUnit(unit++, picture.texture);
    }
    const gl::Texture& depth = renderer.depth_texture();
    depth.bind(2);
    const bool has_band =
        slider.moves_fade && frame.cascade_viewpoint.value_or(frame.viewpoint).eye == frame.viewpoint.eye;
    gl::Defines defines;
    defines.set("BAND", has_band).set("DEPTH_SAMPLER", depth.shape().samples > 1 ? "sampler2DMS" : "sampler2D");
    programs_.use({{"debug/slider_effect.comp"}, defines});
    const vec2 band = frame.shadow.max_distance * dvec2(1 - frame.shadow.fade, 1);
    if (has_band) glUniform2f(0, band.x, band.y);
    glDispatchCompute(block_count.x, block_count.y, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    find_place(block_count, frame.size);
}

void SliderEffect::find_place(ivec2 block_count, ivec2 picture_size) {
    std::vector<glm::uvec2> blocks(static_cast<size_t>(block_count.x) * block_count.y);
    blocks_.read(blocks);
    changed_share_ = 0;
    for (const glm::uvec2& block : blocks)
        changed_share_ += block.x / static_cast<double>(picture_size.x) / picture_size.y;
    // Over three by three blocks, so that the place holds still while the slider moves.
    unsigned most = 0;
    place_.reset();
    for (int y = 0; y < block_count.y; ++y) {
        for (int x = 0; x < block_count.x; ++x) {
            unsigned sum = 0;
            for (int tap = 0; tap < 9; ++tap) {
                const ivec2 block = glm::clamp(ivec2(x + tap % 3 - 1, y + tap / 3 - 1), ivec2(0), block_count - 1);
                sum += blocks[block.y * block_count.x + block.x].y * (tap == 4 ? 2 : 1);
            }
            if (sum <= most) continue;
            most = sum;
            const vec2 share = (vec2(x, y) + 0.5F) * static_cast<float>(glsl::image_group_side) / vec2(picture_size);
            place_ = {share.x, 1 - share.y};
        }
    }
}

void SliderEffect::clear(Renderer& renderer) {
    before_.release(renderer);
    marks_ = {};
    place_.reset();
}

}  // namespace gnomon::viewer
