#include "bake/instances/source_charts.h"

#include <map>

#include "core/image.h"

namespace gnomon::bake {
namespace {

void measure_chart(SourceChart& chart, const ivec2& page_size, float radius, bool on_page) {
    vec2 low(infinity);
    vec2 high(-infinity);
    for (const FacePlacement* face : chart.faces) {
        for (const vec2& corner : texels_of(*face, page_size)) {
            low = glm::min(low, corner);
            high = glm::max(high, corner);
        }
    }
    chart.corner = glm::ceil(low - radius - 0.5F);
    ivec2 end = ivec2(glm::floor(high + radius - 0.5F)) + 1;
    if (on_page) {
        chart.corner = glm::max(chart.corner, 0);
        end = glm::min(end, page_size);
    }
    chart.flat.size = end - chart.corner;
    Image<uint8_t> is_read(chart.flat.size);
    for (const FacePlacement* face : chart.faces) {
        FlatTriangle triangle = texels_of(*face, page_size);
        for (vec2& corner : triangle) corner -= chart.corner;
        for_each_texel(triangle, radius, is_read.size(), [&](int x, int y) { is_read.at(x, y) = 1; });
    }
    chart.flat.footprint = spans_of(is_read.size(), [&](int x, int y) { return is_read.at(x, y) != 0; });
}

}  // namespace

std::vector<TexelSpan> spans_of(const ivec2& size, const std::function<bool(int x, int y)>& is_set) {
    std::vector<TexelSpan> spans;
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            if (!is_set(x, y)) continue;
            if (spans.empty() || spans.back().y != y || spans.back().last != x - 1) spans.push_back({y, x, x});
            spans.back().last = x;
        }
    }
    return spans;
}

std::vector<SourceChart> source_charts(std::span<FacePlacement* const> faces, const ivec2& page_size, float radius,
                                       bool on_page) {
    std::vector<SourceChart> charts;
    std::map<std::pair<int, int>, size_t> indices;
    for (FacePlacement* face : faces) {
        const auto [entry, is_new] = indices.try_emplace({face->page, face->chart}, charts.size());
        if (is_new) charts.push_back({.page = face->page});
        charts[entry->second].faces.push_back(face);
    }
    parallel_for(charts.size(), [&](size_t index) { measure_chart(charts[index], page_size, radius, on_page); });
    return charts;
}

void move_chart(const SourceChart& chart, const ivec2& old_page_size, const ivec2& corner, const Pages& pages) {
    const dvec2 shift = ivec2(corner.x, corner.y % pages.size.y) - chart.corner;
    for (FacePlacement* face : chart.faces) {
        for (vec2& uv : face->uvs) uv = (dvec2(uv) * dvec2(old_page_size) + shift) / dvec2(pages.size);
        face->page = corner.y / pages.size.y;
    }
}

}  // namespace gnomon::bake
