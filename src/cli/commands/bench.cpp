#include "cli/commands/commands.h"
#include "cli/commands/json.h"
#include "cli/commands/session.h"
#include "gl/device.h"
#include "settings/shadow_layout.h"
#include "settings/techniques.h"

namespace gnomon {

Exit run_bench(const Options& options) {
    const OpenScene open = open_scene_of(options);
    HeadlessRenderer renderer(options.device);
    const Frame frame = baked_frame(open, camera_named(open, options.camera));
    const BenchResult result = bench(
        renderer.get(), frame, {options.motion, options.frames, true, console_progress(), open.description.lights});
    renderer.print_device_messages();

    const gl::Device& device = gl::device();
    const std::string_view motion = motion_names.at(static_cast<size_t>(options.motion));
    const size_t bytes = renderer.get().total_bytes();
    const size_t shadow_bytes = renderer.get().shadow_bytes();
    std::string text = fmt::format("{}{}\n{}x{}, {} on {}, motion {}, {} frames\n\n{:<24}{:>10}{:>10}\n",
                                   device.renderer, device.software ? ", a software renderer" : "", frame.size.x,
                                   frame.size.y, frame.shadow.technique->name, layout_name(frame.shadow), motion,
                                   options.frames, "ms", "median", "mean");
    const auto add_row = [&text](std::string_view name, const Timing& timing) {
        text += fmt::format("{:<24}{:>10.2f}{:>10.2f}\n", name, timing.median, timing.mean);
    };
    Json medians = Json::object(), means = Json::object();
    for (const auto& [name, timing] : result.passes) {
        medians[name] = timing.median;
        means[name] = timing.mean;
        add_row("  " + name, timing);
    }
    add_row("frame", result.frame);
    const MeanWork& work = result.work;
    text += fmt::format(
        "\nA frame: {:.0f} draw calls, {:.1f} read-backs, {:.0f} triangles; for shadows {:.0f} triangles and {:.0f} "
        "texels, with {:.0f} of {:.0f} pages drawn\n",
        work.draw_calls, work.read_backs, work.triangles, work.shadow_triangles, work.shadow_texels, work.pages_drawn,
        work.pages_read);
    text +=
        fmt::format("Video memory: {:.1f} MB, of which shadows {:.1f} MB\n", megabytes(bytes), megabytes(shadow_bytes));

    const Json json{{"renderer", device.renderer},
                    {"software", device.software},
                    {"profile", gl::profile().name},
                    {"size", json_of(frame.size)},
                    {"technique", frame.shadow.technique->name},
                    {"layout", layout_name(frame.shadow)},
                    {"motion", motion},
                    {"frames", options.frames},
                    {"frame_ms", result.frame.median},
                    {"frame_mean_ms", result.frame.mean},
                    {"frame_min_ms", result.frame.fastest},
                    {"frame_max_ms", result.frame.slowest},
                    {"passes", medians},
                    {"passes_mean", means},
                    {"work",
                     {{"draw_calls", work.draw_calls},
                      {"read_backs", work.read_backs},
                      {"triangles", work.triangles},
                      {"shadow_triangles", work.shadow_triangles},
                      {"shadow_texels", work.shadow_texels},
                      {"pages_drawn", work.pages_drawn},
                      {"pages_read", work.pages_read}}},
                    {"bytes", bytes},
                    {"shadow_bytes", shadow_bytes}};
    print_result(options, json, text);
    return Exit::done;
}

}  // namespace gnomon
