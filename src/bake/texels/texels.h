// The texels that triangles cover, and the surface that each of them represents.
#pragma once

#include <glm/ext/vector_uint2_sized.hpp>

#include "bake/unwrap/atlas.h"

namespace gnomon::bake {

enum class Validity : uint8_t {
    valid,
    buried,  // Under or inside something. It takes the value of valid neighbours, if it has any.
    sealed,  // Buried where no light can reach, so no rays are traced from it.
};

struct Texel {
    vec3 position{0};  // The sample point: its centroid, moved out of any solid that covers that.
    vec3 normal{0};    // Averaged over the texel.
    vec3 face_normal{0};
    float decal_height = 0;  // Metres. Its rays start this far above the surface: see decals.h.
    uint32_t cell = 0;
    uint32_t chart = 0;
    uint32_t first_triangle = 0;  // Into its chart's list in Texels::triangles.
    uint32_t triangle_count = 0;
    glm::u16vec2 coord{0};  // Column and row in its chart.
    Validity validity = Validity::valid;
    bool crossed_by_wall = false;   // Only the part on the sample point's side is sampled.
    bool crossed_by_slope = false;  // The same, for another surface that rises from it gently, as a mound does.
};

/// Neighbours in the list are mostly neighbours on the surface, so groups of them make coherent ray packets.
struct Texels {
    static constexpr size_t group_size = 16;

    std::vector<Texel> list;
    std::vector<uint32_t> first_of_chart;          // Each chart's start in `list`, then the total.
    std::vector<std::vector<uint32_t>> triangles;  // Per chart: its texels' triangles, texel by texel.
    std::vector<int32_t> at_cell;                  // Per cell: an index into `list`, or -1.

    std::vector<uint8_t> two_sided;  // Per texel: a wall crosses it, with open surface on both sides.

    size_t size() const { return list.size(); }
    const Texel& operator[](size_t index) const { return list[index]; }

    size_t group_count() const { return (size() + group_size - 1) / group_size; }
    /// Its first texel, and the one past its last.
    std::pair<size_t, size_t> group_range(size_t group) const {
        return {group * group_size, std::min((group + 1) * group_size, size())};
    }

    /// Calls `body(first, end)` for the index range of each group of `count` texels.
    template <typename Body>
    static void for_each_group(size_t count, const ProgressScope& scope, const Body& body) {
        scope.for_each((count + group_size - 1) / group_size,
                       [&](size_t group) { body(group * group_size, std::min((group + 1) * group_size, count)); });
    }

    template <typename Body>
    void for_each_group(const ProgressScope& scope, const Body& body) const {
        for_each_group(size(), scope, body);
    }
};

/// An atlas and its covered texels.
struct TexelGrid {
    Atlas atlas;
    Texels texels;

    const Geometry& geometry() const { return *atlas.geometry; }
    const FlatChart& chart_of(const Texel& texel) const { return atlas.charts[texel.chart]; }

    /// Converts an offset in texels to one in scene space, along the surface at a texel that has its `face_normal`.
    vec3 scene_offset(const Texel& texel, const vec2& offset) const;
    /// From a position on the surface near such a texel to its chart's texel coordinates, clamped to the chart's
    /// extent.
    vec2 texel_coord(const Texel& texel, const vec3& position) const;

    /// The index of the texel at an offset in the same chart, or -1.
    int32_t neighbour(const Texel& texel, const ivec2& offset) const {
        const FlatChart& chart = chart_of(texel);
        const ivec2 coord = ivec2(texel.coord) + offset;
        if (coord.x < 0 || coord.y < 0 || coord.x >= chart.size.x || coord.y >= chart.size.y) return -1;
        const int32_t index = texels.at_cell[atlas.cell(chart, coord)];
        const bool in_chart = index >= static_cast<int64_t>(texels.first_of_chart[texel.chart]) &&
                              index < static_cast<int64_t>(texels.first_of_chart[texel.chart + 1]);
        return in_chart ? index : -1;
    }

    /// The mean of `values`, one for each group of texels, over up to 27 groups near this one.
    float mean_near(size_t group, std::span<const float> values) const;

    /// For each hit, the index of its texel, or -1. Near a wall it picks a texel on the hit's side, so that no light
    /// bounces through.
    void texels_at(std::span<const Hit> hits, std::span<int32_t> indices) const;
    int32_t texel_on_side_of(const Hit& hit) const;
};

struct TrianglePoint {
    uint32_t triangle = 0;
    vec2 barycentric{0};
};

/// A texel's surface: the triangles clipped to its square. Reuse one object for many texels, to save allocations.
class TexelShape {
public:
    explicit TexelShape(const TexelGrid& grid) : grid_(grid) {}

    void clip_to(const Texel& texel);

    /// Maps the unit square to the surface, uniformly by area.
    TrianglePoint sample(const vec2& square) const;
    /// The centroid of the largest clipped triangle.
    const TrianglePoint& middle() const { return middle_; }

    SurfacePoint point(const TrianglePoint& where) const {
        SurfacePoint found = grid_.geometry().point(where.triangle, where.barycentric, back_);
        found.position += texel_->decal_height * found.face_normal;
        return found;
    }
    /// Like sample(), but returns the texel's sample point if a wall stands between the two.
    SurfacePoint unoccluded_point(const vec2& square) const;

private:
    struct Piece {
        uint32_t triangle;
        FlatTriangle barycentrics;
        float area_so_far;
    };

    const TexelGrid& grid_;
    const Texel* texel_ = nullptr;
    bool back_ = false;
    std::vector<Piece> pieces_;
    TrianglePoint middle_;
};

/// Lists the covered texels. place_sample_points() fills in their positions and normals.
Texels list_texels(const Atlas& atlas, const ProgressScope& scope);

}  // namespace gnomon::bake
