#include "workflow/sweep/sweep_plot.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/format.h"
#include "core/number_in.h"
#include "workflow/markup.h"

namespace gnomon {
namespace {

// Lengths are in the SVG's units, in which the type is 12 high.
constexpr int panel_columns = 3;
constexpr double panel_width = 300;
constexpr double axes_left = 62, axes_top = 14, axes_width = 220, axes_height = 150;
constexpr double letter_width = 6.7;  // That of a digit, which is more than most letters'.
constexpr double line_height = 17;

using Figure = std::optional<double>;

template <double Score::*Member>
Figure score_figure(const SweepRow& row) {
    return row.score ? Figure((*row.score).*Member) : Figure();
}

struct Panel {
    std::string_view title;
    Figure (*figure)(const SweepRow&);
};

constexpr std::array<Panel, 5> panels{
    {{"Error (%)", score_figure<&Score::error>},
     {"Leak (%)", score_figure<&Score::leak>},
     {"Acne (%)", score_figure<&Score::acne>},
     {"Frame time (ms)", [](const SweepRow& row) { return Figure(row.frame_ms); }},
     {"Shadow memory (MB)", [](const SweepRow& row) { return Figure(static_cast<double>(row.bytes) / 1e6); }}}};

/// Okabe and Ito's colours, which colour-blind readers can tell apart, less the yellow.
constexpr std::array curve_colors{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};
constexpr std::array curve_dashes{"none", "6 3", "2 2"};
constexpr std::array curve_marks{"m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0z", "m-3-3h6v6h-6z", "m0-4l4 7h-8z",
                                 "m0-4l4 4l-4 4l-4-4z"};

/// Keeps the end of a long text, which is where paths and keys differ. It cuts between UTF-8 characters.
std::string shortened(std::string_view text, size_t max_bytes) {
    if (text.size() <= max_bytes) return std::string(text);
    text.remove_prefix(text.size() + 3 - max_bytes);
    while (!text.empty() && (text[0] & 0xC0) == 0x80) text.remove_prefix(1);
    return "..." + std::string(text);
}

std::string text_tag(dvec2 at, std::string_view text, std::string_view anchor, int degrees = 0) {
    const std::string turn =
        degrees == 0 ? "" : fmt::format(" transform=\"rotate({} {:.1f} {:.1f})\"", degrees, at.x, at.y);
    return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\"{}>{}</text>\n", at.x, at.y, anchor, turn,
                       markup_text(text));
}

std::string stroke_tag(dvec2 from, dvec2 to, std::string_view color) {
    return fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" stroke=\"{}\"/>\n", from.x, from.y, to.x, to.y, color);
}

std::string line_tag(size_t curve, std::span<const dvec2> points) {
    std::string list;
    for (const dvec2& point : points) list += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
    return fmt::format(
        "<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"1.5\" stroke-dasharray=\"{}\"/>\n", list,
        curve_colors[curve % curve_colors.size()], curve_dashes[curve % curve_dashes.size()]);
}

std::string mark_tag(size_t curve, dvec2 at) {
    return fmt::format("<path d=\"M{:.1f} {:.1f}{}\" fill=\"{}\"/>\n", at.x, at.y,
                       curve_marks[curve % curve_marks.size()], curve_colors[curve % curve_colors.size()]);
}

/// Empty unless all the values are numbers.
std::vector<double> numbers_of(const Variation& variation) {
    std::vector<double> numbers;
    for (const std::string& value : variation.values) {
        const std::optional<double> number = number_in(value);
        if (!number) return {};
        numbers.push_back(*number);
    }
    return numbers;
}

/// Whether values that span a factor of 8 or more lie more evenly on a logarithmic axis.
bool suits_logarithms(std::vector<double> numbers) {
    std::ranges::sort(numbers);
    const double low = numbers.front(), high = numbers.back();
    if (numbers.size() < 3 || low <= 0 || high < 8 * low) return false;
    const double median = (numbers[(numbers.size() - 1) / 2] + numbers[numbers.size() / 2]) / 2;
    return std::abs(std::log(median / low) / std::log(high / low) - 0.5) <
           std::abs((median - low) / (high - low) - 0.5);
}

/// Numbers lie where they belong, and words side by side.
struct KeyAxis {
    explicit KeyAxis(const Variation& variation) : title(shortened(variation.key, 30)), places(numbers_of(variation)) {
        is_numeric = !places.empty();
        for (size_t index = 0; index < variation.values.size(); ++index) {
            labels.push_back(is_numeric ? fmt::format("{:.5g}", places[index])
                                        : shortened(variation.values[index], 22));
            widest_label = std::max(widest_label, letter_width * static_cast<double>(labels.back().size()));
            if (!is_numeric) places.push_back(static_cast<double>(index));
        }
        if (is_numeric && suits_logarithms(places)) {
            for (double& place : places) place = std::log(place);
            title += " (log scale)";
        }
        const double inset = is_numeric ? 10 : axes_width / 2 / static_cast<double>(places.size());
        const double low = std::ranges::min(places), high = std::ranges::max(places);
        for (double& place : places)
            place = axes_left + std::lerp(inset, axes_width - inset, high > low ? (place - low) / (high - low) : 0.5);
        is_slanted = !is_numeric && widest_label + 4 > 2 * inset;
        order.resize(places.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [this](size_t index) { return places[index]; });
    }

    /// From the axis to the baseline of its title.
    double depth() const { return 36 + (is_slanted ? 0.7 * widest_label : 0); }

