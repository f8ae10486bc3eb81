#include "viewer/jobs/output_tasks.h"

#include "core/output_folder.h"
#include "gl/errors.h"
#include "render/renderer.h"
#include "settings/scene_file.h"
#include "settings/techniques.h"
#include "workflow/bake_keeper.h"
#include "workflow/export_scene.h"
#include "workflow/outputs.h"
#include "workflow/report/comparison_files.h"
#include "workflow/step_progress.h"
#include "workflow/sweep/sweep.h"

namespace gnomon::viewer {
namespace {

/// A sweep opens its scene again for each value, and a report's commands name theirs, so the edits must be in a file.
OpenScene saved_and_reopened(const OpenScene& edited, const Path& file, const std::string& kind) {
    OutputFolder output(file.parent_path(), {kind, is_side_file}, input_files_of(edited));
    output.add(file.filename(), side_file_text(edited.description, file.parent_path()));
    output.commit();
    return open_scene(file, {}, &edited);
}

std::vector<std::string> compare_arguments(const Path& scene, const Path& folder, const CompareOptions& options) {
    std::vector<std::string> keys;
    for (const TechniqueRef& technique : options.techniques) {
        if (technique->storage != MapStorage::none) keys.push_back(technique_key(*technique));
    }
    const auto listed = [](const std::vector<std::string>& words) { return fmt::format("{}", fmt::join(words, ",")); };
    std::vector<std::string> arguments{"compare", to_utf8(scene), "-o", to_utf8(folder), "--techniques", listed(keys)};
    if (!options.layouts.empty()) arguments.insert(arguments.end(), {"--layouts", listed(options.layouts)});
    if (options.tune) arguments.emplace_back("--tune");
    return arguments;
}

/// The window's renderer belongs to the main thread, so a task has a context and a renderer of its own.
class TaskRenderer {
public:
    TaskRenderer(const ContextBinder& bind, const OutputPlaces& places)
        : context_(bind()), renderer_(places.shader_folder) {}

    Renderer& get() { return renderer_; }

    Warnings with_own_warnings(Warnings warnings) {
        add_new_warnings(warnings, renderer_.take_warnings());
        add_new_warnings(warnings, gl::take_debug_errors());
        return warnings;
    }

private:
    std::shared_ptr<void> context_;
    Renderer renderer_;
};

}  // namespace

OutputJob::Task export_task(const OutputPlaces& places) {
    return [places](const OpenScene& edited, const Progress& progress) {
        const OpenScene open = without_grounds(edited);
        check_export(open, places.folder);
        BakeKeeper keeper(places.cache_folder);
        const auto lighting = keeper.lighting_for(bake_input_of(open), step_progress(progress, "", 0, 2));
        Warnings warnings = keeper.take_warnings();
        add_new_warnings(warnings,
                         export_scene(open, *lighting, places.folder, step_progress(progress, "", 1, 2)).warnings);
        return OutputJob::Result{"Exported " + to_utf8(places.folder / exported_scene_name), warnings};
    };
}

OutputJob::Task compare_task(const OutputPlaces& places, const CompareOptions& options, const ContextBinder& bind) {
    return [=](const OpenScene& edited, const Progress& progress) {
        check_comparison_folder(edited, places.folder);
        const OpenScene saved = saved_and_reopened(edited, places.folder / "compare.toml", "comparison");
        const OpenScene open = prepared_for_comparison(saved);
        const Camera& camera = open.description.cameras.front();
        BakeKeeper keeper(places.cache_folder);
        Frame frame = frame_of(open.description, open.scene, open.sky, camera);
        use_bake(frame, keeper.lighting_for(bake_input_of(open), progress));

        TaskRenderer renderer(bind, places);
        CompareOptions watched = options;
        watched.progress = progress;
        const Comparison comparison = compare(renderer.get(), frame, watched);
        progress.throw_if_cancelled();
        const ComparisonOrigin origin{saved, saved.file, compare_arguments(saved.file, places.folder, options),
                                      options.tune};
        write_comparison(comparison, open, camera, origin, places.folder);
        return OutputJob::Result{"Wrote " + to_utf8(places.folder / report_page_name),
                                 renderer.with_own_warnings(keeper.take_warnings())};
    };
}

OutputJob::Task sweep_task(const OutputPlaces& places, const std::vector<Variation>& variations,
                           const ContextBinder& bind) {
    check_variations(variations, {});
    return [=](const OpenScene& edited, const Progress& progress) {
        const SweepRequest request{.variations = variations,
                                   .folder = places.folder,
                                   .cache_folder = places.cache_folder,
                                   .progress = progress};
        check_sweep_folder(edited, request);
        const OpenScene open = saved_and_reopened(edited, places.folder / "sweep.toml", "sweep");

        TaskRenderer renderer(bind, places);
        const Sweep result = sweep(renderer.get(), open, request);
        return OutputJob::Result{fmt::format("Wrote {} pictures and their scores; see {}", result.rows.size(),
                                             to_utf8(places.folder / "sweep.png")),
                                 renderer.with_own_warnings(result.warnings)};
    };
}

}  // namespace gnomon::viewer
