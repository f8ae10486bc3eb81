#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

namespace gnomon {

/// None unless the whole text is a finite number.
inline std::optional<double> number_in(std::string_view text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool is_number = error == std::errc() && end == text.data() + text.size() && std::isfinite(number);
    return is_number ? std::optional(number) : std::nullopt;
}

}  // namespace gnomon
