// The charts of a finished layout, found again from its UVs so that they can be packed anew.
#pragma once

#include <functional>
#include <span>

#include "bake/unwrap/pack.h"
#include "scene/baked/baked_lighting.h"

namespace gnomon::bake {

struct SourceChart {
    FlatChart flat;  // Only its size and footprint.
    int page = 0;
    ivec2 corner{0};  // On that page.
    std::vector<FacePlacement*> faces;
};

inline FlatTriangle texels_of(const FacePlacement& face, const ivec2& page_size) {
    return {face.uvs[0] * vec2(page_size), face.uvs[1] * vec2(page_size), face.uvs[2] * vec2(page_size)};
}

/// The runs of true texels.
std::vector<TexelSpan> spans_of(const ivec2& size, const std::function<bool(int x, int y)>& is_set);

/// A footprint holds the texels within `radius` of the chart. With `on_page`, it ends at the page's edges.
std::vector<SourceChart> source_charts(std::span<FacePlacement* const> faces, const ivec2& page_size, float radius,
                                       bool on_page);

/// Rewrites the chart's faces for its `corner` in the stacked `pages`.
void move_chart(const SourceChart& chart, const ivec2& old_page_size, const ivec2& corner, const Pages& pages);

}  // namespace gnomon::bake
