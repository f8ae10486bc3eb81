#include "workflow/export_scene.h"

#include "io/lightmaps/export_folder.h"
#include "workflow/outputs.h"

namespace gnomon {

void check_export(const OpenScene& open, const Path& folder, ExportForm form) {
    const ExportFolder exported(folder, input_files_of(open));
    for (const char* name : {scene_glb_name, preview_name}) exported.check(name);
    if (form == ExportForm::glb_only) return;
    exported.check(exported_scene_name);
    exported.check(exported_page_name(0, open.description.bake));
}

SceneExport export_scene(const OpenScene& open, const BakedLighting& lighting, const Path& folder,
                         const Progress& progress, ExportForm form) {
    progress.report("making scene.glb", 0);
    const EngineFiles for_engines = engine_files(open, lighting);
    progress.report("writing", 0.5);
    if (form == ExportForm::glb_only) {
        ExportFolder staged(folder, input_files_of(open));
        staged.add(scene_glb_name, for_engines.files.at(scene_glb_name));
        staged.complete(preview_name, for_engines.files.at(preview_name));
    } else {
        export_bake(open.description, *open.scene, open.sky, lighting, folder, for_engines.files,
                    form == ExportForm::with_obj);
    }
    return {for_engines.not_kept, for_engines.warnings};
}

}  // namespace gnomon
