#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdlib>

#include "cli/commands/commands.h"
#include "settings/nearest_word.h"
#include "settings/settings_table.h"
#include "settings/technique_file.h"
#include "workflow/bundled_scenes.h"

namespace gnomon {
namespace {

ivec2 parse_size(const std::string& text) {
    const char* end = text.data() + text.size();
    ivec2 size(0);
    const char* cross = std::from_chars(text.data(), end, size.x).ptr;
    const bool whole = (*cross == 'x' || *cross == 'X') && std::from_chars(cross + 1, end, size.y).ptr == end;
    if (!whole || size.x < 1 || size.y < 1) {
        throw UsageError(fmt::format("--size: must be WIDTHxHEIGHT, like 1920x1080, not \"{}\"", text));
    }
    return size;
}

/// Unlike CLI::Range, it refuses NaN.
CLI::Validator between(double low, double high) {
    const auto check = [=](const std::string& text) {
        double value = 0;
        const bool good = CLI::detail::lexical_cast(text, value) && value >= low && value <= high;
        return good ? std::string() : fmt::format("must be a number from {} to {}, not \"{}\"", low, high, text);
    };
    return {check, ""};
}

/// The grammar. Commands share the fields of one Options.
class Parser {
public:
    Parser() {
        app_.allow_windows_style_options(false);  // On Windows, the path /scene.toml would be taken for an option.
        app_.set_version_flag("--version", "gnomon " GNOMON_VERSION);
        app_.footer(
            "With no command, gnomon opens SCENE, or the showcase, in the viewer.\n"
            "Exit status: 0 done, 1 bad input or a failure, 2 bad usage, 3 diff is over its threshold.");
        app_.require_subcommand(0, 1);
        add_scene_options(app_);
        add_light(app_);
        add_device_options(app_);
        add_path(app_, "--shaders", shaders_,
                 "Load the viewer's shaders from this folder, and reload them when they change")
            ->type_name("DIR");
        add_render();
        add_output(scene_command("bake", "Bake the lightmap and the shadowmask into the cache", run_bake), "DIR",
                   "Also export meshes, lightmaps and a scene file to this folder");
        add_compare();
        add_tune();
        add_bench();
        scene_command("info", "Show triangles, bounds, materials, lights and warnings", run_info);
        add_diff();
        add_device(command("devices", "List the OpenGL devices, their limits, and which would draw", run_devices));
        command("cache", "Show where the bakes are kept, and their size", run_cache)
            .add_flag("--clear", options_.clear_cache, "Remove them all");
        command("settings", "Print the reference of every scene-file key, as Markdown", run_settings);
    }

    std::optional<Options> parse(int argc, const char* const* argv) {
        if (const char* device = std::getenv("GNOMON_DEVICE")) options_.device.device = device;
        options_.device.debug = std::getenv("GNOMON_GL_DEBUG") != nullptr;
        try {
            app_.parse(argc, argv);
        } catch (const CLI::Success& request) {
            app_.exit(request);
            return {};
        } catch (const CLI::ParseError& error) {
            refuse_mistyped_command(argc > 1 ? argv[1] : "");
            throw UsageError(error.what());
        }
        if (options_.command == nullptr) refuse_mistyped_command(to_utf8(options_.scene));
        if (options_.command != nullptr && app_.count("SCENE") > 0)
            throw UsageError("the command must come before SCENE");
        if (options_.command != nullptr) refuse_unused_device_options();
        options_.scene = bundled_scene_named(options_.scene).value_or(options_.scene);
        options_.overrides.insert(options_.overrides.end(), capture_overrides_.begin(), capture_overrides_.end());
        if (!shaders_.empty()) options_.shader_folder = shaders_;
        return options_;
    }

private:
    /// Before the command they are parsed as the viewer's, and so would pass unnoticed.
    void refuse_unused_device_options() const {
        const CLI::App& chosen = *app_.get_subcommands().front();
        for (const char* name : {"--light", "--device", "--profile", "--gl-debug"}) {
            if (app_.count(name) > 0 && chosen.get_option_no_throw(name) == nullptr) {
                throw UsageError(fmt::format("{}: `{}` does not use it", name, chosen.get_name()));
            }
        }
    }

