#pragma once

#include <span>

#include "settings/description.h"

namespace gnomon::viewer {

/// A quality level. It does not change the technique, the layout, the distances or the bake.
struct Preset {
    const char* name;
    double detail;
    int resolution;
    int cascades;
    int shadow_samples;
    int blur;
    int picture_samples;
    LightmapFilter lightmap_filter;
};

std::span<const Preset> presets();
void apply(const Preset& preset, SceneDescription& description);

/// Ignores the keys that the layout does not use, since the panel hides them.
bool matches(const Preset& preset, const SceneDescription& description);

}  // namespace gnomon::viewer
