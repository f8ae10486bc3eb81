// Where the shadow maps lie. Pure maths, and a pure function of the frame: a cached map equals a fresh one.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "scene/viewpoint.h"

namespace gnomon {

/// Turns scene space so that light which travels along `direction` travels along +z.
dmat3 light_rotation(const dvec3& direction);

/// The bounds of a turned box.
Bounds turned(const Bounds& box, const dmat3& rotation);

/// One map's box in light space, in metres.
struct Cascade {
    dvec2 corner{0};
    double texel_size = 1;
    double caster_z = 0;   // Where the depth buffer begins; nearer casters are flattened onto it.
    double nearest_z = 0;  // The receivers' range.
    double farthest_z = 1;
    double sigma = 1;  // Of the Gaussian, in texels.
    /// Set where casters before `caster_z` are left out, not flattened: the coarsest cascade gives the shadow of all
    /// that lie before this z.
    std::optional<double> distant_caster_z;

    vec2 texel_of(const vec3& point) const { return (dvec2(point) - corner) / texel_size; }
    bool operator==(const Cascade&) const = default;
};

struct CascadeLayout {
    dmat3 light_from_scene{1};
    std::vector<Cascade> cascades;  // From fine to coarse; each holds the receivers of those before it.
    /// The greatest reach that each serves. A point's reach is its view depth for an orthographic camera, and
    /// otherwise the diameter of the sphere through it that touches the eye, centred on the line of sight.
    std::vector<double> limits;
    double sun_radius = 0;       // Tangent of the angular radius.
    double widest_penumbra = 0;  // Half-width, in metres.
};

/// The scene as the sun sees it.
struct SunView {
    dmat3 light_from_scene{1};
    std::vector<Bounds> boxes;  // In light space; together they hold every surface at every time.
    double sun_radius = 0;
    double longest_shadow = 0;  // Metres from a caster to its receiver.
};

SunView sun_view(const Light& sun, std::span<const Bounds> scene_boxes);

CascadeLayout fit_cascades(const SunView& sun, const Viewpoint& viewpoint, const ShadowSettings& settings);

/// A map for each region of scene space, whatever the camera does.
CascadeLayout fit_regions(const SunView& sun, std::span<const Bounds> regions, const ShadowSettings& settings);

/// The cascade that alone serves all that the camera can see of a box in scene space, if one does.
std::optional<int> only_cascade(const CascadeLayout& layout, const Bounds& box, const Viewpoint& viewpoint,
                                const ShadowSettings& settings);

/// How many texels from a receiver its shadow can come from, normal bias aside.
int filter_reach(const ShadowSettings& settings);

}  // namespace gnomon
