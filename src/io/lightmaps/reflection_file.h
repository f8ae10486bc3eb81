// An export's reflections.json, which says where its reflection probes stand; docs/export.md describes it.
#pragma once

#include <span>

#include "core/files.h"
#include "scene/baked/baked_lighting.h"

namespace gnomon {

inline constexpr const char* reflection_file_name = "reflections.json";

std::string reflection_file_text(std::span<const ProbeBox> places, const dvec3& origin);
std::vector<ProbeBox> read_reflection_file(const Path& file, const dvec3& origin);

}  // namespace gnomon
