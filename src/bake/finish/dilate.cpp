#include "bake/finish/dilate.h"

#include "core/image.h"

namespace gnomon::bake {
namespace {

template <typename Value>
class ChartDilator {
public:
    ChartDilator(const Atlas& atlas, const FlatChart& chart, Plane<Value>& plane)
        : atlas_(atlas), chart_(chart), plane_(plane), known_(chart.size + 2) {}

    uint8_t& known(const ivec2& place) { return known_.at(place.x + 1, place.y + 1); }

    /// Fills the unknown cells of the footprint that touch known ones, `rings` times over.
    void spread(int rings) {
        std::vector<ivec2> unknown;
        for (const Run& run : chart_.footprint) {
            for (int x = run.first; x <= run.last; ++x) {
                if (known({x, run.y}) == 0) unknown.emplace_back(x, run.y);
            }
        }
        std::vector<ivec2> filled;
        for (int ring = 0; ring < rings && !unknown.empty(); ++ring) {
            filled.clear();
            std::erase_if(unknown, [&](const ivec2& place) {
                if (!fill_from(place, four_sides) && !fill_from(place, diagonals)) return false;
                filled.push_back(place);
                return true;
            });
            for (const ivec2& place : filled) known(place) = 1;
        }
    }

private:
    // Diagonal neighbours are a last resort: they would blur a shadow where it meets the chart's edge.
    static constexpr std::array diagonals{ivec2(1, 1), ivec2(-1, 1), ivec2(1, -1), ivec2(-1, -1)};

    bool fill_from(const ivec2& place, const std::array<ivec2, 4>& offsets) {
        Value sum(0);
        float count = 0;
        for (const ivec2& offset : offsets) {
            if (known(place + offset) == 0) continue;
            sum += plane_[atlas_.cell(chart_, place + offset)];
            ++count;
        }
        if (count > 0) plane_[atlas_.cell(chart_, place)] = sum / count;
        return count > 0;
    }

    const Atlas& atlas_;
    const FlatChart& chart_;
    Plane<Value>& plane_;
    Image<uint8_t> known_;  // With a border, so that neighbours need no bounds check.
};

}  // namespace

template <typename Value>
Plane<Value> dilate(const Surfaces& surfaces, const std::function<Value(size_t)>& value,
                    const std::function<bool(size_t)>& trusted, const Stage& stage) {
    constexpr int rings = 2;
    const Texels& texels = surfaces.texels;
    Plane<Value> plane(surfaces.atlas.pages.texels(), Value(0));
    stage.for_each(surfaces.atlas.charts.size(), [&](size_t chart) {
        ChartDilator<Value> dilator(surfaces.atlas, surfaces.atlas.charts[chart], plane);
        const size_t first = texels.first_of_chart[chart];
        const size_t end = texels.first_of_chart[chart + 1];
        for (size_t index = first; index < end; ++index) {
            plane[texels[index].cell] = value(index);
            dilator.known(texels[index].place) = trusted(index) ? 1 : 0;
        }
        dilator.spread(rings);
        for (size_t index = first; index < end; ++index) dilator.known(texels[index].place) = 1;
        dilator.spread(rings + 1);
    });
    return plane;
}

template Plane<float> dilate(const Surfaces&, const std::function<float(size_t)>&, const std::function<bool(size_t)>&,
                             const Stage&);
template Plane<vec3> dilate(const Surfaces&, const std::function<vec3(size_t)>&, const std::function<bool(size_t)>&,
                            const Stage&);

}  // namespace gnomon::bake
