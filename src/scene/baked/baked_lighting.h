// Baked lighting as plain data. The baker writes it and the renderer reads it, and neither includes the other.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/image.h"
#include "scene/model/mesh.h"

namespace gnomon {

/// Where one face of a triangle lies in the atlas.
struct FacePlacement {
    std::array<vec2, 3> uvs{};  // Of its corners: 0 to 1 over the page.
    int page = 0;
    int chart = 0;  // Unique in the atlas.
};

struct MeshLayout {
    /// Null, or a copy of the mesh with its large triangles split, so that their parts can differ in texel density or
    /// page. It is then drawn instead of the mesh, and `front` and `back` follow its triangles. Use only its geometry:
    /// a cached bake may come from a scene that numbers its materials and models differently.
    std::shared_ptr<const Mesh> cut;
    std::vector<FacePlacement> front;  // One per triangle.
    std::vector<FacePlacement> back;   // Empty, or one per triangle. Backs inside solids share one black texel.
};

struct AtlasLayout {
    ivec2 page_size{0};
    int pages = 0;
    std::vector<MeshLayout> meshes;  // One per static mesh.
};

/// One named quantity over the whole atlas. All layers share the layout's UVs.
struct BakedLayer {
    std::string name;
    int channels = 1;  // 1 to 4.
    int density = 1;   // Its pages are this many times as wide and as high as the layout's.
    // One of these holds the texels: page by page, row by row, with the channels interleaved.
    std::vector<float> floats;
    std::vector<uint8_t> bytes;  // 0 to 255 for 0 to 1; linear, but for tints.
};

/// The shadowmask at 2 or 4 times the lightmap's density, in bytes. It is filtered like the lightmap's alpha.
inline constexpr std::string_view fine_shadowmask_name = "fine_shadowmask";

/// The colour that glass gives the sun's light, in three bytes of sRGB, at any density. It multiplies the shadowmask,
/// which leaves glass out. Only a bake with such light has it.
inline constexpr std::string_view shadowmask_tint_name = "shadowmask_tint";

inline bool belongs_to_shadowmask(std::string_view layer) {
    return layer == fine_shadowmask_name || layer == shadowmask_tint_name;
}

inline uint8_t tint_byte(float tint) {
    return static_cast<uint8_t>(std::lround(srgb_from_linear(std::clamp(tint, 0.0F, 1.0F)) * UINT8_MAX));
}

/// Where the lightmap's light comes from: three bytes, `direction_zero + direction_steps * lean`. The *lean* is the
/// mean direction to the light, weighted by irradiance, less that of even light, which is 2/3 of the normal.
inline constexpr std::string_view direction_name = "direction";
inline constexpr uint8_t direction_zero = 128;
inline constexpr float direction_steps = 100;  // A lean is at most 1.21 long.

/// All that a lamp's mask depends on: its type, size, position in scene space, range, direction and angle.
using LampPlace = std::array<float, 10>;

using BakedLayers = std::vector<std::shared_ptr<const BakedLayer>>;

/// Null if there is no layer of that name.
inline std::shared_ptr<const BakedLayer> find_layer(const BakedLayers& layers, std::string_view name) {
    for (const auto& layer : layers) {
        if (layer->name == name) return layer;
    }
    return nullptr;
}

/// Irradiance / pi on faces turned to +X, -X, +Y, -Y, +Z and -Z. A normal's squared components blend three.
using AmbientCube = std::array<vec3, 6>;

/// Planes that hide a probe from the points behind them. A point at `offset` from the probe, counted in grid steps,
/// lies behind a wall where dot(xyz, offset) > w. Those that are not needed are zero, and come last.
using ProbeWalls = std::array<vec4, 3>;

/// Whether a wall is near enough to hide its probe from some point that reads it. Such walls come first.
inline bool cuts_cells(const vec4& wall) {
    return wall.w < glm::dot(glm::abs(vec3(wall)), vec3(1));
}

/// Light for dynamic objects. The outermost probes lie on the bounds; x varies fastest, then y.
struct ProbeGrid {
    Bounds bounds;  // In scene space.
    ivec3 size{0};
    std::vector<AmbientCube> cubes;  // Empty where nothing is dynamic.
    std::vector<ProbeWalls> walls;   // For each cube, or empty.
};

inline constexpr int max_reflection_probes = 12;

/// Where a reflection probe stands, and the box that stands in for the room round it.
struct ProbeBox {
    vec3 position{0};    // In scene space.
    vec2 across{1, 0};   // The box's x axis, in the scene's x and z. Its y axis is the scene's.
    Bounds box;          // In those axes, from `position`.
    float headroom = 0;  // Metres above the box, in which what faces the probe still belongs to it: a pitched roof.
    /// In scene space. The outdoor probe looks through this box, which holds all that reflects it. A car would
    /// otherwise mirror itself.
    Bounds unseen;

    vec3 to_box(const vec3& v) const { return {across.x * v.x + across.y * v.z, v.y, across.x * v.z - across.y * v.x}; }
    vec3 from_box(const vec3& v) const {
        return {across.x * v.x - across.y * v.z, v.y, across.x * v.z + across.y * v.x};
    }

    /// Metres outside the box over which the probe fades out.
    float margin() const { return 0.12F * std::min({box.size().x, box.size().y, box.size().z}); }
};

/// Cube maps of radiance. A level whose faces are s texels wide is filtered by GGX with an alpha of 4 / s, but for the
/// first, which is sharp. So the last, at 4 texels, holds irradiance / pi.
struct ReflectionProbes {
    static constexpr int last_size = 4;

    std::vector<ProbeBox> places;  // Where boxes overlap the first wins, and the last serves all that is left.
    int size = 0;
    std::vector<glm::u16vec3> halves;  // By level, probe, face and row, as OpenGL orders a cube map array.
};

/// A bake composed for one colour and intensity of the sun, in the form that the forward pass samples.
struct BakedLighting {
    std::shared_ptr<const AtlasLayout> layout;
    /// RGB is irradiance / pi, filtered by the cubic B-spline. Alpha is the shadowmask (1 where there is none),
    /// filtered by the sharper Catmull-Rom spline and clamped.
    std::vector<Image<vec4>> pages;
    BakedLayers layers;  // Those of bytes, which have textures of their own.
    bool has_mask = false;
    std::optional<dvec3> mask_direction;  // The sun's unit direction for the mask; none if it was baked elsewhere.
    std::vector<LampPlace> masked_lamps;  // By id, or empty: see scene/baked/lamp_masks.h.
    uint32_t lamp_overflow = 0;           // The overflow bits of all their texels together.
    ProbeGrid probes;
    ReflectionProbes reflections;  // Without places if nothing is glossy.
};

}  // namespace gnomon
