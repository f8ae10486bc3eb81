#pragma once

#include "gl/programs.h"
#include "viewer/picture/cached_render.h"

namespace gnomon::viewer {

struct HeldSlider {
    ShadowSettings before;  // As they were when it was pressed.
    bool moves_fade = false;
};

/// What a held slider has done to the picture.
class SliderEffect {
public:
    /// `slot` is the renderer's, for the picture as it was before.
    SliderEffect(int slot, const std::optional<Path>& shader_folder, CallbackQueue& callbacks, Messages& messages);

    /// `after` has drawn `frame`, in slot 0.
    void update(Renderer& renderer, const CachedRender& after, const Frame& frame, const HeldSlider& slider);
    void clear(Renderer& renderer);

    /// A texture to blend over the picture, with its bottom row first; 0 if there is none.
    unsigned marks() const { return marks_.id(); }
    DisplayTexture before() const { return before_.picture(); }
    double changed_share() const { return changed_share_; }

    /// Where it has changed most, from 0 to 1 from the top left.
    const std::optional<vec2>& place() const { return place_; }

private:
    void find_place(ivec2 block_count, ivec2 picture_size);

    gl::Programs programs_;
    CachedRender before_;
    size_t marked_draw_ = 0;
    gl::Texture marks_;
    gl::Buffer blocks_{"changed pixels"};
    gl::Buffer camera_{"the marks' camera"};
    double changed_share_ = 0;
    std::optional<vec2> place_;
};

}  // namespace gnomon::viewer
