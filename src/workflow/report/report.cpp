#include "workflow/report/report.h"

#include <algorithm>

#include "core/format.h"
#include "core/image_io.h"
#include "core/parallel.h"
#include "report_sources.h"
#include "settings/shadow_layout.h"
#include "settings/techniques.h"
#include "workflow/data_uri.h"

namespace gnomon {
namespace {

/// The ways that a technique is scored, as the page's script calls them.
constexpr std::array<std::pair<std::string_view, ScoredPicture TechniqueResult::*>, 3> modes{
    {{"mask", &TechniqueResult::with_mask},
     {"alone", &TechniqueResult::alone},
     {"stretched", &TechniqueResult::stretched}}};

std::string escaped(std::string_view text) {
    std::string html;
    for (const char letter : text) {
        const bool is_markup = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
        html += is_markup ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
    }
    return html;
}

std::string png_address(const Image<Rgba8>& image, Channels channels) {
    return data_uri("image/png", encode_png(image, channels));
}

std::string grey_image_tag(std::string_view id, const Image<uint8_t>& grey) {
    Image<Rgba8> image(grey.size());
    std::ranges::transform(grey.pixels, image.pixels.begin(), [](uint8_t value) { return Rgba8(value); });
    return fmt::format("<img id=\"{0}\" alt=\"{0}\" src=\"{1}\">\n", id, png_address(image, Channels::grey));
}

/// The script makes the wipe, the crops and the error maps from these.
std::string image_tags(const Comparison& comparison) {
    std::vector<std::string> tags(comparison.techniques.size() * modes.size());
    parallel_for(tags.size(), [&](size_t index) {
        const TechniqueResult& result = comparison.techniques[index / modes.size()];
        const auto& [mode, picture] = modes[index % modes.size()];
        tags[index] = grey_image_tag(fmt::format("{}/{}", result.name, mode), (result.*picture).visibility);
    });
    tags.push_back(grey_image_tag("judged", comparison.truth.judged));
    const std::string truth = png_address(to_bytes(reference_picture(comparison.truth)), Channels::grey);
    return fmt::format("{}<img id=\"truth\" alt=\"truth\" src=\"{}\">", fmt::join(tags, ""), truth);
}

struct Cell {
    std::optional<double> value;
    int decimals;
    std::string_view column;
};

std::vector<Cell> cells_of(const TechniqueResult& result) {
    std::vector<Cell> cells;
    for (const auto& [mode, picture] : modes) {
        const Score& score = (result.*picture).score;
        cells.insert(cells.end(), {{score.error, 2, mode}, {score.leak, 2}, {score.acne, 2}});
    }
    cells.insert(cells.end(), {{result.hand_over, 3, "hand-over"},
                               {result.shimmer.overall, 4},
                               {result.frame_ms, result.frame_ms < 10 ? 2 : 0, "time"},
                               {static_cast<double>(result.bytes) / 1e6, 0}});
    return cells;
}

std::string table_rows(const Comparison& comparison) {
    std::string html;
    for (const TechniqueResult& result : comparison.techniques) {
        html += fmt::format("<tr data-name=\"{0}\"><th scope=\"row\" title=\"{1}\">{0}</th>", result.name,
                            escaped(result.shadow.technique->summary));
        for (const Cell& cell : cells_of(result)) {
            const std::string column = cell.column.empty() ? "" : fmt::format(" data-column=\"{}\"", cell.column);
            html += fmt::format("<td{}>{}</td>", column, figure_text(cell.value, cell.decimals));
        }
        html += "</tr>\n";
    }
    return html;
}

std::string layout_text(const ShadowSettings& shadow) {
    if (shadow.uses_pages())
        return fmt::format("Pages at detail {:g}, in at most {:g} MB", shadow.detail, shadow.memory_mb);
    return fmt::format("{0} cascade{1} of {2} × {2}", shadow.cascades, shadow.cascades == 1 ? "" : "s",
                       shadow.resolution);
}

/// A line for each layout that some row has. `own` are the scene's settings.
std::string maps_text(const Comparison& comparison, const ShadowSettings& own) {
    const auto has_rows = [&](const ShadowSettings& shadow) {
        return std::ranges::any_of(comparison.techniques, [&](const TechniqueResult& result) {
            return result.has_maps() && result.shadow.uses_pages() == shadow.uses_pages();
        });
    };
    std::vector<std::string> lines;
    if (has_rows(own)) lines.push_back(layout_text(own));
    if (const ShadowSettings other = with_other_layout(own); has_rows(other))
        lines.push_back(fmt::format("<code>@{}</code>: {}", layout_name(other), layout_text(other)));
    return lines.empty() ? "None" : fmt::format("{}", fmt::join(lines, "<br>"));
}

std::string crops_text(const Comparison& comparison) {
    std::vector<std::string> crops;
    for (const ivec2 corner : comparison.crops) {
        crops.push_back(
            fmt::format("[{},{},{},{}]", corner.x, corner.y, comparison.crop_size.x, comparison.crop_size.y));
    }
    return fmt::format("[{}]", fmt::join(crops, ","));
}

}  // namespace

std::string figure_text(const std::optional<double>& value, int decimals) {
    return value ? fmt::format("{:.{}f}", *value, decimals) : "-";
}

std::string report_html(const Comparison& comparison, const ReportSubject& subject) {
    using fmt::arg;
    const ShadowSettings& shadow = subject.shadow;
    return fmt::format(fmt::runtime(report_page), arg("style", report_style), arg("script", report_script),
                       arg("scene", escaped(subject.scene)), arg("camera", escaped(subject.camera)),
                       arg("renderer", escaped(subject.renderer) + (subject.software ? ", a software renderer" : "")),
                       arg("width", comparison.shaded.width), arg("height", comparison.shaded.height),
                       arg("maps", maps_text(comparison, shadow)), arg("blur", shadow.blur),
                       arg("distance", shadow.max_distance), arg("stretched", comparison.stretched_distance),
                       arg("biases", subject.tuned ? "Tuned for this view, for each technique"
                                                   : "Each technique's defaults, or the scene file's"),
                       arg("shaded", png_address(to_bytes(comparison.shaded), Channels::rgb)),
                       arg("rows", table_rows(comparison)), arg("crops", crops_text(comparison)),
                       arg("images", image_tags(comparison)));
}

}  // namespace gnomon
