#pragma once

#include "viewer/files/document.h"
#include "viewer/picture/viewport.h"

namespace gnomon::viewer {

struct TourStep {
    const char* title;
    const char* text;                       // What to drag, and what to look for.
    const char* scene;                      // Bundled.
    std::vector<std::string> settings;      // Overrides, under which the picture is right.
    std::vector<std::string> broken;        // Further ones that show the fault. The pipeline's step has none.
    std::vector<std::string_view> sliders;  // The keys that the panel points at.
};

struct PipelineStage {
    const char* title;
    const char* text;
    View view = View::shaded;
    bool shows_maps = false;
};

std::span<const TourStep> tour_steps();
std::span<const PipelineStage> pipeline_stages();

/// Shows one fault after another in bundled scenes, while the user's own scene is set aside.
class Tour {
public:
    bool is_offered = false;

    Tour(Document& document, Camera& camera, Tools& tools) : document_(document), camera_(camera), tools_(tools) {}

    /// Null outside the tour.
    const TourStep* step() const { return aside_ ? &tour_steps()[index_] : nullptr; }
    size_t index() const { return index_; }
    size_t stage() const { return stage_; }

    void go_to(size_t index);
    void break_it();
    void mend_it();
    void show_stage(size_t stage);

    /// Brings the scene back, with its edits, their history, the view and the tools.
    void leave();

private:
    struct Aside {
        DocumentState document;
        Camera camera;
        Tools tools;
    };

    Document& document_;
    Camera& camera_;
    Tools& tools_;
    std::optional<Aside> aside_;
    size_t index_ = 0;
    size_t stage_ = 0;
};

}  // namespace gnomon::viewer
