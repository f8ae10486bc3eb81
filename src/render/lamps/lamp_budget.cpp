#include "render/lamps/lamp_budget.h"

#include <algorithm>
#include <numeric>

#include "render/shadows/pages/page_pool.h"

namespace gnomon {
namespace {

// A step lowers the detail by a quarter of an octave, so two halve the pages. After this many, texels are 64 pixels
// wide.
constexpr int most_detail_steps = 24;

// A texel's width over a pixel's. The sun's pages are finer where its light is slanting. Lamps have no such rule, and
// light most of their surfaces at a slant.
constexpr double lamp_texel_share = 0.75;

/// The memory is shared out in a few equal parts. A pool that shrinks loses its pages, so the shares should seldom
/// change.
int memory_parts(const ShadowSettings& settings) {
    constexpr double most_parts = 8;
    constexpr double smallest_pool_mb = 7;  // One layer of the widest texels, and the buffers that it is drawn in.
    return static_cast<int>(std::clamp(settings.memory_mb / smallest_pool_mb, 2.0, most_parts));
}

glsl::LampUniforms uniforms_at(const LampMarking& marking, int steps) {
    const Frame& frame = marking.frame;
    const Viewpoint view = frame.cascade_viewpoint.value_or(frame.viewpoint);
    const double detail = frame.shadow.detail * std::exp2(-steps / 4.0);
    const double size = lamp_texel_share * 2 * view.half_size.y / frame.size.y / detail;
    // Positions are floats. A texel spans at least 16 of their steps near the eye.
    const double precise = std::ldexp(glm::length(view.eye), -19);
    // Where the pages follow a frozen camera, they need not be far finer than a distant observer could see.
    const double observed = size * glm::distance(frame.viewpoint.eye, view.eye) / 2;
    const float unit = marking.grids.directional.uniforms.unit;
    return {.pages = marking.grids.cube.uniforms,
            .directional_unit = unit,
            .size_per_metre = view.orthographic ? 0 : static_cast<float>(size),
            .least_size = static_cast<float>(std::max<double>({precise, view.orthographic ? size : observed, unit})),
            .near_plane = lamp_near_plane(*frame.scene)};
}

size_t page_count(const std::vector<std::vector<Page>>& pages) {
    size_t count = 0;
    for (const std::vector<Page>& of_lamp : pages) count += of_lamp.size();
    return count;
}

/// Enough parts for what the lamps want. If the sun has pages too, at most the lamps' share of what both want.
int parts_for_lamps(const Frame& frame, size_t wanted, CasterKinds casters,
                    const std::function<size_t(int parts)>& pages_in) {
    const int all = memory_parts(frame.shadow);
    if (!frame.shadow.uses_pages() || !has_realtime_shadows(frame)) return all;
    constexpr double sun_texels_per_pixel = 8;  // Typical, with its two levels and its thin boxes.
    const double sun_pages =
        sun_texels_per_pixel * frame.size.x * frame.size.y * std::pow(frame.shadow.detail / glsl::tile_size, 2);
    const double share = static_cast<double>(wanted) / (static_cast<double>(wanted) + sun_pages);
    const int most = std::min(static_cast<int>(std::lround(share * all)), all - 1);
    int parts =
        std::min(casters.translucent || casters.glass ? 2 : 1, all - 1);  // Their buffers alone may fill one part.
    while (parts < most && pages_in(parts) < wanted + wanted / 4) ++parts;
    return parts;
}

/// Those that light the fewest tiles go first.
void leave_out_lamps(LampPages& fitted, const LampMarking& marking) {
    std::vector<size_t> order(fitted.pages.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t lamp) {
        return marking.lamps[lamp].is_unbounded() ? marking.culled.spheres.size() : marking.culled.reached[lamp].size();
    });
    size_t count = page_count(fitted.pages);
    for (const size_t lamp : order) {
        if (count <= fitted.most_pages) return;
        if (fitted.pages[lamp].empty()) continue;
        count -= std::exchange(fitted.pages[lamp], {}).size();
        fitted.left_out.push_back(lamp);
    }
}

}  // namespace

LampPages fit_lamp_pages(const LampMarking& marking, CasterKinds casters) {
    const int all_parts = memory_parts(marking.frame.shadow);
    const double part = marking.frame.shadow.memory_mb / all_parts;
    const auto pages_in = [&](int parts) {
        return PagePool::most_pages(marking.grids.cube.format, parts * part, casters);
    };
    LampPages fitted;
    const auto mark = [&](int steps) {
        fitted.uniforms = uniforms_at(marking, steps);
        fitted.pages = mark_lamp_pages(marking, fitted.uniforms, pages_in(all_parts));
        return page_count(fitted.pages);
    };

    size_t count = mark(0);
    const int parts = parts_for_lamps(marking.frame, count, casters, pages_in);
    fitted.megabytes = parts * part;
    fitted.most_pages = pages_in(parts);
    fitted.is_coarser = count > fitted.most_pages;
    for (int steps = 0; count > fitted.most_pages && steps < most_detail_steps; count = mark(steps)) {
        const double excess = static_cast<double>(count) / static_cast<double>(fitted.most_pages);
        steps = std::min(steps + static_cast<int>(std::ceil(2 * std::log2(excess))), most_detail_steps);
    }
    leave_out_lamps(fitted, marking);
    return fitted;
}

}  // namespace gnomon
