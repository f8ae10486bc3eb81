// Decides which shadow maps the sun needs in a frame, from its settings and its bake. Nothing here calls OpenGL.
#pragma once

#include "render/frame.h"
#include "render/shadows/cascades.h"

namespace gnomon {

/// Where a surface's shadowmask comes from. The pages of the static casters stand in for it on dynamic meshes, and on
/// all meshes while it is out of date.
enum class MaskSource { none, lightmap, pages };

struct ShadowPlan {
    ShadowSettings settings;
    Viewpoint viewpoint;  // Of the camera that the maps follow.
    LightSpace light;
    std::vector<Cascade> cascades;         // If there are none, and `mode` has real-time shadows, the sun has pages.
    MaskMode mode = MaskMode::baked_only;  // The frame's, or `baked_only` where there is no sun or no technique.
    MaskSource static_mask = MaskSource::none;
    MaskSource dynamic_mask = MaskSource::none;

    bool has_realtime_pages() const { return mode != MaskMode::baked_only && cascades.empty(); }
    bool sun_has_pages() const { return has_realtime_pages() || dynamic_mask == MaskSource::pages; }

    /// Every light's pages have these.
    ShadowSettings page_settings() const;
};

/// `boxes` bound every surface of the scene at every time.
ShadowPlan plan_shadows(const Frame& frame, const std::vector<Bounds>& boxes);

}  // namespace gnomon
