#pragma once

#include <string>

#include "render/debug/inspection.h"
#include "settings/techniques.h"

namespace gnomon::viewer {

/// The summed weight of the filter's samples that are nearer to the sun than `depth`.
float occluded_fraction(const Inspection& inspection, float depth);

/// The pixel inspector's explanation of a point's shadow.
struct Diagnosis {
    enum class Kind { lit, shadowed, penumbra, contact_leak, layered_leak, acne, too_dark };

    Kind kind = Kind::lit;
    float true_visibility = 1;  // From a depth test of every sample, as exact PCF would do.
    std::string title;
    std::string reason;
};

Diagnosis diagnose(const Inspection& inspection, const Technique& technique);

/// Formats a length in a suitable unit: "4 mm", "12 cm", "3.5 m".
std::string length_text(double metres);

}  // namespace gnomon::viewer
