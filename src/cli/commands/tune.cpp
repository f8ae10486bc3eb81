#include "measure/tune.h"

#include "cli/commands/commands.h"
#include "cli/commands/json.h"
#include "cli/commands/session.h"
#include "scene/light/resolve_lights.h"
#include "settings/scene_file.h"
#include "settings/techniques.h"
#include "workflow/outputs.h"

namespace gnomon {
namespace {

std::vector<Frame> frames_to_tune(OpenScene open, const Options& options) {
    open.description.capture.view = View::visibility;
    // Only the mask is needed, and it depends on none of these.
    open.description.bake.samples = 1;
    open.description.bake.bounces = 0;
    open.description.bake.denoiser = Denoiser::none;
    const Frame chosen = baked_frame(open, camera_named(open, options.camera));
    if (!options.camera.empty()) return {chosen};
    std::vector<Frame> frames;
    for (const Camera& camera : open.description.cameras) {
        frames.push_back(frame_of(open.description, open.scene, open.sky, camera));
        use_bake(frames.back(), chosen.baked);
    }
    return frames;
}

Json json_of(const Biases& biases, const Score& score) {
    Json json = gnomon::json_of(score);
    json.update({{"depth_bias", biases.depth_bias},
                 {"normal_bias", biases.normal_bias},
                 {"moment_bias", biases.moment_bias},
                 {"bleed", biases.bleed},
                 {"parameters", biases.parameters}});
    return json;
}

std::string row_of(std::string_view name, const Biases& biases, const Score& score) {
    return fmt::format("{:<7}{:>11.3g}{:>13.3g}{:>13.2g}{:>7.3g}{:>8.2f}%{:>7.2f}%{:>7.2f}%\n", name, biases.depth_bias,
                       biases.normal_bias, biases.moment_bias, biases.bleed, score.error, score.leak, score.acne);
}

std::string parameter_rows(const TuneResult& result) {
    std::string text;
    for (const auto& [name, value] : result.biases_after.parameters)
        text += fmt::format("\n{}: from {} to {}", name, result.biases_before.parameters.at(name), value);
    return text.empty() ? text : text + "\n";
}

TuneGoal tune_goal_named(std::string_view name) {
    if (name == "leak") return &Score::leak;
    return name == "acne" ? &Score::acne : &Score::error;
}

/// The first line of the output. Its hash tells a file that is as tune left it from one that the user has edited.
std::string marker_for(std::string_view rest) {
    return fmt::format("# Written by gnomon tune, which replaces it only while it is unchanged: {}\n",
                       Hash().add(rest).hex());
}

/// An empty file has nothing to lose.
void require_replaceable(const Path& file) {
    std::error_code absent;
    const std::string text = std::filesystem::exists(file, absent) ? read_file(file) : "";
    if (text.empty() || text.starts_with(marker_for(std::string_view(text).substr(text.find('\n') + 1)))) return;
    fail("{}: tune did not write this file as it stands, so it is not written over; choose another name",
         to_utf8(file));
}

}  // namespace

Exit run_tune(const Options& options) {
    const OpenScene open = open_scene_of(options);
    if (!is_scene_file(options.output)) fail("{}: a scene file's name must end in .toml", to_utf8(options.output));
    require_writable(options.output, open);
    require_replaceable(options.output);
    require_shadow_maps(frame_of(open.description, open.scene, open.sky, open.description.cameras.front()));

    HeadlessRenderer renderer(options.device);
    Tuner tuner(frames_to_tune(open, options), tune_goal_named(options.tune_goal));
    const Progress progress = console_progress();
    const Stopwatch clock;
    while (tuner.step(renderer.get(), 0)) progress.report("tuning", tuner.progress());
    renderer.print_device_messages();

    const TuneResult result = tuner.result();
    SceneDescription tuned = unresolved(open.description);
    tuned.shadow = with_biases(tuned.shadow, result.biases_after);
    const std::string text = scene_file_text(tuned, options.output.parent_path());
    require_replaceable(options.output);  // It may have been saved during the search.
    write_file(options.output, marker_for(text) + text);

    const Json json{{"technique", tuned.shadow.technique->name},
                    {"minimised", options.tune_goal},
                    {"before", json_of(result.biases_before, result.before)},
                    {"after", json_of(result.biases_after, result.after)},
                    {"trials", result.trials},
                    {"seconds", clock.seconds()},
                    {"scene", to_utf8(options.output)}};
    print_result(options, json,
                 fmt::format("        depth_bias  normal_bias  moment_bias  bleed    error    leak    acne\n{}{}{}"
                             "\n{} trials in {:.0f} s. Wrote {}\n",
                             row_of("before", result.biases_before, result.before),
                             row_of("after", result.biases_after, result.after), parameter_rows(result), result.trials,
                             clock.seconds(), to_utf8(options.output)));
    return Exit::done;
}

}  // namespace gnomon
