// What the commands share: a scene opened as the options say, its bake, and a renderer with no window.
#pragma once

#include "cli/options.h"
#include "render/renderer.h"
#include "workflow/bake_input.h"

namespace gnomon {

/// Prints the scene's warnings.
OpenScene open_scene_of(const Options& options);

/// Through the cache, with progress and warnings on standard error.
BakeResult bake_on_demand(const BakeInput& input);

/// The camera's frame with its baked lighting, where the description's view needs any.
Frame baked_frame(const OpenScene& open, const Camera& camera);

class HeadlessRenderer {
public:
    HeadlessRenderer();

    Renderer& get() { return renderer_; }

    /// Prints what the driver has changed or complained of since the last call.
    void print_driver_warnings();

private:
    std::shared_ptr<void> context_;
    Renderer renderer_;
};

inline double megabytes(size_t bytes) {
    return static_cast<double>(bytes) / 1e6;
}

}  // namespace gnomon
