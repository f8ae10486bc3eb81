// An export's lamp_masks.json, which says whose masks its lightmaps have; docs/export.md describes it.
#pragma once

#include "core/files.h"
#include "scene/baked/lamp_masks.h"

namespace gnomon {

inline constexpr const char* lamp_file_name = "lamp_masks.json";

/// `lights` are those that the lighting was baked with.
std::string lamp_file_text(const BakedLighting& lighting, std::span<const Light> lights, const dvec3& origin);

/// By id.
std::vector<LampPlace> read_lamp_file(const Path& file, const dvec3& origin);

}  // namespace gnomon
