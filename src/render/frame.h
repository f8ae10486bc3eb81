#pragma once

#include <optional>

#include "scene/baked/baked_lighting.h"
#include "scene/light/sky.h"
#include "scene/scene.h"
#include "scene/viewpoint.h"

namespace gnomon {

/// Everything that a picture depends on. The renderer caches what it makes from the parts behind shared pointers, for
/// as long as the pointers stay the same.
struct Frame {
    std::shared_ptr<const Scene> scene;
    double time = 0;  // Poses the dynamic meshes.
    Sky sky;
    std::vector<Light> lights;                   // At `time`, in world space.
    std::shared_ptr<const BakedLighting> baked;  // Null: lit by the open sky until a bake arrives.
    /// The shadowmask is missing, or was baked for another sun direction. Pages of the static casters stand in for it.
    bool mask_is_stale = false;

    Viewpoint viewpoint;
    std::optional<Viewpoint> cascade_viewpoint;  // Makes the shadow maps and the fade follow another camera.
    ivec2 size{0};
    View view = View::shaded;  // `reference` and `error` draw as `visibility`: the renderer traces no rays.
    std::string light;         // Whose visibility the view shows: see `find_shown_light`.
    bool linear = false;       // `shaded` gives radiance, with no exposure or tone curve.
    /// `shaded` takes the shown light's visibility from this, at the pixels whose view depth is in its alpha.
    std::shared_ptr<const Image<vec4>> traced;

    ShadowSettings shadow;
    ShadowmaskSettings shadowmask;
    RenderSettings render;
    FogSettings fog;

    bool operator==(const Frame&) const = default;
};

/// The description's frame at its capture size, time and view, without baked lighting.
Frame frame_of(const SceneDescription& description, std::shared_ptr<const Scene> scene, Sky sky, const Camera& camera);

/// Whether the view shows how the shadow maps, the lightmap or the lights are laid out, in sRGB colours.
inline bool is_diagram(View view) {
    return view == View::cascades || view == View::pages || view == View::texels || view == View::lights;
}

/// Whether the view is a picture of the truth alone.
inline bool is_traced(View view) {
    return view == View::reference || view == View::fog_reference;
}

/// Null if the frame has no light.
const Light* shown_light(const Frame& frame);

/// Whether the view shows the visibility of one light, and that is not the sun.
bool shows_lamp(const Frame& frame);

/// Whether the picture depends on the fog.
inline bool draws_fog(const Frame& frame) {
    return shows_fog(frame.view) || (frame.view == View::shaded && frame.fog.density > 0);
}

/// Sets `baked`, and `mask_is_stale` if the bake is for another sun direction.
void use_bake(Frame& frame, std::shared_ptr<const BakedLighting> baked);

}  // namespace gnomon
