#pragma once

#include <map>

#include "scene/baked/baked_lighting.h"
#include "scene/light/sky.h"
#include "scene/scene.h"

namespace gnomon {

/// The name of the scene file within an export.
inline constexpr const char* exported_scene_name = "scene.toml";
inline constexpr const char* scene_glb_name = "scene.glb";
inline constexpr const char* preview_name = "preview.html";

/// Further files of an export: their names, and their bytes.
using ExportFiles = std::map<std::string, std::string>;

/// The name of one page of the lightmap within an export.
std::string exported_page_name(size_t page, const BakeSettings& settings);

/// Writes a self-contained folder whose scene file renders the same without baking; docs/export.md lists its files. An
/// earlier export is replaced whole, or left as it was if this one fails.
void export_bake(const SceneDescription& description, const Scene& scene, const Sky& sky, const BakedLighting& lighting,
                 const Path& folder, const ExportFiles& more = {}, bool with_obj = false);

}  // namespace gnomon
