#include "cli/commands/commands.h"
#include "cli/commands/json.h"
#include "cli/commands/lamp_masks.h"
#include "cli/commands/session.h"
#include "cli/console.h"
#include "io/lightmaps/export.h"
#include "workflow/capture.h"
#include "workflow/export_scene.h"

namespace gnomon {

Exit run_bake(const Options& options) {
    OpenScene open = options.output.empty() ? open_scene_of(options) : without_grounds(open_scene_of(options));
    open.description = seen_from(open.description, camera_named(open, options.camera));
    const ExportForm whole = options.exports_obj ? ExportForm::with_obj : ExportForm::whole;
    const ExportForm form = options.exports_glb_only ? ExportForm::glb_only : whole;
    const Path exported = options.output / (options.exports_glb_only ? scene_glb_name : exported_scene_name);
    if (!options.output.empty()) check_export(open, options.output, form);

    const BakeInput input = bake_input_of(open);
    const BakeResult result = bake_on_demand(input);
    const std::shared_ptr<const BakedLighting> lighting = compose(*result.bake, input);
    const AtlasLayout& atlas = *lighting->layout;
    Json json{{"texels", result.covered_texels},
              {"atlas", {atlas.page_size.x, atlas.page_size.y, atlas.pages}},
              {"seconds", result.seconds},
              {"cached", result.cached},
              {"warnings", result.warnings}};
    std::string text = fmt::format(
        "{} {} texels on {} page{} of {}x{} in {:.1f} s\n", result.cached ? "Loaded" : "Baked", result.covered_texels,
        atlas.pages, atlas.pages == 1 ? "" : "s", atlas.page_size.x, atlas.page_size.y, result.seconds.at("total"));
    report_lamp_masks(input, json, text);
    if (!options.output.empty()) {
        const SceneExport written = export_scene(open, *lighting, options.output, {}, form);
        print_warnings(written.warnings);
        json["not_kept"] = written.not_kept;
        json["scene"] = to_utf8(exported);
        text += fmt::format("Exported {}\n", to_utf8(exported));
    }
    print_result(options, json, text);
    return Exit::done;
}

}  // namespace gnomon