    /// A word that is no command, file or bundled scene.
    void refuse_mistyped_command(const std::string& word) const {
        const Path path = path_from_utf8(word);
        std::vector<std::string_view> names;
        for (const CLI::App* known : app_.get_subcommands({})) names.emplace_back(known->get_name());
        if (word.empty() || word[0] == '-' || path.has_extension() || path.has_parent_path()) return;
        if (std::ranges::count(names, word) > 0 || bundled_scene_named(path)) return;
        throw UsageError(
            fmt::format("\"{}\" is no command or scene; did you mean \"{}\"?", word, nearest_word(word, names)));
    }

    static CLI::Option* add_text(CLI::App& app, const std::string& name, const std::string& help,
                                 const std::function<void(const std::string&)>& take) {
        return app.add_option_function<std::string>(name, take, help);
    }

    static CLI::Option* add_path(CLI::App& app, const std::string& name, Path& path, const std::string& help) {
        return add_text(app, name, help,
                        [&path, name](const std::string& text) {
                            if (text.empty()) throw UsageError(name + ": is empty");
                            path = path_from_utf8(text);
                        })
            ->type_name("FILE");
    }

    CLI::Option* add_output(CLI::App& app, const std::string& kind, const std::string& help) {
        return add_path(app, "-o,--output", options_.output, help)->type_name(kind);
    }

    void add_threads(CLI::App& app) {
        app.add_option("--threads", options_.threads, "For the CPU work; it never changes a result")
            ->type_name("N")
            ->check(between(1, 4096));
    }

    CLI::Option* add_scene_options(CLI::App& app) {
        const auto set = [this](const std::vector<std::string>& assignments) {
            for (const std::string& text : assignments) {
                if (text.find('=') == std::string::npos) throw UsageError("--set " + text + ": must be KEY=VALUE");
                options_.overrides.push_back(text);
            }
        };
        app.add_option_function<std::vector<std::string>>("--set", set, "Override a key of the scene file; repeatable")
            ->type_name("KEY=VALUE")
            ->allow_extra_args(false);
        app.add_option("--camera", options_.camera, "Default: the first")->type_name("NAME");
        add_text(app, "--size", "Default: 1920x1080", [this](const std::string& text) {
            const ivec2 size = options_.size.emplace(parse_size(text));
            capture_overrides_.push_back(fmt::format("capture.size=[{}, {}]", size.x, size.y));
        })->type_name("WxH");
        const auto time = [this](double seconds) {
            capture_overrides_.push_back(fmt::format("capture.time={}", seconds));
        };
        app.add_option_function<double>("--time", time, "Of the animation; default: 0")
            ->type_name("SECONDS")
            ->check(between(Range{}.min, Range{}.max));
        add_text(app, "--view", "Default: shaded",
                 [this](const std::string& name) { capture_overrides_.push_back("capture.view=" + name); })
            ->type_name("NAME")
            ->check(CLI::IsMember(std::vector<std::string>(view_names().begin(), view_names().end())));
        add_threads(app);
        return add_path(app, "SCENE", options_.scene,
                        "A scene file, a bare .obj, .gltf or .glb, or a bundled scene's name");
    }

    CLI::App& command(const std::string& name, const std::string& help, Exit (*run)(const Options&)) {
        CLI::App& app = *app_.add_subcommand(name, help)->callback([this, run] { options_.command = run; });
        app.footer("");
        app.add_flag("--json", options_.json, "Print one JSON object");
        return app;
    }

    CLI::App& scene_command(const std::string& name, const std::string& help, Exit (*run)(const Options&)) {
        CLI::App& app = command(name, help, run);
        add_scene_options(app)->required();
        return app;
    }

    CLI::App& drawing_command(const std::string& name, const std::string& help, Exit (*run)(const Options&)) {
        CLI::App& app = scene_command(name, help, run);
        add_light(app);
        add_device_options(app);
        return app;
    }

    void add_light(CLI::App& app) {
        add_text(app, "--light", "Whose visibility the views and the scores show; default: the sun, else the first",
                 [this](std::string name) {
                     capture_overrides_.push_back("capture.light=" + value_text({"", &name}));
                 })
            ->type_name("NAME");
    }

    void add_device(CLI::App& app) {
        app.add_option("--device", options_.device.device,
                       "An index from `gnomon devices`, part of a name, or software")
            ->type_name("DEVICE");
    }

