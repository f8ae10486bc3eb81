// UV unwrapping: gives every face of the static meshes its place in the atlas.
#pragma once

#include <optional>

#include "bake/unwrap/cut_at_walls.h"
#include "bake/unwrap/own_uvs.h"
#include "bake/unwrap/pack.h"
#include "scene/baked/baked_lighting.h"

namespace gnomon::bake {

/// One side of a triangle in its chart.
struct Face {
    FlatTriangle corners{};   // In the chart's own texels.
    int32_t chart = -1;       // -1: it has no texels.
    uint32_t first_cell = 0;  // The cell of the chart's top left corner.
};

/// Per triangle. Rays hit backs less often than fronts, so their corners are projected on demand, to save memory.
struct StoredFaces {
    struct Front {
        FlatTriangle corners{};
        int32_t chart = -1;
    };

    std::vector<Front> fronts;
    std::vector<int32_t> back_charts;
};

struct OwnPages;

/// The charts and their places. The pages are stacked into one tall image; a *cell* is an index into it, row * width +
/// column.
struct Atlas {
    std::shared_ptr<const Geometry> geometry;
    std::vector<BackSide> back_side;  // Per triangle.
    std::vector<FlatChart> charts;
    std::shared_ptr<const StoredFaces> faces;
    float face_scale = 1;               // A subdivided atlas shares the faces of the coarse one.
    std::vector<uint32_t> first_cells;  // Per chart, for `face`: small enough to stay in the CPU's cache.
    Pages pages;
    // The scene was over `max_texels`, so the densities depend on the sun's shadow edges.
    bool follows_sun = false;
    Warnings warnings;
    int page_limit = 0;  // The largest side of a page that is drawn, in texels.
    OwnUvs own;
    std::shared_ptr<const OwnPages> own_pages;  // If `own` has squares, these are drawn in place of `pages`.

    Face face(uint32_t triangle, bool back) const {
        const int32_t chart = back ? faces->back_charts[triangle] : faces->fronts[triangle].chart;
        if (chart < 0) return {};
        if (back) return {charts[chart].project(*geometry, triangle), chart, first_cells[chart]};
        const auto& [a, b, c] = faces->fronts[triangle].corners;
        return {{face_scale * a, face_scale * b, face_scale * c}, chart, first_cells[chart]};
    }
    Face face(const Hit& hit) const { return face(geometry->triangle_of(hit), hit.back); }
    uint32_t cell(const FlatChart& chart, const ivec2& texel) const {
        return static_cast<uint32_t>(chart.corner.y + texel.y) * pages.size.x + chart.corner.x + texel.x;
    }
    uint32_t cell(const Face& face, const ivec2& texel) const {
        return face.first_cell + texel.y * pages.size.x + texel.x;
    }
    /// The cell under a hit; -1 on a face with no texels.
    int32_t cell_at(const Hit& hit) const {
        const Face met = face(hit);
        return met.chart < 0 ? -1 : static_cast<int32_t>(cell(met, ivec2(point_in(met.corners, hit.barycentric))));
    }
};

struct UnwrapInput {
    std::shared_ptr<const Scene> scene;
    BakeSettings settings;
    std::optional<vec3> to_sun;
    std::vector<vec3> lamps;  // In scene space.
};

Atlas unwrap(const UnwrapInput& input, const ProgressScope& scope);

/// What the renderer reads. It is larger than the faces, so the atlas does not keep it.
AtlasLayout make_layout(const Atlas& atlas);

/// Gives each wall's strip its own chart, and packs the atlas again. Returns nothing if there are no walls, or if the
/// new charts would exceed `max_texels` even at a somewhat lower density.
std::optional<Atlas> cut_at_walls(const Atlas& atlas, std::span<const ThinWall> walls, const BakeSettings& settings,
                                  const ProgressScope& scope);

}  // namespace gnomon::bake
