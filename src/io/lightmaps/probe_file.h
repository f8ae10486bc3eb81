// The JSON file that `bake.probes` names; docs/export.md describes it. Its bounds are in world space.
#pragma once

#include "core/files.h"
#include "scene/baked/baked_lighting.h"

namespace gnomon {

std::string probe_file_text(const ProbeGrid& grid, const dvec3& origin);
ProbeGrid read_probe_file(const Path& file, const dvec3& origin);

}  // namespace gnomon
