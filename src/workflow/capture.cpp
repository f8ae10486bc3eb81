#include "workflow/capture.h"

#include <algorithm>

#include "core/staged_files.h"
#include "measure/truth.h"
#include "measure/tune.h"
#include "settings/scene_file.h"
#include "settings/techniques.h"
#include "workflow/outputs.h"

namespace gnomon {
namespace {

/// The biases and parameters are written as numbers, since a later version may have other defaults.
std::string side_text(SceneDescription description, const Path& picture) {
    description.shadow = with_biases(description.shadow, biases_of(description.shadow));
    return side_file_text(description, picture.parent_path());
}

/// A side file may make its own picture again, as long as it still describes it.
bool reproduces_itself(const OpenScene& open, const Path& picture) {
    return is_same_file(side_file_of(picture), open.file) && read_scene_file(open.file) == open.description;
}

}  // namespace

bool needs_bake(const SceneDescription& description) {
    const View view = description.capture.view;
    if (view == View::visibility || view == View::error) return description.shadowmask.mode != MaskMode::off;
    return view != View::reference && view != View::realtime;
}

SceneDescription seen_from(SceneDescription description, const Camera& camera) {
    std::erase_if(description.cameras, [&](const Camera& other) { return other.name == camera.name; });
    description.cameras.insert(description.cameras.begin(), camera);
    return description;
}

Image<vec4> render_picture(Renderer& renderer, const Frame& frame, int slot, const Progress& progress,
                           const Truth* traced) {
    const auto truth = [&] {
        return traced != nullptr ? *traced : TruthTracer(frame.scene, frame.time).trace(frame, {.progress = progress});
    };
    if (frame.view == View::reference) return reference_picture(truth());
    renderer.draw(frame, slot);
    Image<vec4> picture = renderer.read_picture(slot);
    if (frame.view == View::error) return error_picture(picture, truth());
    return picture;
}

void check_capture_file(const OpenScene& open, const Path& file) {
    require_picture_name(file);
    require_writable(file, open);
    if (!reproduces_itself(open, file)) require_writable(side_file_of(file), open);
}

void capture(Renderer& renderer, const OpenScene& open, const CaptureRequest& request) {
    check_capture_file(open, request.file);
    Frame frame = frame_of(open.description, open.scene, open.sky, open.description.cameras.front());
    use_bake(frame, request.baked);
    frame.linear = lower_case_extension(request.file) == ".exr";
    const bool is_srgb = frame.view == View::error || is_diagram(frame.view);
    const std::string picture = encode_picture(
        request.file, render_picture(renderer, frame, request.slot, request.progress, request.truth), is_srgb);
    StagedFiles staged(request.file.parent_path());
    staged.add(request.file.filename(), picture);
    if (!reproduces_itself(open, request.file) || open.description.shadow.technique_has_changed.is_set) {
        staged.add(side_file_of(request.file).filename(), side_text(open.description, request.file));
    }
    staged.commit();
}

}  // namespace gnomon