    void add_device_options(CLI::App& app) {
        add_device(app);
        add_text(app, "--profile", "The kind of device to tune the renderer for; default: auto",
                 [this](const std::string& name) {
                     if (name != "auto")
                         options_.device.profile = name == "gpu" ? gl::gpu_profile : gl::software_profile;
                 })
            ->type_name("KIND")
            ->check(CLI::IsMember({"auto", "gpu", "software"}));
        app.add_flag("--gl-debug", options_.device.debug, "Have the driver describe OpenGL errors; slower");
    }

    void add_render() {
        CLI::App& app = drawing_command("render", "Capture a picture, without a display", run_render);
        add_output(app, "FILE", "A .png or .exr; the scene file that reproduces it is written beside it")->required();
        app.add_flag("--all-cameras", options_.all_cameras, "One picture per camera, as FILE-CAMERA")
            ->excludes("--camera");
        CLI::Option* sequence =
            app.add_option("--sequence", options_.sequence, "This many pictures from --time on, as FILE-0000");
        sequence->type_name("COUNT")->check(between(1, 1e6));
        app.add_option("--fps", options_.fps, "Pictures of the sequence per second; default: 30")
            ->type_name("RATE")
            ->check(between(1e-6, 1e6))
            ->needs(sequence);
    }

    void add_compare() {
        CLI::App& app = drawing_command("compare", "Score every technique against ray-traced truth", run_compare);
        add_output(app, "DIR", "The folder for index.html and compare.json")->required();
        std::vector<std::string> names;
        for (const Technique& technique : techniques()) names.emplace_back(technique.name);
        const auto is_technique = [names](const std::string& name) {
            if (names_technique_file(name) || std::ranges::count(names, name) > 0) return std::string();
            return fmt::format("must be among {}, or a .glsl file, not \"{}\"", fmt::join(names, ", "), name);
        };
        app.add_option("--techniques", options_.techniques, "Only these names or .glsl files, with commas between")
            ->type_name("NAMES")
            ->delimiter(',')
            ->allow_extra_args(false)
            ->check(is_technique);
        app.add_option("--layouts", options_.layouts, "Score under each of these; default: the scene's own")
            ->type_name("NAMES")
            ->delimiter(',')
            ->allow_extra_args(false)
            ->check(CLI::IsMember({"pages", "cascades"}));
        app.add_flag("--tune", options_.tune_first, "Tune each technique's biases for this view first");
    }

    void add_tune() {
        CLI::App& app = drawing_command("tune", "Search the technique's biases, bleed and parameters", run_tune);
        add_output(app, "NEW.toml", "The scene file to write")->required();
        app.add_option("--minimise,--minimize", options_.tune_goal, "The figure to lower; default: error")
            ->type_name("FIGURE")
            ->check(CLI::IsMember({"error", "leak", "acne"}));
    }

    void add_bench() {
        CLI::App& app = drawing_command("bench", "Time the frame and its passes", run_bench);
        add_text(app, "--motion", "What moves between frames; default: none",
                 [this](const std::string& name) {
                     options_.motion =
                         static_cast<BenchMotion>(std::ranges::find(motion_names, name) - motion_names.begin());
                 })
            ->type_name("WHAT")
            ->check(CLI::IsMember(std::vector<std::string>(motion_names.begin(), motion_names.end())));
        app.add_option("--frames", options_.frames, fmt::format("To time; default: {}", options_.frames))
            ->type_name("N")
            ->check(between(1, 1e5));
    }

    void add_diff() {
        CLI::App& app = command("diff", "Measure how two pictures differ", run_diff);
        add_path(app, "A", options_.picture, "The picture to judge")->required();
        add_path(app, "B", options_.reference, "The reference; its transparent pixels are left out")->required();
        add_output(app, "MAP.png", "A heat map: red where A is brighter, blue where it is darker");
        const auto limit = [this](double percent) { options_.max_error = percent; };
        app.add_option_function<double>("--max-error", limit, "Exit with status 3 above this mean error")
            ->type_name("PERCENT")
            ->check(between(0, 1e12));
        add_threads(app);
    }

    CLI::App app_{"Gnomon: see, tune and trust real-time shadows.", "gnomon"};
    Options options_;
    std::vector<std::string> capture_overrides_;
    Path shaders_;
};

}  // namespace

std::optional<Options> parse_command_line(int argc, const char* const* argv) {
    return Parser().parse(argc, argv);
}

}  // namespace gnomon
