#pragma once

#include "io/engine/scene_glb.h"
#include "io/lightmaps/export.h"
#include "workflow/open_scene.h"

namespace gnomon {

struct EngineFiles {
    ExportFiles files;  // scene.glb and preview.html.
    NotKept not_kept;
    Warnings warnings;  // A line for each kind in `not_kept`.
};

/// The part of an export that is for other programs. Throws if a model's file is too damaged or too large to be copied.
EngineFiles engine_files(const OpenScene& open, const BakedLighting& lighting);

}  // namespace gnomon
