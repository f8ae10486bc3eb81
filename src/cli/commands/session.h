// What the commands share: a scene opened as the options say, its bake, and a renderer with no window.
#pragma once

#include "cli/options.h"
#include "render/renderer.h"
#include "settings/side_file.h"
#include "workflow/bake_input.h"

namespace gnomon {

/// Prints the scene's warnings.
OpenScene open_scene_of(const Options& options);

/// That of the scene's side file, if it is one, with the crop of --crop in place of its own.
CaptureRecord wanted_record(const OpenScene& open, const Options& options);

/// Through the cache, with progress and warnings on standard error.
BakeResult bake_on_demand(const BakeInput& input);

/// The camera's frame with its baked lighting, where the description's view needs any.
Frame baked_frame(const OpenScene& open, const Camera& camera);

class HeadlessRenderer {
public:
    explicit HeadlessRenderer(const gl::DeviceOptions& options);

    Renderer& get() { return renderer_; }

    /// Call after drawing. Prints the settings that the driver could not meet and the errors that it reported, and
    /// the first time also which device drew.
    void print_device_messages();

private:
    std::shared_ptr<void> context_;
    Renderer renderer_;
    bool named_device_ = false;
};

inline double megabytes(size_t bytes) {
    return static_cast<double>(bytes) / 1e6;
}

}  // namespace gnomon
