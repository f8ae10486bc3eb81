#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdlib>

#include "cli/commands/commands.h"
#include "settings/misspelling.h"
#include "settings/settings_table.h"
#include "settings/technique_file.h"
#include "workflow/bundled_scenes.h"
#include "workflow/sweep/sweep.h"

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

PixelRect parse_crop(const std::string& text) {
    std::array<int, 4> numbers{};
    const char* at = text.c_str();
    bool good = true;
    for (size_t index = 0; good && index < numbers.size(); ++index) {
        const auto [end, error] = std::from_chars(at, text.c_str() + text.size(), numbers[index]);
        good = error == std::errc() && *end == (index + 1 < numbers.size() ? ',' : '\0') &&
               numbers[index] >= (index < 2 ? 0 : 1);
        at = end + 1;
    }
    if (!good)
        throw UsageError(fmt::format("--crop: must be X,Y,WIDTH,HEIGHT, like 800,400,200,100, not \"{}\"", text));
    return {{numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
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
            "Exit status: 0 done, 1 bad input or a failure, 2 bad usage, 3 a picture is past a threshold.");
        app_.require_subcommand(0, 1);
        add_scene_options(app_);
        add_view(app_);
        add_light(app_);
        add_device_options(app_);
        add_path(app_, "--shaders", shaders_,
                 "Load the viewer's shaders from this folder, and reload them when they change")
            ->type_name("DIR");
        add_render();
        add_bake();
        add_compare();
        add_score();
        add_sweep();
        add_check();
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
        if (options_.command != nullptr) check_options_of(*app_.get_subcommands().front());
        options_.arguments.assign(argv + std::min(argc, 1), argv + argc);
        options_.scene_as_typed = options_.scene;
        options_.scene = bundled_scene_named(options_.scene).value_or(options_.scene);
        options_.overrides.insert(options_.overrides.end(), capture_overrides_.begin(), capture_overrides_.end());
        if (!shaders_.empty()) options_.shader_folder = shaders_;
        if (options_.command == run_sweep) parse_variations();
        return options_;
    }

private:
    /// Options before the command are parsed as the viewer's, so the command's own grammar has not seen them.
    void check_options_of(const CLI::App& chosen) {
        if (app_.count("SCENE") > 0) throw UsageError("the command must come before SCENE");
        for (const CLI::Option* early : app_.get_options()) {
            if (early->count() == 0) continue;
            const std::string name = early->get_name();
            const CLI::Option* own = chosen.get_option_no_throw(name);
            if (own == nullptr) throw UsageError(fmt::format("{}: `{}` does not use it", name, chosen.get_name()));
            if (own->count() > 0 && name != "--set") throw UsageError(name + ": is given twice");
        }
        if (options_.all_cameras && app_.count("--camera") > 0) throw UsageError("--camera excludes --all-cameras");
        if (options_.command != run_bake || !options_.output.empty()) return;
        for (const std::string name : {"--camera", "--size", "--view"}) {
            if (app_.count(name) + chosen.count(name) > 0) throw UsageError(name + ": `bake` uses it only with -o");
        }
    }

    void parse_variations() {
        try {
            for (const std::string& text : variations_) options_.variations.push_back(parse_variation(text));
            check_variations(options_.variations, options_.overrides);
        } catch (const Error& error) {
            throw UsageError(error.what());
        }
    }

    /// A word that is no command, file or bundled scene.
    void refuse_mistyped_command(const std::string& word) const {
        const Path path = path_from_utf8(word);
        std::vector<std::string_view> names;
        for (const CLI::App* known : app_.get_subcommands({})) names.emplace_back(known->get_name());
        if (word.empty() || word[0] == '-' || path.has_extension() || path.has_parent_path()) return;
        if (std::ranges::count(names, word) > 0 || bundled_scene_named(path)) return;
        throw UsageError(fmt::format("\"{}\" is no command or scene{}", word, suggestion(word, names)));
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
        app.add_option("--camera", options_.camera, "A name or an index; default: the first")->type_name("NAME");
        add_text(app, "--size", "Default: the scene file's, else 1920x1080", [this](const std::string& text) {
            const ivec2 size = options_.size.emplace(parse_size(text));
            capture_overrides_.push_back(fmt::format("capture.size=[{}, {}]", size.x, size.y));
        })->type_name("WxH");
        const auto time = [this](double seconds) {
            capture_overrides_.push_back(fmt::format("capture.time={}", seconds));
        };
        app.add_option_function<double>("--time", time, "Of the animation; default: 0")
            ->type_name("SECONDS")
            ->check(between(Range{}.min, Range{}.max));
        add_threads(app);
        return add_path(app, "SCENE", options_.scene, "A scene file, a model file, or a bundled scene's name");
    }

    void add_view(CLI::App& app) {
        add_text(app, "--view", "Default: the scene file's, else shaded",
                 [this](const std::string& name) { capture_overrides_.push_back("capture.view=" + name); })
            ->type_name("NAME")
            ->check(CLI::IsMember(std::vector<std::string>(view_names().begin(), view_names().end())));
    }

    void add_crop(CLI::App& app) {
        add_text(app, "--crop", "Only this rectangle of the picture, in pixels from the top left",
                 [this](const std::string& text) { options_.crop = parse_crop(text); })
            ->type_name("X,Y,W,H");
    }

    void add_thresholds(CLI::App& app) {
        const auto add = [&](const std::string& name, std::optional<double>& limit, const std::string& help) {
            app.add_option_function<double>(
                   name, [&limit](double percent) { limit = percent; }, help)
                ->type_name("PERCENT")
                ->check(between(0, 1e12));
        };
        add("--max-error", options_.thresholds.max_error, "Exit with status 3 above this mean error");
        add("--max-difference", options_.thresholds.max_difference, "Exit with status 3 if any pixel is further off");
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
        add_view(app);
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
        app.add_flag("--rebake", options_.rebake, "Bake again for each picture in which a light has moved")
            ->needs(sequence);
        add_crop(app);
    }

    void add_bake() {
        CLI::App& app = scene_command("bake", "Bake the lightmap and the shadowmask into the cache", run_bake);
        add_output(app, "DIR", "Also export meshes, lightmaps and a scene file to this folder");
        app.add_flag("--obj", options_.exports_obj, "With -o: also write static.obj, whose UVs are the lightmap's")
            ->needs("-o");
        app.add_flag("--glb", options_.exports_glb_only, "With -o: write only scene.glb and preview.html")
            ->needs("-o")
            ->excludes("--obj");
    }

    void add_compare() {
        CLI::App& app = drawing_command("compare", "Score every technique against ray-traced truth", run_compare);
        app.remove_option(app.get_option("--view"));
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

    void add_score() {
        CLI::App& app = command("score", "Judge any engine's picture of visibility against the truth", run_score);
        add_scene_options(app)->required();
        add_path(app, "PICTURE", options_.picture, "Linear: 1 where the light reaches, and 0 in shadow")->required();
        app.get_option("--size")->description("Default: the picture's");
        add_light(app);
        add_crop(app);
        add_output(app, "MAP.png", "A heat map: red where the picture is too bright, blue where it is too dark");
        app.add_flag("--flip", options_.flip, "The picture is upside down");
        app.add_flag("--srgb", options_.srgb, "The picture is sRGB-encoded");
        add_thresholds(app);
    }

    void add_sweep() {
        CLI::App& app = drawing_command("sweep", "Draw, score and time each value of one or two keys", run_sweep);
        add_output(app, "DIR", "The folder for the pictures, the figures, the plot and the contact sheet")->required();
        app.add_option("--vary", variations_, "A,B,C or FROM:TO:COUNT or FROM:TO:COUNT:log; twice for a grid")
            ->type_name("KEY=VALUES")
            ->allow_extra_args(false)
            ->required();
        add_crop(app);
    }

    void add_check() {
        CLI::App& app = command("check", "Draw a folder's captures again, and report those that differ", run_check);
        add_path(app, "DIR", options_.captures, "Holds pictures with their side files, at any depth")
            ->type_name("")
            ->required();
        add_output(app, "DIR", "The folder for index.html and junit.xml");
        app.add_flag("--update", options_.update, "Replace the pictures that differ");
        add_thresholds(app);
        add_device_options(app);
        add_threads(app);
        app.footer("With no threshold, any difference fails.");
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
        add_thresholds(app);
        add_threads(app);
    }

    CLI::App app_{"Gnomon: see, tune and trust real-time shadows.", "gnomon"};
    Options options_;
    std::vector<std::string> capture_overrides_;
    std::vector<std::string> variations_;
    Path shaders_;
};

}  // namespace

std::optional<Options> parse_command_line(int argc, const char* const* argv) {
    return Parser().parse(argc, argv);
}

}  // namespace gnomon
