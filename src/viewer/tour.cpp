#include "viewer/tour.h"

#include "settings/scene_file.h"
#include "workflow/bundled_scenes.h"

namespace gnomon::viewer {

// Most steps use one small cascade. On pages, which are the default, the faults are only a pixel or two wide.
std::span<const TourStep> tour_steps() {
    static const std::vector<TourStep> steps{
        {"Acne",
         "With no bias, a surface shadows itself in stripes. Drag Depth bias up until the pavement is clean.",
         "light-leak",
         {"shadow.technique=pcf", "shadow.resolution=512"},
         {"shadow.depth_bias=0", "shadow.normal_bias=0"},
         {"depth_bias"}},
        {"A detached shadow",
         "Too much bias lets light in where a caster meets the ground. Drag Depth bias down until the shadow joins "
         "the post's foot, but stop before the acne.",
         "light-leak",
         {"shadow.technique=pcf", "shadow.blur=3", "shadow.max_distance=18", "shadow.resolution=768",
          "camera.0.position=[-4.3, 1.2, -1.3]", "camera.0.target=[-6, 0.1, -2.6]"},
         {"shadow.depth_bias=8"},
         {"depth_bias"}},
        {"A leak, and bleed",
         "Moments only estimate the casters, so the edges of the slats shine through the solid table. Drag Bleed up "
         "until the stripes under it go, and see how the soft edges darken.",
         "light-leak",
         {"shadow.resolution=512", "shadow.moment_bias=3e-4", "shadow.bleed=0.4"},
         {"shadow.bleed=0"},
         {"bleed"}},
        {"Speckles",
         "The moments are rounded to 16 bits, and the solver turns that into specks. Drag Moment bias up until they "
         "go; much more, and light leaks under the table.",
         "light-leak",
         {"shadow.resolution=512", "shadow.depth_bias=0", "shadow.bleed=0.2"},
         {"shadow.moment_bias=1e-8"},
         {"moment_bias"}},
        {"The hand-over",
         "Shadow maps end at Max distance, and without the baked shadowmask the far shadows are missing. Drag Max "
         "distance and Fade to move the band, with the mask and without.",
         "hand-over",
         {},
         {"shadowmask.mode=off"},
         {"fade", "max_distance"}},
        {"The pipeline",
         "Click through the stages that make the picture. Drag Fade to see which of them it reaches.",
         "hand-over",
         {"shadow.cascades=2"},
         {},
         {"fade"}},
    };
    return steps;
}

std::span<const PipelineStage> pipeline_stages() {
    static constexpr std::array<PipelineStage, 5> stages{
        {{"Moments", "The sun's depth is drawn, turned into moments, and blurred.", View::shaded, true},
         {"Solver", "From the moments, the solver finds each pixel's light, out to Max distance.", View::realtime},
         {"Mask", "The shadowmask is baked into the lightmap's alpha, at any distance.", View::shadowmask},
         {"Blend", "Over the fade, the first gives way to the second.", View::visibility},
         {"Shading", "That scales the sunlight, and the lightmap adds the sky and the bounces."}}};
    return stages;
}

void Tour::go_to(size_t index) {
    const TourStep& wanted = tour_steps()[index];
    const std::optional<Path> scene = bundled_scene_named(wanted.scene);
    if (!scene) fail("the tour needs the bundled scene {}, which is missing", wanted.scene);
    if (!aside_) aside_ = {document_.state(), camera_, tools_};
    is_offered = false;
    index_ = index;
    stage_ = 0;
    tools_ = {.maps = wanted.broken.empty(), .slider_effects = tools_.slider_effects};
    document_.open(*scene, wanted.settings);
}

void Tour::break_it() {
    mend_it();
    for (const std::string& assignment : tour_steps()[index_].broken)
        apply_override(document_.description(), assignment);
}

void Tour::mend_it() {
    document_.description().shadow = document_.opened().description.shadow;
    document_.description().shadowmask = document_.opened().description.shadowmask;
}

void Tour::show_stage(size_t stage) {
    stage_ = stage;
    document_.description().capture.view = pipeline_stages()[stage].view;
    tools_.maps = pipeline_stages()[stage].shows_maps;
}

void Tour::leave() {
    if (!aside_) return;
    document_.restore(std::move(aside_->document));
    camera_ = aside_->camera;
    tools_ = aside_->tools;
    aside_.reset();
}

}  // namespace gnomon::viewer
