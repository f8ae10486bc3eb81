// The unit of all shadow work. Cascades and pages only produce lists of views. Culling, drawing
// and filtering know nothing else about the light.
#pragma once

#include "gnomon/shadows/fit.h"
#include "render/scene/depth_pass.h"

namespace gnomon {

/// Texels by which a caster's level of detail may stray. More shows as acne; less leaves triangles that cover no
/// sample.
inline constexpr double caster_tolerance = 0.15;

enum class Casters { all, static_only, dynamic_only };

/// Where a point or spot light's views look from. In metres.
struct LampEye {
    vec3 position{0};
    float bulb_radius = 0;  // Triangles that lie wholly within it cast no shadow.
    float near_plane = 0;
    float range = infinity;  // Casters past it are left out.
    float origin_z = 0;      // The logarithm of the distance at which light-space z is 0.

    bool operator==(const LampEye&) const = default;
};

/// One square depth map as a light sees it. Only its functions know the projection.
///
/// For a directional light, light space is scene space rotated so that the light travels along +z, in metres. For a
/// lamp, the rotation is that of one face of a cube around it. Then x and y are the tangents of a direction plus 1, so
/// that the face spans 0 to 2, and z is the natural logarithm of the distance, less `LampEye::origin_z`.
struct ShadowView {
    dmat3 light_from_scene{1};
    dvec2 corner{0};  // The light-space position of texel coordinate (0, 0).
    double texel_size = 1;
    int resolution = 0;

    double near_z = 0;  // The depth buffer's range.
    double far_z = 1;
    double receiver_near_z = 0;  // Where receivers begin. The moments' depth runs from -1 here to 1 at `far_z`.
    bool pancakes = true;        // Casters before `near_z` are flattened onto it, and not clipped.

    Casters casters = Casters::all;
    double sigma = 1;  // Of the Gaussian blur, in texels.
    std::optional<LampEye> lamp;

    Projection projection() const;

    /// Whether OpenGL's depth clamp does the pancaking. A lamp's fragment shader does its own.
    bool clamps_depth() const { return pancakes && !lamp; }

    /// Bounds a scene-space box in light space. Empty if it is behind a lamp's face, or out of its range.
    Bounds light_space_bounds(const Bounds& box) const;

    /// Bounds a scene-space box in this view: x and y are texel coordinates, and z is light-space depth.
    Bounds footprint(const Bounds& box) const;

    /// `near_z` as the moments' depth: -1 or less.
    float near_depth() const {
        return static_cast<float>((near_z - (receiver_near_z + far_z) / 2) * (2 / (far_z - receiver_near_z)));
    }

    bool operator==(const ShadowView&) const = default;
};

/// The scene as a directional light sees it, and the size of that light. The shadow library's world is scene space.
struct LightSpace : shadows::LightSpace {
    double sun_radius = 0;       // The tangent of the light's angular radius.
    double widest_penumbra = 0;  // The half-width in metres that no penumbra in the scene exceeds.

    bool operator==(const LightSpace&) const = default;
};

/// The boxes bound every surface at every time.
LightSpace light_space_of(const Light& sun, std::span<const Bounds> scene_boxes);

ShadowView view_of(const shadows::Map& map);

}  // namespace gnomon
