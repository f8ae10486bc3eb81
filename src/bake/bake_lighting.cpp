// The entry point: takes what it can from an earlier bake, the cache and imported files, and bakes the rest.
#include "bake/bake_data.h"
#include "bake/cache.h"
#include "bake/finish/oidn.h"
#include "bake/keys.h"
#include "core/memory.h"

namespace gnomon {
namespace bake {
namespace {

/// Attaches the imported lighting to a bake or a preview. Those with the same layout share one merged atlas.
struct ImportMerger {
    std::shared_ptr<const ImportedLighting> imported;
    std::shared_ptr<const MergedAtlas> merged;

    std::shared_ptr<const Bake> operator()(std::shared_ptr<const Bake> own) {
        if (!imported || own->merged) return own;
        const auto& layout = own->own_pages ? own->own_pages->layout : own->layout;
        if (!merged || !merged->was_made_for(layout)) merged = std::make_shared<MergedAtlas>(layout, imported);
        auto whole = std::make_shared<Bake>(*own);
        whole->merged = merged;
        return whole;
    }
};

std::shared_ptr<const Bake> bake_afresh(const BakeInput& input, const BakeOptions& options, ImportMerger& merge,
                                        std::map<std::string, double>& seconds) {
    const auto bake = std::make_shared<Bake>(run_stages(input, options, seconds));
    bake->reflections = nullptr;  // Those of the previews.
    if (wanted_reflection_size(input) == 0) return bake;
    const Stopwatch stopwatch;
    const std::vector<ProbeBox> places = merge.imported ? merge.imported->reflection_places : std::vector<ProbeBox>();
    bake->reflections =
        std::make_shared<const SplitReflections>(bake_reflections(*merge(bake), input, places, options.progress));
    seconds["reflections"] = stopwatch.seconds();
    return bake;
}

BakeResult bake_or_load(const BakeInput& input, const BakeOptions& options, ImportMerger& merge) {
    const bool traces = needs_texels(*input.scene) || needs_probes(input);
    if (traces && input.settings.denoiser == Denoiser::oidn) require_oidn();
    BakeResult result{.seconds = {{"unwrap", 0}}};
    const Hash key = bake_key(input);
    if (options.previous && options.previous->finished && options.previous->key == key) {
        result.bake = options.previous;
    } else if (options.cache_folder && traces) {
        result.bake = load_cached(*options.cache_folder, key, result.warnings);
    }
    result.cached = result.bake != nullptr || !traces;
    if (!result.bake) {
        result.bake = bake_afresh(input, options, merge, result.seconds);
        release_free_memory();
        if (options.cache_folder && traces) store_cached(*options.cache_folder, *result.bake, result.warnings);
    }
    return result;
}

}  // namespace
}  // namespace bake

BakeResult bake_lighting(const BakeInput& input, const BakeOptions& options) {
    const Stopwatch stopwatch;
    Warnings import_warnings;
    bake::ImportMerger merge{import_lighting(*input.scene, input.lights, input.settings, import_warnings)};
    BakeOptions merging = options;
    if (options.on_preview) {
        merging.on_preview = [&](std::shared_ptr<const Bake> preview) {
            options.on_preview(merge(std::move(preview)));
        };
    }
    BakeResult result = bake::bake_or_load(input, merging, merge);
    result.bake = merge(result.bake);
    result.covered_texels = result.bake->covered_texels + (merge.imported ? merge.imported->covered_texels : 0);
    result.warnings.insert(result.warnings.end(), import_warnings.begin(), import_warnings.end());
    result.warnings.insert(result.warnings.end(), result.bake->warnings.begin(), result.bake->warnings.end());
    result.seconds["total"] = stopwatch.seconds();
    return result;
}

}  // namespace gnomon
