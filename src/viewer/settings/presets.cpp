#include "viewer/settings/presets.h"

#include <array>

namespace gnomon::viewer {

std::span<const Preset> presets() {
    using enum LightmapFilter;
    static constexpr std::array all{
        Preset{"Low", 0.5, 512, 2, 1, 3, 1, bilinear},
        Preset{"Medium", 0.7, 1024, 3, 4, 5, 1, bicubic},
        Preset{"High", 1, 1024, 4, 4, 5, 4, bicubic},
        Preset{"Ultra", 1.5, 2048, 4, 4, 7, 4, bicubic},
    };
    return all;
}

void apply(const Preset& preset, SceneDescription& description) {
    description.shadow.detail = preset.detail;
    description.shadow.resolution = preset.resolution;
    description.shadow.samples = preset.shadow_samples;
    description.shadow.cascades = preset.cascades;
    description.shadow.blur = preset.blur;
    description.render.samples = preset.picture_samples;
    description.render.lightmap_filter = preset.lightmap_filter;
}

bool matches(const Preset& preset, const SceneDescription& description) {
    SceneDescription applied{.shadow = description.shadow, .render = description.render};
    apply(preset, applied);
    if (description.shadow.uses_pages()) {
        applied.shadow.resolution = description.shadow.resolution;
        applied.shadow.cascades = description.shadow.cascades;
    } else {
        applied.shadow.detail = description.shadow.detail;
    }
    return applied.shadow == description.shadow && applied.render == description.render;
}

}  // namespace gnomon::viewer
