// The optional layers that an export keeps beside each lightmap, as NAME.LAYER.png.
#pragma once

#include "scene/baked/baked_lighting.h"
#include "scene/scene.h"

namespace gnomon {

struct LayerImport {
    const BakeSettings& settings;
    std::span<const Light> lights;
    dvec3 scene_origin;
    Warnings& warnings;
};

/// Each layer has one page. The ids in the lamps' masks are changed to those of masked_lamps().
BakedLayers read_layer_files(const Path& lightmap, const ivec2& size, const LayerImport& wanted);

/// All files that read_layer_files() may read.
std::vector<Path> layer_files_of(const Path& lightmap);

}  // namespace gnomon
