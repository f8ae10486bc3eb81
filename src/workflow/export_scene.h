#pragma once

#include "core/progress.h"
#include "workflow/engine_files.h"

namespace gnomon {

enum class ExportForm { whole, with_obj, glb_only };

/// Throws unless `export_scene` could write into the folder: call it before baking.
void check_export(const OpenScene& open, const Path& folder, ExportForm form = ExportForm::whole);

struct SceneExport {
    NotKept not_kept;
    Warnings warnings;
};

/// Writes the baked scene for Gnomon and for engines. `open` has no grounds. One that fails or is cancelled
/// leaves the folder as it was.
SceneExport export_scene(const OpenScene& open, const BakedLighting& lighting, const Path& folder,
                         const Progress& progress = {}, ExportForm form = ExportForm::whole);

}  // namespace gnomon
