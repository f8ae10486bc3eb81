// Where the baker and the renderer meet: plain data, with no trace of Embree or OpenGL.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "core/image.h"
#include "scene/mesh.h"

namespace gnomon {

/// Where one face of a triangle lies in the atlas.
struct FacePlacement {
    std::array<vec2, 3> uvs{};  // Of its corners: 0 to 1 over the page.
    int page = 0;
    int chart = 0;  // Unique in the atlas.
};

struct MeshLayout {
    /// Null, or the same surface with its large triangles cut up, so that their parts can differ in texel density or
    /// page. It is then drawn in the static mesh's place, and `front` and `back` follow its triangles. Only its
    /// geometry counts: the bake also serves scenes that number their materials and models differently.
    std::shared_ptr<const Mesh> cut;
    std::vector<FacePlacement> front;  // One per triangle.
    std::vector<FacePlacement> back;   // Empty, or one per triangle. Backs inside solids share one black texel.
};

struct AtlasLayout {
    ivec2 page_size{0};
    int pages = 0;
    std::vector<MeshLayout> meshes;  // One per static mesh.
};

/// Irradiance / pi on faces turned to +X, -X, +Y, -Y, +Z and -Z. A normal's squared components blend three.
using AmbientCube = std::array<vec3, 6>;

/// Light for dynamic objects. The outermost probes lie on the bounds; x varies fastest, then y.
struct ProbeGrid {
    Bounds bounds;  // In scene space.
    ivec3 size{0};
    std::vector<AmbientCube> cubes;  // Empty where nothing is dynamic.
};

/// A bake put together for one colour and intensity of the sun, as the forward pass samples it.
struct BakedLighting {
    std::shared_ptr<const AtlasLayout> layout;
    /// RGB is irradiance / pi, filtered by the cubic B-spline. Alpha is the shadowmask (1 where there is none),
    /// filtered by the sharper Catmull-Rom spline and clamped.
    std::vector<Image<vec4>> pages;
    bool has_mask = false;
    std::optional<dvec3> mask_direction;  // The sun's unit direction for the mask; none if it was baked elsewhere.
    ProbeGrid probes;
};

}  // namespace gnomon
