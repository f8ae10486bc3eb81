#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gnomon {

/// In one sweep. More would not fit on a contact sheet.
inline constexpr size_t max_sweep_pictures = 256;

/// A key of the scene file and the values to try, all as `--set` takes them.
struct Variation {
    std::string key;
    std::vector<std::string> values;
};

/// KEY=A,B,C or KEY=FROM:TO:COUNT, with `:log` after it for equal ratios. Throws for any other form.
Variation parse_variation(std::string_view text);

}  // namespace gnomon
