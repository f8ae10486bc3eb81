#include "cli/commands/session.h"

#include "cli/console.h"
#include "gl/device.h"
#include "gl/headless_context.h"
#include "workflow/capture.h"

namespace gnomon {

OpenScene open_scene_of(const Options& options) {
    OpenScene open = open_scene(options.scene, options.overrides);
    camera_named(open, options.camera);  // Refuses a wrong name before any long work.
    print_warnings(open.warnings);
    for (const Hint& hint : open.hints) print_note(fmt::format("{}: try --set '{}'", hint.text, hint.assignment));
    return open;
}

CaptureRecord wanted_record(const OpenScene& open, const Options& options) {
    CaptureRecord record = capture_record_of(open);
    if (options.crop) record.crop = options.crop;
    return record;
}

BakeResult bake_on_demand(const BakeInput& input) {
    BakeResult result = bake_lighting(input, {console_progress(), default_cache_folder()});
    print_warnings(result.warnings);
    return result;
}

Frame baked_frame(const OpenScene& open, const Camera& camera) {
    Frame frame = frame_of(open.description, open.scene, open.sky, camera);
    if (needs_bake(open.description)) {
        const BakeInput input = bake_input_of(open);
        use_bake(frame, compose(*bake_on_demand(input).bake, input));
    }
    return frame;
}

HeadlessRenderer::HeadlessRenderer(const gl::DeviceOptions& options) : context_(gl::open_headless_context(options)) {
    print_warnings(gl::device_warnings());
}

void HeadlessRenderer::print_device_messages() {
    print_warnings(renderer_.take_warnings());
    print_warnings(gl::take_debug_errors());
    if (!std::exchange(named_device_, true)) {
        print_note(fmt::format("drawn by {}, with the {} profile", gl::device().renderer, gl::profile().name));
    }
}

}  // namespace gnomon
