#include "measure/compare.h"

#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/commands/json.h"
#include "cli/commands/session.h"
#include "gl/device.h"
#include "scene/lights.h"
#include "settings/shadow_layout.h"
#include "settings/techniques.h"
#include "workflow/command_text.h"
#include "workflow/outputs.h"
#include "workflow/report/report.h"

namespace gnomon {
namespace {

Json or_null(const std::optional<double>& value) {
    return value ? Json(*value) : Json();
}

Json json_of(const TechniqueResult& result) {
    const Biases& biases = result.biases;
    Json json = gnomon::json_of(result.with_mask.score);
    json.update({{"layout", result.has_maps() ? Json(layout_name(result.shadow)) : Json()},
                 {"frame_ms", result.frame_ms},
                 {"bytes", result.bytes},
                 {"alone", gnomon::json_of(result.alone.score)},
                 {"stretched", gnomon::json_of(result.stretched.score)},
                 {"hand_over", or_null(result.hand_over)},
                 {"shimmer", or_null(result.shimmer.overall)},
                 {"shimmer_in_cascade", or_null(result.shimmer.in_cascade)},
                 {"depth_bias", biases.depth_bias},
                 {"normal_bias", biases.normal_bias},
                 {"moment_bias", biases.moment_bias},
                 {"bleed", biases.bleed},
                 {"parameters", biases.parameters},
                 {"technique", technique_key(*result.shadow.technique)}});
    return json;
}

Json json_of(const Comparison& comparison, const ReportSubject& subject) {
    Json json{{"scene", subject.scene},
              {"camera", subject.camera},
              {"renderer", subject.renderer},
              {"software", subject.software},
              {"size", gnomon::json_of(comparison.shaded.size())},
              {"layout", layout_name(subject.shadow)},
              {"max_distance", subject.shadow.max_distance},
              {"stretched_distance", comparison.stretched_distance},
              {"tuned", subject.tuned},
              {"techniques", Json::object()}};
    for (const TechniqueResult& result : comparison.techniques) {
        (result.has_maps() ? json["techniques"][result.name] : json["mask_alone"]) = json_of(result);
    }
    const std::optional<Verdict> verdict = verdict_of(comparison);
    json["best"] = verdict ? Json(verdict->best->name) : Json();
    json["cheapest"] = verdict ? Json(verdict->cheapest->name) : Json();
    for (const FogResult& result : comparison.fog) {
        Json& row = json["fog"][std::string(result.name())];
        row = {{"error", result.error}, {"frame_ms", result.frame_ms}, {"fog_ms", result.fog_ms}};
        if (result.fog.technique == FogTechnique::march) row["steps"] = result.fog.steps;
    }
    return json;
}

std::string table_of(const Comparison& comparison) {
    size_t name_width = 14;  // Enough for every technique's plain name.
    for (const TechniqueResult& result : comparison.techniques) name_width = std::max(name_width, result.name.size());
    const auto padded = [&](std::string_view name) { return fmt::format("{:{}}", name, name_width); };
    std::string text = fmt::format("{}{:>24}{:>18}\n{}{:>8}{:>8}{:>8}{:>8}{:>10}{:>11}{:>12}{:>9}{:>7}\n", padded(""),
                                   "with the mask", "error alone", padded("technique"), "error", "leak", "acne",
                                   "as set", "stretched", "hand-over", "shimmer", "ms", "MB");
    for (const TechniqueResult& result : comparison.techniques) {
        const Score& score = result.with_mask.score;
        text += fmt::format("{}{:>7.2f}%{:>7.2f}%{:>7.2f}%{:>7.2f}%{:>9.2f}%{:>11}{:>12}{:>9.1f}{:>7.1f}\n",
                            padded(result.name), score.error, score.leak, score.acne, result.alone.score.error,
                            result.stretched.score.error, figure_text(result.hand_over, 4),
                            figure_text(result.shimmer.overall, shimmer_decimals(comparison)), result.frame_ms,
                            megabytes(result.bytes));
    }
    if (const std::optional<Verdict> verdict = verdict_of(comparison))
        text += fmt::format("\nBest: {}. Cheapest for its error: {}.\n", verdict->best->name, verdict->cheapest->name);
    if (!comparison.fog.empty()) text += fmt::format("\n{}{:>8}{:>10}\n", padded("fog"), "error", "added ms");
    for (const FogResult& result : comparison.fog)
        text += fmt::format("{}{:>7.2f}%{:>10.1f}\n", padded(result.name()), result.error, result.fog_ms);
    return text;
}

}  // namespace

Exit run_compare(const Options& options) {
    const OpenScene as_opened = open_scene_of(options);
    OpenScene open = as_opened;
    SceneDescription& description = open.description;
    const Light* light = find_shown_light(description.lights, description.capture.light);
    if (light == nullptr) fail("{}: there is nothing to compare, since the scene has no light", to_utf8(open.file));
    if (!light->cast_shadows) fail("light.{}.cast_shadows: there is nothing to compare, since it is off", light->name);
    const std::vector<TechniqueRef> chosen = techniques_to_compare(options.techniques, description.shadow);
    const Path page = options.output / "index.html";
    const Path figures = options.output / "compare.json";
    for (const Path& file : {page, figures}) require_writable(file, open);

    // Each technique is scored with the mask and without, whatever the scene file has switched off.
    MaskMode& mode = description.shadowmask.mode;
    if (mode == MaskMode::off || mode == MaskMode::baked_only) mode = MaskMode::distance;
    description.bake.shadowmask = true;
    description.capture.light = light->name;
    description.lights[light - description.lights.data()].bake = LightBake::indirect;
    description.capture.view = View::shaded;
    HeadlessRenderer renderer(options.device);
    const Camera& camera = camera_named(open, options.camera);
    const Comparison comparison = compare(renderer.get(), baked_frame(open, camera),
                                          {chosen, options.layouts, options.tune_first, console_progress()});
    renderer.print_device_messages();

    const auto render_command = [&](const ShadowSettings& shadow, bool with_mask) {
        SceneDescription drawn = description;
        drawn.shadow = shadow;
        if (!with_mask) drawn.shadowmask.mode = MaskMode::off;
        if (drawn.lights == as_opened.description.lights) drawn.capture = as_opened.description.capture;
        return render_command_text(as_opened, drawn, camera, options.scene_as_typed);
    };
    const ReportSubject subject{to_utf8(open.file.filename()),   camera.name,        gl::device().renderer,
                                gl::device().software,           options.tune_first, description.shadow,
                                command_text(options.arguments), render_command};
    Json json = json_of(comparison, subject);
    json["light"] = light->name;
    write_file(page, report_html(comparison, subject));
    write_file(figures, json_text(json));
    print_result(options, json, fmt::format("{}\nWrote {}\n", table_of(comparison), to_utf8(page)));
    return Exit::done;
}

}  // namespace gnomon
