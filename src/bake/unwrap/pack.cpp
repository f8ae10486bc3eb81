#include "bake/unwrap/pack.h"

#include <bit>
#include <map>

namespace gnomon::bake {
namespace {

constexpr int word_bits = 64;
using Bits = std::vector<uint64_t>;

/// target &= source >> shift, on long bit strings that may be the same object. Returns whether any bit is left.
bool keep_shifted(Bits& target, const Bits& source, int shift) {
    const size_t skip = shift / word_bits;
    const int rest = shift % word_bits;
    uint64_t any = 0;
    for (size_t word = 0; word < target.size(); ++word) {
        const uint64_t low = word + skip < source.size() ? source[word + skip] : 0;
        const uint64_t high = word + skip + 1 < source.size() ? source[word + skip + 1] : 0;
        target[word] &= low >> rest | high << 1 << (word_bits - 1 - rest);
        any |= target[word];
    }
    return any != 0;
}

int length_of(const TexelSpan& run) {
    return run.last - run.first + 1;
}

/// A bitmap packer. Each texel is a bit, set while it is free, so one pass over a row's words tests a chart at every x.
class BitmapPacker {
public:
    BitmapPacker(int width, int page_height) : width_(width), page_height_(page_height) {
        empty_row_.assign((width + word_bits - 1) / word_bits, ~uint64_t{0});
        if (width % word_bits != 0) empty_row_.back() >>= word_bits - width % word_bits;
    }

    int rows_used() const { return rows_used_; }

    /// Puts the chart at the first position where it fits, and returns that.
    ivec2 insert(const FlatChart& chart) {
        std::vector<TexelSpan> runs = chart.footprint;
        std::ranges::stable_sort(runs, std::greater(), length_of);
        // Rows that had no room for a chart of about this size are not tried again.
        int& y = first_row_to_try_[{size_class(chart.size.x), size_class(chart.size.y)}];
        for (;; ++y) {
            if (y % page_height_ + chart.size.y > page_height_) continue;
            while (std::ssize(rows_) < y + chart.size.y) rows_.push_back({empty_row_, width_});
            const int x = first_fit(runs, y);
            if (x < 0 || x + chart.size.x > width_) continue;
            for (const TexelSpan& run : runs) take(rows_[y + run.y], x + run.first, x + run.last);
            rows_used_ = std::max(rows_used_, y + chart.size.y);
            return {x, y};
        }
    }

private:
    struct Row {
        Bits free;
        int longest_bound;  // No free run is longer.
    };

    /// Small sizes are each a class; larger ones share four classes to a doubling.
    static int size_class(int size) {
        constexpr int first_shared = 16;
        constexpr int classes_per_octave = 4;
        return size < first_shared ? size : static_cast<int>(classes_per_octave * std::log2(size));
    }

    static void take(Row& row, int first, int last) {
        for (int x = first; x <= last; ++x) row.free[x / word_bits] &= ~(uint64_t{1} << x % word_bits);
    }

    /// Sets the bits of `starts_` at which a free span of this length starts.
    bool find_starts(Row& row, int length) {
        starts_ = row.free;
        for (int reached = 1; reached < length;) {
            const int step = std::min(reached, length - reached);
            reached += step;
            if (!keep_shifted(starts_, starts_, step)) {
                row.longest_bound = reached - 1;
                return false;
            }
        }
        return true;
    }

    int first_fit(const std::vector<TexelSpan>& runs, int y) {
        for (const TexelSpan& run : runs) {
            if (rows_[y + run.y].longest_bound < length_of(run)) return -1;
        }
        fits_ = empty_row_;
        for (const TexelSpan& run : runs) {
            if (!find_starts(rows_[y + run.y], length_of(run)) || !keep_shifted(fits_, starts_, run.first)) return -1;
        }
        const auto word = std::ranges::find_if(fits_, [](uint64_t bits) { return bits != 0; });
        return static_cast<int>(word - fits_.begin()) * word_bits + std::countr_zero(*word);
    }

    int width_;
    int page_height_;
    int rows_used_ = 0;
    std::vector<Row> rows_;
    std::map<std::pair<int, int>, int> first_row_to_try_;
    Bits empty_row_, starts_, fits_;
};

/// Returns the rows used.
int pack_rows(std::vector<FlatChart*> charts, const ivec2& page, int first_row, const ProgressScope& scope) {
    constexpr size_t charts_per_report = 1024;
    std::ranges::stable_sort(charts, std::greater(),
                             [](const FlatChart* chart) { return chart->size.x * chart->size.y; });
    BitmapPacker packer(page.x, page.y);
    for (size_t index = 0; index < charts.size(); ++index) {
        if (index % charts_per_report == 0) {
            scope.progress.report(scope.name, scope.at(static_cast<double>(index) / charts.size()));
        }
        charts[index]->corner = packer.insert(*charts[index]) + ivec2(0, first_row);
    }
    return packer.rows_used();
}

/// Chooses the fewest square pages that hold the footprints, sized so that the last is not nearly empty. A single page
/// is cropped to its used rows later.
ivec2 choose_page_size(const std::vector<FlatChart>& charts, int largest_page) {
    constexpr double expected_fill = 0.9;  // What the packer typically reaches.
    double area = 0;
    ivec2 largest_chart(0);
    for (const FlatChart& chart : charts) {
        for (const TexelSpan& run : chart.footprint) area += length_of(run) / expected_fill;
        largest_chart = glm::max(largest_chart, chart.size);
    }
    const double pages = std::ceil(area / largest_page / largest_page);
    const int side = static_cast<int>(std::sqrt(area / pages)) + 1;
    const ivec2 size = glm::min(glm::max(largest_chart, side), largest_page);
    return {size.x, pages == 1 ? largest_page : size.y};
}

}  // namespace

Pages pack_charts(std::vector<FlatChart>& charts, int largest_page, const ProgressScope& scope) {
    if (charts.empty()) return {};
    std::vector<FlatChart*> kept;
    std::vector<FlatChart*> bounce_only;
    for (FlatChart& chart : charts) (chart.bounce_only ? bounce_only : kept).push_back(&chart);
    const ivec2 page = choose_page_size(charts, largest_page);
    const int rows = pack_rows(std::move(kept), page, 0, scope);
    Pages pages{.size = {page.x, std::min(page.y, rows)}, .count = (rows + page.y - 1) / page.y};
    constexpr int max_pages = 2048;  // The layers that OpenGL 4.5 promises for an array texture.
    if (pages.count > max_pages) {
        fail("bake.max_atlas_size: {} would take {} pages, and the limit is {}", largest_page, pages.count, max_pages);
    }
    pages.rows = pages.size.y * pages.count;
    pages.rows += pack_rows(std::move(bounce_only), page, pages.rows, scope.part(1, 1));
    return pages;
}

}  // namespace gnomon::bake
