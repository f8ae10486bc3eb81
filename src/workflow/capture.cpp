#include "workflow/capture.h"

#include <algorithm>

#include "core/staged_files.h"
#include "measure/score.h"
#include "measure/truth.h"
#include "measure/tune.h"
#include "scene/light/resolve_lights.h"
#include "settings/scene_file.h"
#include "settings/techniques.h"
#include "workflow/outputs.h"

namespace gnomon {
namespace {

/// The biases and parameters are written as numbers, since a later version may have other defaults.
std::string side_text(SceneDescription description, const CaptureRequest& request) {
    description.shadow = with_biases(description.shadow, biases_of(description.shadow));
    return with_capture_record(side_file_text(description, request.file.parent_path()), request.record);
}

/// A side file may make its own picture again, as long as it still describes it.
bool reproduces_itself(const OpenScene& open, const Path& picture, const CaptureRecord& record) {
    if (!is_same_file(side_file_of(picture), open.file)) return false;
    SideFile stored = read_side_file(open.file);
    Sky sky = open.sky;
    resolve_lights(stored.description, *open.scene, sky);
    return stored.description == open.description && stored.record == record;
}

/// The whole frame in any view. A crop is cut from it, since the shadow maps depend on all that is in view.
Image<vec4> render_picture(Renderer& renderer, const Frame& frame, const CaptureRequest& request) {
    const auto truth = [&] {
        if (request.truth != nullptr) return *request.truth;
        return TruthTracer(frame.scene, frame.time)
            .trace(frame, {.progress = request.progress, .region = request.record.crop});
    };
    if (is_traced(frame.view)) return marked_reference(truth());
    renderer.draw(frame, request.slot);
    Image<vec4> picture = renderer.read_picture(request.slot);
    if (frame.view == View::error) return error_picture(picture, truth());
    return picture;
}

}  // namespace

bool needs_bake(const SceneDescription& description) {
    const View view = description.capture.view;
    if (view == View::visibility || view == View::error) return description.shadowmask.mode != MaskMode::off;
    return view != View::reference && view != View::realtime && !shows_fog(view);
}

SceneDescription seen_from(SceneDescription description, const Camera& camera) {
    std::erase_if(description.cameras, [&](const Camera& other) { return other.name == camera.name; });
    description.cameras.insert(description.cameras.begin(), camera);
    return description;
}

CaptureRecord capture_record_of(const OpenScene& open) {
    if (!is_scene_file(open.file)) return {};
    SideFile stored = read_side_file(open.file);
    if (stored.description.capture.size != open.description.capture.size) stored.record.crop.reset();
    if (stored.description.capture.time != open.description.capture.time) stored.record.baked_at.reset();
    return stored.record;
}

void check_crop(const std::optional<PixelRect>& crop, ivec2 size) {
    if (!crop || crop->lies_in(size)) return;
    fail("--crop: {},{},{},{} does not lie within the picture, which is {}x{}", crop->corner.x, crop->corner.y,
         crop->size.x, crop->size.y, size.x, size.y);
}

void check_capture_file(const OpenScene& open, const Path& file, const CaptureRecord& record) {
    check_crop(record.crop, open.description.capture.size);
    require_picture_name(file);
    require_writable(file, open);
    if (!reproduces_itself(open, file, record)) require_writable(side_file_of(file), open);
}

Image<vec4> draw_capture(Renderer& renderer, const OpenScene& open, const CaptureRequest& request) {
    Frame frame = frame_of(open.description, open.scene, open.sky, open.description.cameras.front());
    use_bake(frame, request.baked);
    frame.linear = lower_case_extension(request.file) == ".exr";
    const bool is_srgb = frame.view == View::error || is_diagram(frame.view);
    return as_stored(request.file, cropped(render_picture(renderer, frame, request), request.record.crop), is_srgb);
}

void save_capture(const Image<vec4>& picture, const OpenScene& open, const CaptureRequest& request) {
    const bool marks_pixels = open.description.capture.view == View::reference;
    const std::string bytes = encode_picture(request.file, picture, marks_pixels ? Channels::rgba : Channels::rgb);
    StagedFiles staged(request.file.parent_path());
    staged.add(request.file.filename(), bytes);
    if (!is_same_file(side_file_of(request.file), open.file) || open.description.shadow.technique_has_changed.is_set)
        staged.add(side_file_of(request.file).filename(), side_text(open.description, request));
    staged.commit();
}

void capture(Renderer& renderer, const OpenScene& open, const CaptureRequest& request) {
    check_capture_file(open, request.file, request.record);
    save_capture(draw_capture(renderer, open, request), open, request);
}

}  // namespace gnomon
