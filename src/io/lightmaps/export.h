#pragma once

#include <map>

#include "scene/baked_lighting.h"
#include "scene/scene.h"

namespace gnomon {

/// The name of the scene file within an export.
inline constexpr const char* exported_scene_name = "scene.toml";

/// Further files of an export: their names, and their bytes.
using ExportFiles = std::map<std::string, std::string>;

/// Throws if the folder has a scene file of that name that is not an export's. Call it before baking.
void check_export_folder(const Path& folder);

/// Writes a self-contained folder whose scene file renders the same without baking; docs/export.md lists its files. An
/// earlier export is replaced whole, or left as it was if this one fails. Where a user's file has the name of one of
/// `more`, that one is left out with a warning: a model is often called scene.glb.
Warnings export_bake(const SceneDescription& description, const Scene& scene, const BakedLighting& lighting,
                     const Path& folder, const ExportFiles& more = {});

}  // namespace gnomon
