#include "workflow/check/check.h"

#include <algorithm>

#include "gl/errors.h"
#include "workflow/bake_keeper.h"
#include "workflow/capture.h"
#include "workflow/open_scene.h"
#include "workflow/outputs.h"
#include "workflow/step_progress.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

constexpr int max_illustrated = 20;  // Captures. After a change to them all, the page must still open.

bool is_side_file_name(const Path& file) {
    const std::string extension = lower_case_extension(file.stem());
    // macOS puts a file "._NAME" beside each one on foreign disks and in archives.
    return is_scene_file(file) && (extension == ".png" || extension == ".exr") &&
           !to_utf8(file.filename()).starts_with("._");
}

std::string png_for_display(Image<vec4> picture, bool is_linear) {
    if (is_linear) {
        for (vec4& pixel : picture.pixels)
            pixel = {srgb_from_linear(pixel.r), srgb_from_linear(pixel.g), srgb_from_linear(pixel.b), 1};
    }
    return encode_png(to_bytes(picture), Channels::rgb);
}

class Checker {
public:
    Checker(Renderer& renderer, const CheckRequest& request)
        : renderer_(renderer), request_(request), thresholds_(request.thresholds), keeper_(request.cache_folder) {
        if (!thresholds_.max_error && !thresholds_.max_difference) thresholds_.max_difference = 0;
    }

    CheckResult run() && {
        const std::vector<Path> files = find_captures(request_.folder);
        result_.folder = request_.folder;
        for (size_t index = 0; index < files.size(); ++index) {
            const Progress progress = step_progress(
                request_.progress, fmt::format("capture {} of {}", index + 1, files.size()), index, files.size());
            progress.report("drawing", 0);
            CheckedCapture& checked = result_.captures.emplace_back(CheckedCapture{files[index]});
            const Stopwatch clock;
            try {
                check(checked, progress);
            } catch (const gl::ContextLost&) {
                throw;
            } catch (const Error& error) {
                checked.outcome = CheckOutcome::broken;
                checked.cause = error.what();
            }
            checked.seconds = clock.seconds();
        }
        return std::move(result_);
    }

private:
    void check(CheckedCapture& checked, const Progress& progress) {
        const Path side_file = side_file_of(checked.file);
        const SideFile stored = read_side_file(side_file);
        // Unlike `render`, it tests the files that are here, and not those of the checkout that made the capture.
        if (!stored.strays.empty()) {
            fail("{}: is missing; `check` does not use {}, from where the capture was saved",
                 to_utf8(stored.strays.front().wanted), to_utf8(stored.strays.front().found));
        }
        open_ = open_scene(side_file, {}, open_.scene ? &open_ : nullptr);
        add_new_warnings(result_.warnings, open_.warnings);

        CaptureRequest shot{.file = checked.file, .progress = progress, .record = stored.record};
        if (needs_bake(open_.description)) {
            shot.baked = keeper_.lighting_for(bake_input_of(open_, stored.record.baked_at), progress);
            add_new_warnings(result_.warnings, keeper_.take_warnings());
        }
        const Image<vec4> drawn = draw_capture(renderer_, open_, shot);
        compare_with_stored(drawn, checked);
        if (checked.cause.empty() && request_.update && open_.description.shadow.technique_has_changed.is_set)
            checked.cause = "its technique's file has changed";  // Or else every later run would warn of it.
        if (checked.cause.empty()) return;
        checked.outcome = CheckOutcome::differs;
        if (!request_.update) return;
        check_capture_file(open_, checked.file, shot.record);
        save_capture(drawn, open_, shot);
        checked.outcome = CheckOutcome::updated;
    }

    void compare_with_stored(const Image<vec4>& drawn, CheckedCapture& checked) {
        Image<vec4> stored;
        try {
            stored = read_float_image(checked.file);
        } catch (const Error& error) {
            checked.cause = error.what();
        }
        if (stored.size() == drawn.size()) {
            Difference found = difference(drawn, stored);
            checked.cause = excess_over(thresholds_, found);
            found.map = {};
            checked.difference = std::move(found);
        } else if (!stored.empty()) {
            checked.cause = fmt::format("the stored picture is {}x{}, and the side file draws {}x{}", stored.width,
                                        stored.height, drawn.width, drawn.height);
        }
        if (!checked.cause.empty() && illustrated_++ < max_illustrated) illustrate(drawn, stored, checked);
    }

    static void illustrate(const Image<vec4>& drawn, const Image<vec4>& stored, CheckedCapture& checked) {
        const bool is_linear = holds_linear_light(checked.file);
        if (!stored.empty()) checked.pictures.push_back({"Stored", png_for_display(stored, is_linear)});
        checked.pictures.push_back({"Now", png_for_display(drawn, is_linear)});
        if (!checked.difference) return;
        // A map is at full strength from 50%. Here even one step of a byte must show.
        const double full_strength = std::min(checked.difference->largest, 50.0);
        checked.pictures.push_back(
            {fmt::format("Red is brighter now, and blue darker; at full strength from {:.3g}%", full_strength),
             png_for_display(difference(drawn, stored, static_cast<float>(50 / full_strength)).map, false)});
    }

    Renderer& renderer_;
    const CheckRequest& request_;
    Thresholds thresholds_;
    BakeKeeper keeper_;
    OpenScene open_;  // The last capture's, whose models the next may share.
    int illustrated_ = 0;
    CheckResult result_;
};

}  // namespace

size_t CheckResult::count(CheckOutcome outcome) const {
    return std::ranges::count(captures, outcome, &CheckedCapture::outcome);
}

std::string CheckResult::summary() const {
    std::string text = fmt::format("{} capture{}: {} passed", captures.size(), captures.size() == 1 ? "" : "s",
                                   count(CheckOutcome::same));
    for (const auto& [outcome, word] : {std::pair<CheckOutcome, const char*>(CheckOutcome::differs, "failed"),
                                        {CheckOutcome::updated, "updated"},
                                        {CheckOutcome::broken, "could not be checked"}}) {
        if (count(outcome) > 0) text += fmt::format(", {} {}", count(outcome), word);
    }
    return text;
}

std::vector<Path> find_captures(const Path& folder) {
    std::vector<Path> pictures;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
        const Path& file = entry->path();
        if (to_utf8(file.filename()).starts_with('.')) entry.disable_recursion_pending();
        if (is_side_file_name(file)) pictures.push_back(file.parent_path() / file.stem());
    }
    if (error) fail("{}: cannot read the folder: {}", to_utf8(folder), error.message());
    if (pictures.empty())
        fail("{}: there is nothing to check, since it has no side file such as NAME.png.toml", to_utf8(folder));
    std::ranges::sort(pictures);
    return pictures;
}

CheckResult check_captures(Renderer& renderer, const CheckRequest& request) {
    return Checker(renderer, request).run();
}

}  // namespace gnomon
