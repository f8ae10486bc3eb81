#include "workflow/sweep/sweep.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/output_folder.h"
#include "measure/bench.h"
#include "measure/truth.h"
#include "workflow/bake_keeper.h"
#include "workflow/capture.h"
#include "workflow/outputs.h"
#include "workflow/step_progress.h"
#include "workflow/sweep/contact_sheet.h"
#include "workflow/sweep/sweep_csv.h"
#include "workflow/sweep/sweep_json.h"
#include "workflow/sweep/sweep_plot.h"

namespace gnomon {
namespace {

constexpr const char* csv_name = "sweep.csv";
constexpr const char* json_name = "sweep.json";
constexpr const char* plot_name = "sweep.svg";
constexpr const char* sheet_name = "sweep.png";

/// Every release has written these words, so they must not change.
bool sweep_has_made(const Path& file) {
    const Path name = file.filename();
    if (name == csv_name) return file_holds(file, ",error,leak,acne,frame_ms,bytes,file");
    if (name == json_name) return file_holds(file, "\"traces\":") && file_holds(file, "\"bakes\":");
    if (name == plot_name) return file_holds(file, "<title>Error, leak, acne, time and memory against ");
    if (is_scene_file(name)) return is_side_file(file);
    // A picture has no words, so it is known by the files that were written with it.
    if (!read_file(file).starts_with("\x89PNG")) return false;
    const bool is_capture = is_side_file(side_file_of(file));
    if (name != sheet_name) return is_capture;
    return !is_capture &&
           (sweep_has_made(file.parent_path() / csv_name) || sweep_has_made(file.parent_path() / plot_name));
}

OutputFolder sweep_folder(const OpenScene& open, const Path& folder) {
    return {folder, {"sweep", sweep_has_made}, input_files_of(open)};
}

/// Each row may open its own scene, so scenes are compared by their models, less the keys that only a bake reads.
using TruthKey = std::pair<std::vector<ModelPlacement>, TruthInputs>;

TruthKey truth_key(const Frame& frame) {
    std::vector<ModelPlacement> models = frame.scene->models;
    for (ModelPlacement& model : models) {
        model.texel_scale = 1;
        model.lightmap_uv = {};
    }
    return {std::move(models), TruthInputs(frame)};
}

/// Appends the value, and returns the index of the first that equals it.
template <typename Value>
size_t first_alike(std::vector<Value>& values, Value value) {
    values.push_back(std::move(value));
    return std::ranges::find(values, values.back()) - values.begin();
}

std::vector<SweepRow> rows_of(const SweepRequest& request) {
    std::vector<SweepRow> rows(1);
    for (const Variation& variation : request.variations) {
        for (const SweepRow& earlier : std::exchange(rows, {})) {
            for (const std::string& value : variation.values) rows.emplace_back(earlier).values.push_back(value);
        }
    }
    constexpr size_t max_name_bytes = 60;
    const size_t digits = std::to_string(rows.size() - 1).size();
    for (size_t index = 0; index < rows.size(); ++index) {
        std::string name = as_file_name(fmt::format("{:0{}}-{}", index, digits, fmt::join(rows[index].values, "-")));
        if (name.size() > max_name_bytes) name.resize(digits);
        rows[index].file = request.folder / path_from_utf8(name + ".png");
    }
    return rows;
}

Frame capture_frame(const OpenScene& open) {
    return frame_of(open.description, open.scene, open.sky, open.description.cameras.front());
}

class Sweeper {
public:
    Sweeper(Renderer& renderer, const OpenScene& open, const SweepRequest& request)
        : renderer_(renderer),
          base_(open),
          request_(request),
          current_(open),
          keeper_(request.cache_folder),
          result_{request.variations, rows_of(request)} {}

    Sweep run() && {
        const std::vector<size_t> order = plan();
        thumbnails_.resize(order.size());
        outcomes_.resize(order.size());
        for (size_t step = 0; step < order.size(); ++step) {
            const std::string name = fmt::format("picture {} of {}", step + 1, order.size());
            measure_row(order[step], step_progress(request_.progress, name, step, order.size()));
        }
        result_.bakes = keeper_.bakes();
        warn_of_idle_keys();

        OutputFolder output = sweep_folder(base_, request_.folder);
        output.add(sheet_name, encode_png(contact_sheet(result_, thumbnails_), Channels::rgb));
        output.add(plot_name, sweep_plot(result_, to_utf8(base_.file.filename())));
        output.add(json_name, json_text(sweep_json(result_)));
        output.add(csv_name, sweep_csv(result_));
        output.commit();
        return std::move(result_);
    }

private:
    void open_row(const SweepRow& row) {
        std::vector<std::string> overrides = base_.overrides;
        for (size_t key = 0; key < row.values.size(); ++key)
            overrides.push_back(request_.variations[key].key + "=" + row.values[key]);
        current_ = open_scene(base_.file, overrides, &current_);
        current_.description = seen_from(current_.description, camera_named(current_, request_.camera));
        add_new_warnings(result_.warnings, current_.warnings, base_.warnings);
    }

