#include "bake/instances/shared_layout.h"

#include "core/image.h"

namespace gnomon::bake {
namespace {

constexpr int max_step = 12;  // Each step halves a tile's area.

double scale_at(int step) {
    return std::exp2(-step / 2.0);
}

/// In the texels of scale 1. Charts whose footprints of this radius are apart stay apart down to that step's scale.
float radius_at(int step) {
    constexpr float half_texel = 0.5F;  // A smaller tile's texel centres fall anywhere within those of scale 1.
    return step == 0 ? filter_radius : static_cast<float>(filter_radius / scale_at(step)) + half_texel;
}

/// In texels.
double face_area(const FacePlacement& face, const ivec2& page_size) {
    const FlatTriangle corners = texels_of(face, page_size);
    return std::abs(cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
}

double total_area(const Faces& faces, const ivec2& page_size) {
    double area = 0;
    for (const FacePlacement& face : faces) area += face_area(face, page_size);
    return area;
}

/// A face that has no texels in the largest copy, such as a back that is buried there, takes those of another copy.
Faces best_faces(std::span<const Faces> copies, size_t largest, const ivec2& page_size) {
    Faces faces = copies[largest];
    for (size_t index = 0; index < faces.size(); ++index) {
        for (size_t copy = 0; copy < copies.size() && face_area(faces[index], page_size) == 0; ++copy) {
            if (face_area(copies[copy][index], page_size) > 0) faces[index] = copies[copy][index];
        }
    }
    return faces;
}

/// Small tiles save texels, but need wide gutters in all the larger ones. Returns the last step that is worth it.
int cheapest_last_step(std::span<const SourceChart> charts, std::span<const int> steps) {
    int best = 0;
    double least = infinity;
    for (int last = 0; last <= max_step; ++last) {
        const double growth = 2 * (radius_at(last) - radius_at(0));
        double tile = 0;
        for (const SourceChart& chart : charts) tile += (chart.flat.size.x + growth) * (chart.flat.size.y + growth);
        double texels = 0;
        for (const int step : steps) texels += std::ldexp(tile, -std::min(step, last));
        if (texels >= least) continue;
        least = texels;
        best = last;
    }
    return best;
}

Tile make_tile(std::span<const FlatTriangle> faces, const ivec2& full_size, double scale) {
    Tile tile{scale};
    tile.flat.size = glm::ceil(dvec2(full_size) * scale);
    Image<TileTexel> nearest(tile.flat.size, TileTexel{.offset = vec2(infinity)});
    for (uint32_t face = 0; face < faces.size(); ++face) {
        FlatTriangle flat = faces[face];
        for (vec2& corner : flat) corner *= scale;
        const TriangleCorners corners{dvec3(flat[0], 0), dvec3(flat[1], 0), dvec3(flat[2], 0)};
        for_each_texel(flat, filter_radius, nearest.size(), [&](int x, int y) {
            const vec2 centre = vec2(x, y) + 0.5F;
            const vec3 weights = nearest_weights(corners, dvec3(centre, 0));
            const vec2 offset = centre - point_in(flat, {weights.y, weights.z});
            TileTexel& texel = nearest.at(x, y);
            if (glm::length(offset) < glm::length(texel.offset)) texel = {{x, y}, face, weights, offset};
        });
    }
    const auto is_read = [](const TileTexel& texel) { return texel.offset.x != infinity; };
    tile.flat.footprint = spans_of(nearest.size(), [&](int x, int y) { return is_read(nearest.at(x, y)); });
    std::ranges::copy_if(nearest.pixels, std::back_inserter(tile.texels), is_read);
    return tile;
}

/// Whether the tiles take far more room than the copies' own charts did.
bool is_wasteful(const SharedLayout& layout, std::span<const double> areas, size_t chart_count) {
    constexpr double max_growth = 4;
    constexpr double always_allowed = 2e6;  // Texels.
    constexpr double smallest_chart = chart_margin * chart_margin;
    double before = 0;
    double after = 0;
    for (size_t copy = 0; copy < areas.size(); ++copy) {
        before += areas[copy] + smallest_chart * static_cast<double>(chart_count);
        after += static_cast<double>(layout.tile_of(copy).texels.size());
    }
    return after > max_growth * before + always_allowed;
}

}  // namespace

std::optional<SharedLayout> share_layout(std::span<const Faces> copies, const ivec2& page_size, int largest_page) {
    SharedLayout layout;
    std::vector<double> areas;
    for (const Faces& faces : copies) areas.push_back(total_area(faces, page_size));
    layout.largest = std::ranges::max_element(areas) - areas.begin();
    for (const double area : areas) {
        constexpr double allowed_loss =
            0.1;  // Of a step, so that rounding does not decide for a copy of half the size.
        const double step = area > 0 ? std::log2(areas[layout.largest] / area) + allowed_loss : max_step;
        layout.steps.push_back(static_cast<int>(std::min<double>(step, max_step)));
    }
    layout.steps[layout.largest] = 0;

    Faces faces = best_faces(copies, layout.largest, page_size);
    std::vector<FacePlacement*> pointers;
    for (FacePlacement& face : faces) pointers.push_back(&face);
    std::vector<SourceChart> charts = source_charts(pointers, page_size, radius_at(0), false);
    const int last_step = cheapest_last_step(charts, layout.steps);
    for (int& step : layout.steps) step = std::min(step, last_step);
    if (last_step > 0) charts = source_charts(pointers, page_size, radius_at(last_step), false);

    std::vector<FlatChart> packed;
    for (const SourceChart& chart : charts) {
        if (std::max(chart.flat.size.x, chart.flat.size.y) > largest_page) return std::nullopt;
        packed.push_back(chart.flat);
    }
    const Pages pages = pack_charts(packed, largest_page, {Progress(), "packing"});
    if (pages.count > 1) return std::nullopt;
    for (size_t index = 0; index < charts.size(); ++index)
        move_chart(charts[index], page_size, packed[index].corner, pages);
    for (const FacePlacement& face : faces) layout.faces.push_back(texels_of(face, pages.size));
    for (const int step : layout.steps) {
        if (!layout.tiles.contains(step)) layout.tiles[step] = make_tile(layout.faces, pages.size, scale_at(step));
    }
    if (is_wasteful(layout, areas, charts.size())) return std::nullopt;
    return layout;
}

}  // namespace gnomon::bake
