#pragma once

#include <string>

#include "render/debug/inspection.h"
#include "settings/techniques.h"

namespace gnomon::viewer {

/// The share of the filter's samples that lie nearer the sun than `depth`.
float occluded_fraction(const Inspection& inspection, float depth);

/// An inspected point's shadow in words.
struct Diagnosis {
    enum class Kind { lit, shadowed, penumbra, contact_leak, layered_leak, acne, too_dark };

    Kind kind = Kind::lit;
    float true_visibility = 1;  // What comparing every sample with the biased depth gives.
    std::string title;
    std::string reason;
};

Diagnosis diagnose(const Inspection& inspection, const Technique& technique);

/// Metres in the unit that suits them: "4 mm", "12 cm", "3.5 m".
std::string length_text(double metres);

}  // namespace gnomon::viewer
