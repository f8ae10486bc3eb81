#pragma once

#include <cmath>

namespace gnomon {

/// The double that the rounded decimal reads as, so that saved numbers are short.
inline double to_significant_digits(double value, int digits) {
    if (value == 0) return 0;
    const double exponent = std::floor(std::log10(std::abs(value))) - (digits - 1);
    const double power = std::pow(10.0, std::abs(exponent));  // Exact, as a negative power would not be.
    return exponent < 0 ? std::round(value * power) / power : std::round(value / power) * power;
}

}  // namespace gnomon
