#pragma once

#include <span>

#include "settings/description.h"

namespace gnomon::viewer {

/// A quality level. It does not change the technique, the distances or the bake.
struct Preset {
    const char* name;
    int resolution;
    int shadow_samples;
    int cascades;
    int blur;
    int picture_samples;
    LightmapFilter lightmap_filter;
};

std::span<const Preset> presets();
void apply(const Preset& preset, SceneDescription& description);
bool matches(const Preset& preset, const SceneDescription& description);

}  // namespace gnomon::viewer
