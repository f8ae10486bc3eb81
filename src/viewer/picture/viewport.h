#pragma once

#include <array>
#include <deque>

#include "viewer/jobs/truth_job.h"
#include "viewer/picture/cached_render.h"
#include "viewer/picture/dynamic_resolution.h"
#include "viewer/picture/slider_effect.h"

namespace gnomon::viewer {

/// What the right side of the split screen can show.
inline constexpr std::string_view compare_with_technique = "another technique";
inline constexpr std::string_view compare_with_truth = "ray-traced truth";
inline constexpr std::string_view compare_with_no_mask = "no shadowmask";
inline constexpr std::string_view compare_with_other_layout = "the other layout";

/// What `compare_with_other_layout` is called beside these settings: "with cascades" or "with pages".
std::string other_layout_label(const ShadowSettings& shadow);

/// The frame as it is scored. The truth is traced on the CPU, so its size is capped.
Frame at_truth_resolution(Frame frame);

/// The state of the viewer's tools. It is not part of the scene, and is neither saved nor captured.
struct Tools {
    bool panel = true;
    bool scene = false;  // The Scene window, and with it the lights' markers and the gizmo.
    bool split = false;
    std::string comparison{compare_with_technique};
    TechniqueRef other_technique = "vsm";
    float divider = 0.5F;  // As a fraction of the picture's width.
    bool scores = false;
    bool inspector = false;
    bool magnifier = false;
    bool maps = false;
    bool pass_times = false;
    bool redraw_always = false;  // While the pass times are shown.
    bool keys = false;
    bool slider_effects = true;
    std::optional<HeldSlider> held_slider;
    bool holding_truth = false;
    bool holding_no_mask = false;
};

/// Renders all that the viewport shows: both sides of the split screen, the ray-traced truth, and the data for the
/// inspector, the shadow map display and the pass times.
class Viewport {
public:
    static constexpr int offscreen_slot = 2;  // The renderer's slot for captures and tuning; the sides have 0 and 1.
    static constexpr int before_slot = 3;
    static constexpr size_t pass_time_history = 120;  // Frames: two seconds at 60 Hz.

    struct Side {
        DisplayTexture picture;
        std::string label;
        std::optional<Score> score;
    };

    Viewport(const std::optional<Path>& shader_folder, CallbackQueue& callbacks, Messages& messages);

    /// `continuous` is whether the user is dragging or flying, or the scene is playing.
    void update(Frame frame, const Tools& tools, bool continuous, double now);

    /// Why a side of the last update's frame could not be drawn.
    std::optional<std::string> failure() const {
        return renders_[0].failure() ? renders_[0].failure() : renders_[1].failure();
    }

    /// Whether the last update drew at reduced resolution.
    bool is_reduced() const { return resolution_.is_reduced(); }

    /// Whether the picture will still change without further input.
    bool active() const { return resolution_.is_reduced() || truth_.active(); }

    /// Whether work is held back until the view has been still for a moment.
    bool is_debouncing() const { return resolution_.is_reduced() || truth_.due(); }

    /// Whether the sides are certain to match the screen pixel for pixel.
    bool is_full_resolution() const { return !resolution_.is_reduced() && !truth_.truth(); }

    /// The view depth at which the left side's real-time shadows end.
    double shadow_reach() const;

    void reload_shaders();

    /// Inspects the surface at `place`, in normalised device coordinates. Each side has its own shadow maps.
    void inspect_at(dvec2 place, bool on_the_right);

    Renderer& renderer() { return renderer_; }
    const Frame& frame() const { return frame_; }
    const std::array<Side, 2>& sides() const { return sides_; }
    const SliderEffect& slider_effect() const { return slider_effect_; }
    const TruthJob& truth() const { return truth_; }
    const std::optional<SeenPoint>& inspected_point() const { return point_; }
    const std::optional<Inspection>& inspection() const { return inspection_; }
    const Technique& inspected_technique() const { return *inspected_technique_; }
    const std::vector<MapOutline>& map_outlines() const { return map_outlines_; }
    const std::vector<std::array<unsigned, 2>>& maps() const { return maps_; }  // Depth and moments, by outline.
    const std::deque<std::vector<gl::PassTime>>& pass_times() const { return pass_times_; }

private:
    void draw_sides(const Tools& tools, int divisor);
    void update_debug_views(const Tools& tools);
    Side side_of(const CachedRender& render, std::string label) const;
    Side truth_side();
    bool shades_truth(const Tools& tools) const;

    Messages& messages_;
    Renderer renderer_;
    Frame frame_;
    DynamicResolution resolution_;
    std::array<CachedRender, 2> renders_;
    std::array<Side, 2> sides_;
    SliderEffect slider_effect_;

    TruthJob truth_;
    std::shared_ptr<const Truth> uploaded_truth_;
    gl::Texture reference_;
    std::shared_ptr<const Image<vec4>> traced_;  // The same for Frame::traced.

    std::optional<SeenPoint> point_;
    std::optional<Inspection> inspection_;
    bool point_is_on_the_right_ = false;
    TechniqueRef inspected_technique_ = "off";
    std::pair<size_t, size_t> debug_draw_counts_;  // The sides' draw counts at the last debug update.
    bool inspection_is_current_ = false;
    std::vector<MapOutline> map_outlines_;
    std::vector<std::array<unsigned, 2>> maps_;
    std::deque<std::vector<gl::PassTime>> pass_times_;
};

}  // namespace gnomon::viewer
