#pragma once

#include "viewer/picture/viewport.h"

namespace gnomon::viewer {

/// The choices that decide which textures and shaders a frame needs. When a frame fails, the viewer restores the last
/// of these that worked.
struct DrawSettings {
    ShadowSettings shadow;
    ShadowmaskSettings shadowmask;
    RenderSettings render;
    FogSettings fog;
    View view = View::shaded;
    bool split = false;
    std::string comparison;
    TechniqueRef other_technique;

    static DrawSettings of(const SceneDescription& description, const Tools& tools) {
        return {description.shadow, description.shadowmask,   description.render,
                description.fog,    description.capture.view, tools.split,
                tools.comparison,   tools.other_technique};
    }

    void restore(SceneDescription& description, Tools& tools) const {
        description.shadow = shadow;
        description.shadowmask = shadowmask;
        description.render = render;
        description.fog = fog;
        description.capture.view = view;
        tools.split = split;
        tools.comparison = comparison;
        tools.other_technique = other_technique;
    }

    bool operator==(const DrawSettings&) const = default;
};

}  // namespace gnomon::viewer
