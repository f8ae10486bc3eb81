#include "workflow/report/report.h"

#include <algorithm>

#include "core/format.h"
#include "core/image_io.h"
#include "core/parallel.h"
#include "report_sources.h"
#include "settings/shadow_layout.h"
#include "settings/techniques.h"
#include "workflow/data_uri.h"
#include "workflow/markup.h"

namespace gnomon {
namespace {

/// The ways that a technique is scored, as the page's script calls them.
constexpr std::array<std::pair<std::string_view, ScoredPicture TechniqueResult::*>, 3> modes{
    {{"mask", &TechniqueResult::with_mask},
     {"alone", &TechniqueResult::alone},
     {"stretched", &TechniqueResult::stretched}}};

std::string png_address(const Image<Rgba8>& image, Channels channels) {
    return data_uri("image/png", encode_png(image, channels));
}

/// The baseline has no maps, so it would show nothing without the mask.
bool is_shown(const TechniqueResult& result, ScoredPicture TechniqueResult::*picture) {
    return result.has_maps() || picture == &TechniqueResult::with_mask;
}

std::string image_tag(std::string_view id, std::string_view address, std::string_view command = "") {
    return fmt::format("<img id=\"{0}\" alt=\"{0}\" data-command=\"{1}\" src=\"{2}\">\n", markup_text(id),
                       markup_text(command), address);
}

/// The script makes the wipe, the crops and the error maps from these.
std::string image_tags(const Comparison& comparison, const ReportSubject& subject) {
    const Channels channels = comparison.truth.tint.empty() ? Channels::grey : Channels::rgb;
    std::vector<std::string> addresses(comparison.techniques.size() * modes.size());
    parallel_for(addresses.size(), [&](size_t index) {
        const TechniqueResult& result = comparison.techniques[index / modes.size()];
        addresses[index] = png_address((result.*modes[index % modes.size()].second).visibility, channels);
    });
    std::string tags;
    auto address = addresses.begin();
    for (const TechniqueResult& result : comparison.techniques) {
        for (const auto& [mode, picture] : modes) {
            const std::string& source = *address++;
            if (!is_shown(result, picture)) continue;
            ShadowSettings shadow = result.shadow;
            if (picture == &TechniqueResult::stretched) shadow.max_distance = comparison.stretched_distance;
            tags += image_tag(fmt::format("{}/{}", result.name, mode), source,
                              subject.render_command(shadow, picture == &TechniqueResult::with_mask));
        }
    }
    const std::string truth = png_address(to_bytes(reference_picture(comparison.truth)), channels);
    Image<Rgba8> judged(comparison.truth.judged.size());
    std::ranges::transform(comparison.truth.judged.pixels, judged.pixels.begin(), [](uint8_t is) { return Rgba8(is); });
    return tags + image_tag("judged", png_address(judged, Channels::grey)) +
           image_tag("truth", truth, subject.render_command(subject.shadow, true));
}

struct Cell {
    std::optional<double> value;
    int decimals = 0;
    std::string_view column;
};

int time_decimals(double milliseconds) {
    return milliseconds < 10 ? 2 : milliseconds < 100 ? 1 : 0;
}

std::vector<Cell> cells_of(const TechniqueResult& result, const Comparison& comparison) {
    std::vector<Cell> cells;
    for (const auto& [mode, picture] : modes) {
        const Score& score = (result.*picture).score;
        if (is_shown(result, picture)) {
            cells.insert(cells.end(), {{score.error, 2, mode}, {score.leak, 2}, {score.acne, 2}});
        } else {
            cells.insert(cells.end(), {{{}, 0, mode}, {}, {}});
        }
    }
    cells.insert(cells.end(), {{result.hand_over, 4, "hand-over"},
                               {result.shimmer.overall, shimmer_decimals(comparison)},
                               {result.frame_ms, time_decimals(result.frame_ms), "time"},
                               {static_cast<double>(result.bytes) / 1e6, 1}});
    return cells;
}

constexpr std::string_view baseline_heading = R"(<tr class="baseline"><td colspan="14"><p><b>Baseline, not ranked.</b>
It draws no shadow maps, only the baked mask. That is fast and can be more accurate, but it is right only as long as no
light or caster moves.</p></td></tr>
)";

std::string technique_terms(const Comparison& comparison) {
    std::string html;
    for (const TechniqueResult& result : comparison.techniques) {
        const std::string& summary = result.shadow.technique->summary;
        if (summary.empty()) continue;
        html += fmt::format("    <div><dt>{}</dt><dd>{}</dd></div>\n", markup_text(result.name), markup_text(summary));
    }
    return html;
}

std::string table_rows(const Comparison& comparison) {
    std::string html;
    for (const TechniqueResult& result : comparison.techniques) {
        if (!result.has_maps()) html += baseline_heading;
        html += fmt::format(R"(<tr data-name="{0}"{1}><th scope="row">{0}</th>)", markup_text(result.name),
                            result.has_maps() ? " data-has-maps" : "");
        for (const Cell& cell : cells_of(result, comparison)) {
            const std::string column = cell.column.empty() ? ""
                                                           : fmt::format(" data-column=\"{}\" data-value=\"{}\"",
                                                                         cell.column, cell.value.value_or(0));
            html += fmt::format("<td{}>{}</td>", column, figure_text(cell.value, cell.decimals));
        }
        html += "</tr>\n";
    }
    return html;
}

std::string verdict_tags(const Comparison& comparison) {
    const std::optional<Verdict> verdict = verdict_of(comparison);
    if (!verdict) return "";
    const auto card = [](std::string_view title, const TechniqueResult& row, std::string_view rule) {
        return fmt::format("<p>{} <b>{}</b> {:.2f}% in {} ms <small>{}</small></p>", title, markup_text(row.name),
                           row.with_mask.score.error, figure_text(row.frame_ms, time_decimals(row.frame_ms)), rule);
    };
    return card("Best", *verdict->best, "The least error, with the mask") +
           card("Cheapest for its error", *verdict->cheapest, "The least error × frame time");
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

std::string fog_section(const std::vector<FogResult>& results) {
    if (results.empty()) return "";
    std::string rows;
    for (const FogResult& result : results) {
        const bool marches = result.fog.technique == FogTechnique::march;
        rows += fmt::format("<div><dt>{}{}</dt><dd>{:.2f}% error, for {:.1f} ms more</dd></div>\n", result.name(),
                            marches ? fmt::format(", {} steps", result.fog.steps) : "", result.error, result.fog_ms);
    }
    return fmt::format(R"(
<section>
  <h2>Fog</h2>
  <dl class="terms">
{}  </dl>
  <p class="note">The sun's mean visibility along each view ray, and what the fog adds to a frame as the camera moves.</p>
</section>
)",
                       rows);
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

int shimmer_decimals(const Comparison& comparison) {
    constexpr int least = 4, most = 8;
    int decimals = least;
    for (const TechniqueResult& result : comparison.techniques) {
        const double shimmer = result.shimmer.overall.value_or(0);
        if (shimmer > 0) decimals = std::max(decimals, 2 - static_cast<int>(std::floor(std::log10(shimmer))));
    }
    return std::min(decimals, most);
}

std::string figure_text(const std::optional<double>& value, int decimals) {
    return value ? fmt::format("{:.{}f}", *value, decimals) : "-";
}

std::string report_html(const Comparison& comparison, const ReportSubject& subject) {
    using fmt::arg;
    const ShadowSettings& shadow = subject.shadow;
    return fmt::format(
        fmt::runtime(report_page), arg("style", report_style), arg("script", joined_modules(report_scripts)),
        arg("verdict", verdict_tags(comparison)), arg("command", markup_text(subject.command)),
        arg("scene", markup_text(subject.scene)), arg("camera", markup_text(subject.camera)),
        arg("renderer", markup_text(subject.renderer) + (subject.software ? ", a software renderer" : "")),
        arg("width", comparison.shaded.width), arg("height", comparison.shaded.height),
        arg("maps", maps_text(comparison, shadow)), arg("blur", shadow.blur), arg("distance", shadow.max_distance),
        arg("stretched", comparison.stretched_distance),
        arg("biases", subject.tuned ? "Tuned for this view, for each technique"
                                    : "Each technique's defaults, or the scene file's"),
        arg("shaded", png_address(to_bytes(comparison.shaded), Channels::rgb)), arg("rows", table_rows(comparison)),
        arg("techniques", technique_terms(comparison)), arg("crops", crops_text(comparison)),
        arg("fog", fog_section(comparison.fog)), arg("images", image_tags(comparison, subject)));
}

}  // namespace gnomon