    /// Finds any bad value, and returns the rows' indices in an order that puts those with the same bake together.
    std::vector<size_t> plan() {
        std::vector<Hash> bakes;
        std::vector<TruthKey> truths;
        std::vector<size_t> bake_of;
        for (const SweepRow& row : result_.rows) {
            request_.progress.throw_if_cancelled();
            open_row(row);
            check_crop(request_.crop, current_.description.capture.size);
            bake_of.push_back(first_alike(bakes, bake_key(bake_input_of(current_))));
            truth_of_.push_back(first_alike(truths, truth_key(capture_frame(current_))));
            ++truths_[truth_of_.back()].uses_left;
        }
        std::vector<size_t> order(bake_of.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](size_t row) { return bake_of[row]; });
        return order;
    }

    /// Each is traced once, and kept only until its last row has had it.
    std::shared_ptr<const Truth> truth_for(size_t row, const Frame& frame, const Progress& progress) {
        SharedTruth& shared = truths_[truth_of_[row]];
        if (!shared.truth) {
            if (!tracer_ || !tracer_->fits(frame)) tracer_.emplace(frame.scene, frame.time);
            Truth truth = tracer_->trace(frame, {.progress = progress, .region = request_.crop});
            truth.surfaces = {};  // Most of its memory, and no part of a score.
            shared.truth = std::make_shared<const Truth>(std::move(truth));
            ++result_.traces;
        }
        return --shared.uses_left > 0 ? shared.truth : std::exchange(shared.truth, nullptr);
    }

    void measure_row(size_t index, const Progress& progress) {
        const auto part = [&](size_t step) { return step_progress(progress, "", step, 3); };
        SweepRow& row = result_.rows[index];
        open_row(row);
        Frame frame = capture_frame(current_);
        use_bake(frame, keeper_.lighting_for(bake_input_of(current_), part(0)));
        add_new_warnings(result_.warnings, keeper_.take_warnings(), base_.warnings);
        const std::shared_ptr<const Truth> truth = truth_for(index, frame, part(1));

        renderer_.release(0);  // Pages that earlier rows needed must not count as this row's memory.
        frame.view = shows_fog(frame.view) ? View::fog : View::visibility;
        renderer_.draw(frame);
        row.bytes = renderer_.shadow_bytes();
        const Image<vec4> seen = cropped(renderer_.read_picture(), request_.crop);
        const Truth judged = cropped(*truth, request_.crop);
        if (judges_any(judged)) row.score = score(seen, judged);

        const CaptureRequest shot{row.file, frame.baked, 0, progress, truth.get(), {request_.crop}};
        const Image<vec4> picture = draw_capture(renderer_, current_, shot);
        save_capture(picture, current_, shot);
        thumbnails_[index] = thumbnail_of(picture);
        outcomes_[index].add(picture.pixels).add(seen.pixels);

        row.frame_ms = moving_sun_milliseconds(renderer_, frame, part(2));
    }

    /// Such as a key of the other layout, or of another technique.
    void warn_of_idle_keys() {
        size_t stride = outcomes_.size();
        for (const auto& [key, values] : request_.variations) {
            stride /= values.size();
            bool is_idle = values.size() > 1;
            for (size_t row = 0; row < outcomes_.size(); ++row) {
                if (row / stride % values.size() > 0 && outcomes_[row] != outcomes_[row - stride]) is_idle = false;
            }
            if (is_idle) result_.warnings.push_back(key + ": all its values give the same picture");
        }
    }

    struct SharedTruth {
        std::shared_ptr<const Truth> truth;
        int uses_left = 0;
    };

    Renderer& renderer_;
    const OpenScene& base_;
    const SweepRequest& request_;
    OpenScene current_;  // The last row's, whose models the next may share.
    BakeKeeper keeper_;
    std::optional<TruthTracer> tracer_;
    std::vector<size_t> truth_of_;  // By row: its key in `truths_`.
    std::map<size_t, SharedTruth> truths_;
    std::vector<Image<Rgba8>> thumbnails_;
    std::vector<Hash> outcomes_;  // By row: of its picture and its visibility.
    Sweep result_;
};

}  // namespace

void check_variations(std::span<const Variation> variations, std::span<const std::string> overrides) {
    if (variations.empty() || variations.size() > 2) fail("--vary: give it once, or twice for a grid");
    if (variations.size() == 2 && variations[0].key == variations[1].key)
        fail("--vary {}: the key is given twice; list all its values in one --vary", variations[0].key);
    size_t pictures = 1;
    for (const Variation& variation : variations) {
        pictures *= variation.values.size();
        const auto sets_key = [&](const std::string& text) { return text.starts_with(variation.key + "="); };
        if (std::ranges::any_of(overrides, sets_key)) fail("--vary {}: another option sets this key", variation.key);
    }
    if (pictures == 0 || pictures > max_sweep_pictures)
        fail("--vary: that makes {} pictures, and a sweep may have up to {}", pictures, max_sweep_pictures);
}

void check_sweep_folder(const OpenScene& open, const SweepRequest& request) {
    const OutputFolder output = sweep_folder(open, request.folder);
    for (const char* name : {csv_name, json_name, plot_name, sheet_name}) output.check(name);
    for (const SweepRow& row : rows_of(request)) {
        for (const Path& file : {row.file, side_file_of(row.file)}) output.check(file.filename());
    }
}

Sweep sweep(Renderer& renderer, const OpenScene& open, const SweepRequest& request) {
    check_variations(request.variations, {});
    check_sweep_folder(open, request);
    return Sweeper(renderer, open, request).run();
}

}  // namespace gnomon
