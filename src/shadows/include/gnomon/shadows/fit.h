// Places shadow maps. Nothing here calls OpenGL or keeps any state, so equal inputs give equal maps. Lengths are in
// metres. Light space is world space, rotated so that the light travels along +z.
#pragma once

#include <glm/glm.hpp>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "gnomon/shadows/settings.h"

namespace gnomon::shadows {

inline constexpr int max_cascades = 4;

/// Axis-aligned, and empty until something is added.
struct Box {
    glm::vec3 min{std::numeric_limits<float>::infinity()};
    glm::vec3 max{-std::numeric_limits<float>::infinity()};

    void add(const glm::vec3& point) {
        min = glm::min(min, point);
        max = glm::max(max, point);
    }
    bool empty() const { return min.x > max.x; }
    bool operator==(const Box&) const = default;
};

struct Camera {
    glm::dvec3 eye{0};
    glm::dvec3 forward{0, 0, -1};  // Of length 1.
    glm::dvec2 half_size{1};       // Half the picture's width and height: at a view depth of 1, unless orthographic.
    bool orthographic = false;
};

/// For a view space that looks along -z, as with glm::lookAt. The projection's depth convention does not matter.
Camera camera_of(const glm::dmat4& view_from_world, const glm::dmat4& clip_from_view);

struct Sun {
    glm::dvec3 direction{0, -1, 0};  // The way the light travels.
};

struct Spot {
    glm::dvec3 position{0};
    glm::dvec3 direction{0, -1, 0};
    double angle = 45;  // Degrees, from the axis to the cone's edge. At most 85.
    double range = 0;   // 0: as far as the scene reaches.
};

/// The scene as a light sees it.
struct LightSpace {
    glm::dmat3 light_from_world{1};
    std::vector<Box> boxes;
    Box bounds;            // Of all the boxes.
    glm::dvec3 anchor{0};  // A corner of the grid that maps move on, for an engine that shifts its origin.

    bool operator==(const LightSpace&) const = default;
};

/// `scene` bounds every surface, with any number of boxes. Light space is measured from `origin`.
LightSpace light_space(const glm::dvec3& direction, std::span<const Box> scene, const glm::dvec3& origin = {0, 0, 0});

/// One square shadow map.
struct Map {
    glm::dmat3 light_from_world{1};
    std::optional<glm::dvec3> eye;  // A spot light's position. `corner` and `texel_size` are then at a z of 1.
    glm::dvec2 corner{0};           // In light space, of texel coordinate (0, 0).
    double texel_size = 1;
    int resolution = 0;

    double near_z = 0;  // The moments' depth runs from -1 here to 1 at `far_z`. Nearer casters are flattened onto it.
    double far_z = 1;
    double nearest_caster_z = 0;

    double sigma = 1;  // Of the Gaussian, in texels.
    double limit = 0;  // The greatest `csm_distance` that it serves: see cascades.glsl.

    /// For clip depth from 0 to 1.
    glm::dmat4 clip_from_world() const;
};

/// A map that holds a light-space sphere, or the whole scene if that is no wider. It keeps `border` texels free.
Map fit_sphere(const LightSpace& light, const glm::dvec3& centre, double radius, int resolution, int border);

/// From fine to coarse. Each holds the receivers of those before it. Look-ups may read `filter_radius` texels aside.
std::vector<Map> fit_cascades(const Settings& settings, const LightSpace& light, const Camera& camera,
                              int filter_radius);

Map fit_spot(const Settings& settings, const Spot& spot, std::span<const Box> scene);

/// The widest Gaussian that a number of taps holds without showing where it is cut off, in texels.
double widest_sigma(int taps);

}  // namespace gnomon::shadows
