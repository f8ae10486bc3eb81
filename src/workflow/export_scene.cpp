#include "workflow/export_scene.h"

#include "workflow/outputs.h"

namespace gnomon {

void check_export(const OpenScene& open, const Path& folder) {
    require_writable(folder / exported_scene_name, open);
    check_export_folder(folder);
}

SceneExport export_scene(const OpenScene& open, const BakedLighting& lighting, const Path& folder,
                         const Progress& progress) {
    progress.report("making scene.glb", 0);
    const EngineFiles for_engines = engine_files(open, lighting);
    progress.report("writing", 0.5);
    Warnings warnings = export_bake(open.description, *open.scene, lighting, folder, for_engines.files);
    warnings.insert(warnings.end(), for_engines.warnings.begin(), for_engines.warnings.end());
    return {for_engines.not_kept, warnings};
}

}  // namespace gnomon