    std::string tags() const {
        constexpr double y = axes_top + axes_height;
        std::string svg = text_tag({axes_left + axes_width / 2, y + depth()}, title, "middle");
        double free_from = 0;  // A label that would touch the last one is left out.
        for (const size_t index : order) {
            const double x = places[index];
            const double half = is_slanted ? 7.5 : letter_width * static_cast<double>(labels[index].size()) / 2 + 2;
            svg += stroke_tag({x, y}, {x, y + 4}, "#000");
            if (x - half < free_from) continue;
            free_from = x + half;
            svg += is_slanted ? text_tag({x + 4, y + 13}, labels[index], "end", -45)
                              : text_tag({x, y + 17}, labels[index], "middle");
        }
        return svg;
    }

    std::string title;
    std::vector<double> places;  // Of each value, in x.
    std::vector<std::string> labels;
    std::vector<size_t> order;  // The values from left to right.
    double widest_label = 0;
    bool is_numeric = false;
    bool is_slanted = false;
};

/// 1, 2 or 5 times a power of ten, of which at most five reach the value.
double round_step(double highest) {
    const double power = std::pow(10, std::floor(std::log10(highest / 5)));
    for (const double factor : {1, 2, 5}) {
        if (5 * factor * power >= highest) return factor * power;
    }
    return 10 * power;
}

class Plot {
public:
    explicit Plot(const Sweep& result)
        : result_(result),
          x_key_(numbers_of(result.variations.front()).empty() && !numbers_of(result.variations.back()).empty() ? 1
                                                                                                                : 0),
          axis_(result.variations[x_key_]),
          curves_(result.rows.size() / axis_.places.size()) {}

    std::string svg(std::string_view scene) const {
        constexpr double title_height = 36;
        const double panel_height = axes_top + axes_height + axis_.depth() + 16;
        const auto placed = [&](size_t index, const std::string& tags) {
            const size_t row = index / panel_columns, column = index % panel_columns;
            return fmt::format("<g transform=\"translate({:.1f} {:.1f})\">\n{}</g>\n",
                               panel_width * static_cast<double>(column),
                               title_height + panel_height * static_cast<double>(row), tags);
        };
        const std::string title = fmt::format("{}: error, leak, acne, time and memory against {}", shortened(scene, 30),
                                              shortened(result_.variations[x_key_].key, 30));
        std::string body = fmt::format("<g font-size=\"15\" font-weight=\"bold\">{}</g>\n",
                                       text_tag({panel_columns * panel_width / 2, 24}, title, "middle"));
        for (size_t index = 0; index < panels.size(); ++index) body += placed(index, panel_tags(panels[index]));
        if (result_.variations.size() > 1) body += placed(panels.size(), legend_tags());
        const double legend_height = axes_top + line_height * static_cast<double>(curves_ + 2);
        return fmt::format(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.0f}\" height=\"{1:.0f}\" viewBox=\"0 0 {0:.0f} "
            "{1:.0f}\" "
            "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\">\n"
            "<title>Error, leak, acne, time and memory against {2}</title>\n"
            "<rect width=\"{0:.0f}\" height=\"{1:.0f}\" fill=\"#fff\"/>\n{3}</svg>\n",
            panel_columns * panel_width, title_height + panel_height + std::max(panel_height, legend_height),
            markup_text(result_.variations[x_key_].key), body);
    }

private:
    const SweepRow& row_at(size_t value, size_t curve) const {
        return result_.rows[x_key_ == 0 ? value * curves_ + curve : curve * axis_.places.size() + value];
    }

    std::string panel_tags(const Panel& panel) const {
        double highest = 0;
        for (const SweepRow& row : result_.rows) highest = std::max(highest, panel.figure(row).value_or(0));
        if (highest == 0) highest = 1;
        const double step = round_step(highest);
        const int steps = static_cast<int>(std::ceil(highest / step));
        const auto y_of = [&](double value) { return axes_top + axes_height * (1 - value / (step * steps)); };

        std::string tags = text_tag({16, axes_top + axes_height / 2}, panel.title, "middle", -90);
        for (int tick = 0; tick <= steps; ++tick) {
            const double y = y_of(tick * step);
            tags += stroke_tag({axes_left - 4, y}, {axes_left + axes_width, y}, tick == 0 ? "#000" : "#ddd");
            tags += text_tag({axes_left - 7, y + 4}, fmt::format("{:.6g}", tick * step), "end");
        }
        tags += stroke_tag({axes_left, axes_top}, {axes_left, y_of(0)}, "#000");
        tags += axis_.tags();
        for (size_t curve = 0; curve < curves_; ++curve) {
            std::vector<dvec2> points;
            for (const size_t value : axis_.order) {
                if (const Figure figure = panel.figure(row_at(value, curve)))
                    points.emplace_back(axis_.places[value], y_of(*figure));
            }
            if (axis_.is_numeric) tags += line_tag(curve, points);  // Nothing lies between two words.
            for (const dvec2& point : points) tags += mark_tag(curve, point);
        }
        return tags;
    }

    std::string legend_tags() const {
        const Variation& variation = result_.variations[1 - x_key_];
        std::string tags = text_tag({axes_left, axes_top + 10}, shortened(variation.key, 34), "start");
        for (size_t curve = 0; curve < curves_; ++curve) {
            const dvec2 at(axes_left + 14, axes_top + 8 + line_height * static_cast<double>(curve + 1));
            if (axis_.is_numeric) tags += line_tag(curve, std::array{at - dvec2(14, 0), at + dvec2(14, 0)});
            tags += mark_tag(curve, at);
            tags += text_tag(at + dvec2(22, 4), shortened(variation.values[curve], 29), "start");
        }
        return tags;
    }

    const Sweep& result_;
    size_t x_key_;  // The first, unless only the second has numbers.
    KeyAxis axis_;
    size_t curves_;
};

}  // namespace

std::string sweep_plot(const Sweep& result, std::string_view scene) {
    return Plot(result).svg(scene);
}

}  // namespace gnomon
