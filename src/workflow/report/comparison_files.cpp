#include "workflow/report/comparison_files.h"

#include "core/output_folder.h"
#include "gl/device.h"
#include "scene/light/lights.h"
#include "settings/shadow_layout.h"
#include "settings/techniques.h"
#include "workflow/command_text.h"
#include "workflow/json.h"
#include "workflow/outputs.h"
#include "workflow/report/report.h"

namespace gnomon {
namespace {

constexpr const char* report_figures_name = "compare.json";

/// Every release has written these words, so they must not change.
bool comparison_has_made(const Path& file) {
    return file_holds(file, file.filename() == report_page_name ? "shadow techniques against ray-traced truth</title>"
                                                                : "\"stretched_distance\":");
}

OutputFolder comparison_folder(const OpenScene& open, const Path& folder) {
    return {folder, {"comparison", comparison_has_made}, input_files_of(open)};
}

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

}  // namespace

OpenScene prepared_for_comparison(OpenScene open) {
    SceneDescription& description = open.description;
    const Light* light = find_shown_light(description.lights, description.capture.light);
    if (light == nullptr) fail("{}: there is nothing to compare, since the scene has no light", to_utf8(open.file));
    if (!light->cast_shadows) fail("light.{}.cast_shadows: there is nothing to compare, since it is off", light->name);

    MaskMode& mode = description.shadowmask.mode;
    if (mode == MaskMode::off || mode == MaskMode::baked_only) mode = MaskMode::distance;
    description.bake.shadowmask = true;
    description.capture.light = light->name;
    description.lights[light - description.lights.data()].bake = LightBake::indirect;
    description.capture.view = View::shaded;
    return open;
}

void check_comparison_folder(const OpenScene& open, const Path& folder) {
    const OutputFolder output = comparison_folder(open, folder);
    for (const char* name : {report_page_name, report_figures_name}) output.check(name);
}

std::string write_comparison(const Comparison& comparison, const OpenScene& prepared, const Camera& camera,
                             const ComparisonOrigin& origin, const Path& folder) {
    const SceneDescription& description = prepared.description;
    const auto render_command = [&](const ShadowSettings& shadow, bool with_mask) {
        SceneDescription drawn = description;
        drawn.shadow = shadow;
        if (!with_mask) drawn.shadowmask.mode = MaskMode::off;
        if (drawn.lights == origin.opened.description.lights) drawn.capture = origin.opened.description.capture;
        return render_command_text(origin.opened, drawn, camera, origin.scene_as_typed, "");
    };
    const ReportSubject subject{to_utf8(prepared.file.filename()),
                                camera.name,
                                gl::device().renderer,
                                gl::device().software,
                                origin.tuned,
                                description.shadow,
                                command_text(origin.arguments),
                                render_command};
    Json json = json_of(comparison, subject);
    json["light"] = description.capture.light;
    std::string figures = json_text(json);
    OutputFolder output = comparison_folder(prepared, folder);
    output.add(report_page_name, report_html(comparison, subject));
    output.add(report_figures_name, figures);
    output.commit();
    return figures;
}

}  // namespace gnomon
