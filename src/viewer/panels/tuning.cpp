#include "viewer/panels/panels.h"

namespace gnomon::viewer {
namespace {

void comparison_row(const char* name, const std::string& before, const std::string& after, ImU32 tint) {
    text(name, color::faint);
    ImGui::SameLine(em(9));
    text(before);
    ImGui::SameLine(em(15));
    text(after, tint);
}

void figures(const TuneResult& result) {
    const auto score_row = [](const char* name, double before, double after) {
        comparison_row(name, fmt::format("{:.2f}%", before), fmt::format("{:.2f}%", after),
                       after < before ? color::good : color::text);
    };
    const auto bias_row = [&](const char* name, double Biases::*bias) {
        if (result.biases_before.*bias == result.biases_after.*bias) return;
        comparison_row(name, fmt::format("{:.3g}", result.biases_before.*bias),
                       fmt::format("{:.3g}", result.biases_after.*bias), color::text);
    };
    score_row("Error", result.before.error, result.after.error);
    score_row("Leak", result.before.leak, result.after.leak);
    score_row("Acne", result.before.acne, result.after.acne);
    bias_row("Depth bias", &Biases::depth_bias);
    bias_row("Normal bias", &Biases::normal_bias);
    bias_row("Moment bias", &Biases::moment_bias);
    bias_row("Bleed", &Biases::bleed);
    for (const auto& [name, after] : result.biases_after.parameters) {
        const double before = result.biases_before.parameters.at(name);
        if (before != after)
            comparison_row(name.c_str(), fmt::format("{:.4g}", before), fmt::format("{:.4g}", after), color::text);
    }
}

void biases_button(const char* label, ShadowSettings& shadow, const ShadowSettings& source) {
    ShadowSettings chosen = shadow;
    for (const auto bias : {&ShadowSettings::depth_bias, &ShadowSettings::normal_bias, &ShadowSettings::moment_bias,
                            &ShadowSettings::bleed}) {
        chosen.*bias = source.*bias;
    }
    chosen.parameters = source.parameters;
    if (button(label, "Use these biases, to see the difference.", em(5), chosen == shadow)) shadow = chosen;
}

}  // namespace

void draw_tuning(Session& session) {
    TuneJob& tuning = session.tuning;
    if (tuning.active()) {
        ImGui::ProgressBar(static_cast<float>(tuning.fraction()), {-FLT_MIN, 0},
                           tuning.waits_for_bake() ? "Waiting for the bake" : nullptr);
    }
    const auto& outcome = tuning.outcome();
    ShadowSettings& shadow = session.description().shadow;
    if (!outcome || outcome->before.technique != shadow.technique) return;
    ImGui::AlignTextToFramePadding();
    text(outcome->scope == TuneJob::Scope::view ? "Tuned here" : "Tuned for all", color::accent);
    tooltip(outcome->scope == TuneJob::Scope::view
                ? "The figures are those of the view that was on screen."
                : "The figures are means over all cameras. One view may have got worse.");
    ImGui::SameLine(em(8.5F));
    biases_button("Before", shadow, outcome->before);
    ImGui::SameLine(em(14.5F));
    biases_button("After", shadow, outcome->after);
    ImGui::SameLine();
    const bool closed = icon_button("close tuning", Icon::close, color::faint);
    figures(outcome->result);
    if (closed) tuning.reset();
}

}  // namespace gnomon::viewer
