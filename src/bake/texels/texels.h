// The texels that triangles cover, and the points on the surface that each of them stands for.
#pragma once

#include <glm/ext/vector_uint2_sized.hpp>

#include "bake/unwrap/atlas.h"

namespace gnomon::bake {

enum class Exposure : uint8_t {
    open,
    buried,  // Under or inside something: it takes the light of open neighbours, if it has any.
    sealed,  // Buried where no light can be, and not worth a ray.
};

struct Texel {
    vec3 position{0};  // Its anchor: the middle of its surface, or the nearest place outside what buries that.
    vec3 normal{0};    // Averaged over the texel.
    vec3 face_normal{0};
    uint32_t cell = 0;
    uint32_t chart = 0;
    uint32_t first_triangle = 0;  // Into its chart's list in Texels::triangles.
    uint32_t triangle_count = 0;
    glm::u16vec2 place{0};  // In its chart.
    Exposure exposure = Exposure::open;
    bool divided = false;  // A wall crosses it: only the anchor's side counts.
};

/// Neighbours in the list are mostly neighbours on the surface, so groups of them make coherent ray packets.
struct Texels {
    static constexpr size_t group_size = 16;

    std::vector<Texel> list;
    std::vector<uint32_t> first_of_chart;          // Per chart, and one more.
    std::vector<std::vector<uint32_t>> triangles;  // Per chart: those that cover each of its texels.
    std::vector<int32_t> at_cell;                  // Index into the list, or -1.

    std::vector<uint8_t> two_sided;  // Per texel: it is divided, and may have open air beyond its wall.

    size_t size() const { return list.size(); }
    const Texel& operator[](size_t index) const { return list[index]; }

    /// Calls `body(first, end)` for the index range of each group.
    template <typename Body>
    void for_each_group(const Stage& stage, const Body& body) const {
        stage.for_each((size() + group_size - 1) / group_size,
                       [&](size_t group) { body(group * group_size, std::min((group + 1) * group_size, size())); });
    }
};

/// All that a bake knows before any light is cast.
struct Surfaces {
    Atlas atlas;
    Texels texels;

    const Geometry& geometry() const { return *atlas.geometry; }
    const FlatChart& chart_of(const Texel& texel) const { return atlas.charts[texel.chart]; }

    /// The index of the texel at an offset in the same chart, or -1.
    int32_t neighbour(const Texel& texel, const ivec2& offset) const {
        const FlatChart& chart = chart_of(texel);
        const ivec2 place = ivec2(texel.place) + offset;
        if (place.x < 0 || place.y < 0 || place.x >= chart.size.x || place.y >= chart.size.y) return -1;
        const int32_t index = texels.at_cell[atlas.cell(chart, place)];
        const bool in_chart = index >= static_cast<int64_t>(texels.first_of_chart[texel.chart]) &&
                              index < static_cast<int64_t>(texels.first_of_chart[texel.chart + 1]);
        return in_chart ? index : -1;
    }

    /// The index of the texel that holds the light where each ray landed, on the ray's side of any wall; or -1.
    void texels_at(std::span<const Hit> hits, std::span<int32_t> indices) const;
    int32_t texel_on_side_of(const Hit& hit) const;
};

struct TrianglePoint {
    uint32_t triangle = 0;
    vec2 barycentric{0};
};

/// The triangles clipped to one texel. One object serves many texels in turn.
class TexelShape {
public:
    explicit TexelShape(const Surfaces& surfaces) : surfaces_(surfaces) {}

    void clip_to(const Texel& texel);

    /// Even points of the unit square become points spread evenly by area.
    TrianglePoint sample(const vec2& square) const;
    /// The middle of the largest triangle's part.
    const TrianglePoint& middle() const { return middle_; }

    SurfacePoint point(const TrianglePoint& where) const {
        return surfaces_.geometry().point(where.triangle, where.barycentric, back_);
    }
    /// The sample's point, or the anchor if a wall stands between the two.
    SurfacePoint reachable_point(const vec2& square) const;

private:
    struct Piece {
        uint32_t triangle;
        FlatTriangle barycentrics;
        float area_so_far;
    };

    const Surfaces& surfaces_;
    const Texel* texel_ = nullptr;
    bool back_ = false;
    std::vector<Piece> pieces_;
    TrianglePoint middle_;
};

/// Lists the covered texels, with no anchors yet.
Texels list_texels(const Atlas& atlas, const Stage& stage);

}  // namespace gnomon::bake
