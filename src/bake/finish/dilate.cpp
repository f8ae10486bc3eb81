#include "bake/finish/dilate.h"

#include "core/image.h"

namespace gnomon::bake {
namespace {

template <typename Value>
class ChartDilator {
public:
    ChartDilator(const Atlas& atlas, const FlatChart& chart, Plane<Value>& plane)
        : atlas_(atlas), chart_(chart), plane_(plane), known_(chart.size + 2) {}

    uint8_t& known(const ivec2& coord) { return known_.at(coord.x + 1, coord.y + 1); }

    /// Fills the unknown cells of the footprint that touch known ones, `rings` times over.
    void spread(int rings) {
        std::vector<ivec2> unknown;
        for (const TexelSpan& run : chart_.footprint) {
            for (int x = run.first; x <= run.last; ++x) {
                if (known({x, run.y}) == 0) unknown.emplace_back(x, run.y);
            }
        }
        std::vector<ivec2> filled;
        for (int ring = 0; ring < rings && !unknown.empty(); ++ring) {
            filled.clear();
            std::erase_if(unknown, [&](const ivec2& coord) {
                if (!fill_from(coord, four_sides) && !fill_from(coord, diagonals)) return false;
                filled.push_back(coord);
                return true;
            });
            for (const ivec2& coord : filled) known(coord) = 1;
        }
    }

private:
    // Diagonal neighbours are used only where there are no others: they blur a shadow where it meets the chart's edge.
    static constexpr std::array diagonals{ivec2(1, 1), ivec2(-1, 1), ivec2(1, -1), ivec2(-1, -1)};

    bool fill_from(const ivec2& coord, const std::array<ivec2, 4>& offsets) {
        Value sum(0);
        int count = 0;
        for (const ivec2& offset : offsets) {
            if (known(coord + offset) == 0) continue;
            sum += plane_[atlas_.cell(chart_, coord + offset)];
            ++count;
            if (std::is_integral_v<Value>) break;
        }
        if (count > 0) plane_[atlas_.cell(chart_, coord)] = sum / Value(count);
        return count > 0;
    }

    const Atlas& atlas_;
    const FlatChart& chart_;
    Plane<Value>& plane_;
    Image<uint8_t> known_;  // With a border, so that neighbours need no bounds check.
};

}  // namespace

template <typename Value>
void dilate(const TexelGrid& grid, const std::function<Value(size_t)>& value,
            const std::function<bool(size_t)>& is_valid, Plane<Value>& plane, const ProgressScope& scope) {
    constexpr int rings = 2;  // The filter's radius.
    const Texels& texels = grid.texels;
    scope.for_each(grid.atlas.charts.size(), [&](size_t chart) {
        const size_t first = texels.first_of_chart[chart];
        const size_t end = texels.first_of_chart[chart + 1];
        if (first == end) return;
        ChartDilator<Value> dilator(grid.atlas, grid.atlas.charts[chart], plane);
        for (size_t index = first; index < end; ++index) {
            plane[texels[index].cell] = value(index);
            dilator.known(texels[index].coord) = is_valid(index) ? 1 : 0;
        }
        dilator.spread(rings);
        for (size_t index = first; index < end; ++index) dilator.known(texels[index].coord) = 1;
        dilator.spread(rings + 1);
    });
}

template void dilate(const TexelGrid&, const std::function<float(size_t)>&, const std::function<bool(size_t)>&,
                     Plane<float>&, const ProgressScope&);
template void dilate(const TexelGrid&, const std::function<int32_t(size_t)>&, const std::function<bool(size_t)>&,
                     Plane<int32_t>&, const ProgressScope&);
template void dilate(const TexelGrid&, const std::function<vec3(size_t)>&, const std::function<bool(size_t)>&,
                     Plane<vec3>&, const ProgressScope&);

}  // namespace gnomon::bake
