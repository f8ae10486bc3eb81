#include "workflow/sweep/variation.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/number_in.h"
#include "core/text.h"

namespace gnomon {
namespace {

/// At each separator that is outside TOML's brackets and quotes. A quote within a bare word, as in it's, opens nothing.
std::vector<std::string> split_values(std::string_view text, char separator) {
    std::vector<std::string> values;
    size_t start = 0;
    int depth = 0;
    char quote = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (quote != 0) {
            if (letter == '\\' && quote == '"') ++at;
            if (letter == quote) quote = 0;
        } else if (letter == '"' || letter == '\'') {
            if (depth > 0 || at == text.find_first_not_of(' ', start)) quote = letter;
        } else if (letter == separator && depth <= 0) {
            values.emplace_back(trimmed(text.substr(start, at - start)));
            start = at + 1;
        } else {
            depth += (letter == '[' || letter == '{') - (letter == ']' || letter == '}');
        }
    }
    values.emplace_back(trimmed(text.substr(start)));
    return values;
}

/// The values between the ends are rounded to a ten-thousandth of a step or less, so that they read well.
std::vector<std::string> range_values(double from, double to, int count, bool by_ratio) {
    const auto value_at = [&](int index) {
        const double share = static_cast<double>(index) / (count - 1);
        return by_ratio ? from * std::pow(to / from, share) : std::lerp(from, to, share);
    };
    std::vector<std::string> values;
    for (int index = 0; index < count; ++index) {
        double value = index == count - 1 ? to : value_at(index);
        if (index > 0 && index < count - 1 && from != to) {
            const double unit = std::pow(10, std::floor(std::log10(std::abs(value - value_at(index - 1)))) - 4);
            value = std::round(value / unit) * unit + 0.0;  // Adding zero turns -0 into 0.
        }
        values.push_back(fmt::format("{:.14g}", value));
    }
    return values;
}

std::vector<std::string> parse_range(const std::vector<std::string>& parts, std::string_view whole) {
    const bool by_ratio = parts.size() == 4 && parts[3] == "log";
    const std::optional<double> from = number_in(parts[0]), to = number_in(parts[1]);
    if (!from || !to || (parts.size() != 3 && !by_ratio))
        fail("--vary {}: a range must be FROM:TO:COUNT, or FROM:TO:COUNT:log", whole);
    const double count = number_in(parts[2]).value_or(0);
    if (count != std::floor(count) || count < 2 || count > max_sweep_pictures)
        fail("--vary {}: COUNT must be a whole number from 2 to {}", whole, max_sweep_pictures);
    if (by_ratio && (*from <= 0 || *to <= 0)) fail("--vary {}: with `log`, both ends must be above 0", whole);
    return range_values(*from, *to, static_cast<int>(count), by_ratio);
}

}  // namespace

Variation parse_variation(std::string_view text) {
    const size_t equals = text.find('=');
    Variation variation{std::string(trimmed(text.substr(0, equals)))};
    if (equals == std::string_view::npos || variation.key.empty())
        fail("--vary {}: must be KEY=A,B,C or KEY=FROM:TO:COUNT", text);
    // A path may have a colon too, but no number before it.
    const std::vector<std::string> parts = split_values(text.substr(equals + 1), ':');
    const bool is_range = parts.size() > 1 && number_in(parts[0]);
    variation.values = is_range ? parse_range(parts, text) : split_values(text.substr(equals + 1), ',');
    if (std::ranges::count(variation.values, "") > 0) fail("--vary {}: a value is empty", text);
    return variation;
}

}  // namespace gnomon
