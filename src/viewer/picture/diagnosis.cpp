#include "viewer/picture/diagnosis.h"

#include <optional>

#include "core/format.h"

namespace gnomon::viewer {
namespace {

using Kind = Diagnosis::Kind;

constexpr float tolerance = 0.05F;  // A smaller difference in visibility is hard to see.

/// Distances in metres from the receiver to its closest and farthest occluding samples.
struct Gaps {
    float closest = 0;
    float farthest = 0;
};

Gaps gaps_to_casters(const Inspection& inspection) {
    std::optional<Gaps> gaps;
    for (const Inspection::Sample& sample : inspection.samples) {
        if (sample.depth >= inspection.biased_depth) break;
        const float gap = (inspection.depth - sample.depth) * inspection.metres_per_depth;
        gaps = Gaps{gap, gaps ? gaps->farthest : gap};
    }
    return gaps.value_or(Gaps{});
}

/// A caster in front of the map's depth range is stored at its start, so its true distance is not known.
std::string gap_text(const Inspection& inspection, float gap) {
    const bool is_clamped = gap >= (inspection.depth + 1) * inspection.metres_per_depth;
    return (is_clamped ? "at least " : "") + length_text(gap);
}

Diagnosis leak(const Inspection& inspection, float truth) {
    const Gaps gaps = gaps_to_casters(inspection);
    const std::string title = fmt::format("Leak: {:.0f}% too much light", 100 * (inspection.visibility - truth));
    constexpr float layered_ratio = 2;  // Occluders spread further than this are taken for separate surfaces.
    if (gaps.farthest > layered_ratio * gaps.closest) {
        return {Kind::layered_leak, truth, title,
                fmt::format("Casters from {} to {} in front share the filter. Their spread makes the bound cautious, "
                            "so it stays below the true share. Raise bleed, lower blur, or use more moments.",
                            length_text(gaps.closest), gap_text(inspection, gaps.farthest))};
    }
    // A cascade's depth range follows the shadow distance. A page's is a fixed number of its texels.
    const char* advice = inspection.cascade ? "Lower the moment bias or the maximum distance, or raise bleed."
                                            : "Lower the moment bias, or raise detail or bleed.";
    return {Kind::contact_leak, truth, title,
            fmt::format("The caster is only {} in front, in a depth range of {}, and the bound has not risen yet. {}",
                        length_text(gaps.closest), length_text(2 * inspection.metres_per_depth), advice)};
}

/// Whether the only occluder is the receiver's own sloped surface, which is shadow acne.
bool shadows_itself(const Inspection& inspection, float truth) {
    constexpr float own_texels = 4;  // About how far a steep slope rises under the filter.
    return truth < 1 - tolerance && inspection.visibility > tolerance &&
           gaps_to_casters(inspection).farthest < own_texels * inspection.texel_size;
}

}  // namespace

float occluded_fraction(const Inspection& inspection, float depth) {
    float share = 0;
    for (const Inspection::Sample& sample : inspection.samples) share += sample.depth < depth ? sample.weight : 0;
    return share;
}

Diagnosis diagnose(const Inspection& inspection, const Technique& technique) {
    const float truth = std::max(1 - occluded_fraction(inspection, inspection.biased_depth), 0.0F);
    const float excess = inspection.visibility - truth;
    const bool uses_moments = technique.biases.moment_bias > 0;
    if (uses_moments && excess > tolerance) return leak(inspection, truth);
    if (shadows_itself(inspection, truth)) {
        return {Kind::acne, truth, "The surface shadows itself",
                "What lies in front is within a few texels of the point: most likely its own slope. Raise the depth "
                "bias or the normal bias."};
    }
    if (uses_moments && excess < -tolerance) {
        return {Kind::too_dark, truth, fmt::format("{:.0f}% too dark", -100 * excess),
                "Bleed reduction darkens every penumbra, and too little moment bias lets rounding through. Lower "
                "bleed, or raise the moment bias."};
    }
    if (truth > 1 - tolerance) return {Kind::lit, truth, "Lit", "Nothing under the filter lies in front of the point."};
    const std::string gap = gap_text(inspection, gaps_to_casters(inspection).closest);
    if (truth < tolerance) {
        return {Kind::shadowed, truth, "In shadow",
                fmt::format("Casters fill the filter, the closest {} in front.", gap)};
    }
    return {Kind::penumbra, truth, "Penumbra",
            fmt::format("Casters cover {:.0f}% of the filter, the closest {} in front.", 100 * (1 - truth), gap)};
}

std::string length_text(double metres) {
    const double size = std::abs(metres);
    if (size == 0) return "0";
    if (size < 0.01) return fmt::format("{:.2g} mm", metres * 1000);
    // The limits lie where rounding would print 100 with an exponent.
    if (size < 0.995) return fmt::format("{:.2g} cm", metres * 100);
    return size < 99.5 ? fmt::format("{:.3g} m", metres) : fmt::format("{:.0f} m", metres);
}

}  // namespace gnomon::viewer
