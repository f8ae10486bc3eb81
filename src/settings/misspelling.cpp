#include "settings/misspelling.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

#include "core/format.h"
#include "core/text.h"

namespace gnomon {
namespace {

constexpr size_t max_letters = 64;  // Longer than any key. It bounds the time and memory.

/// The Levenshtein distance, with a swap of adjacent letters as one edit. It ignores the letter case of `typed`.
size_t edit_distance(std::string_view typed, std::string_view known) {
    const auto same = [&](size_t i, size_t j) {
        return std::tolower(static_cast<unsigned char>(typed[i - 1])) == known[j - 1];
    };
    std::vector<std::vector<size_t>> cost(typed.size() + 1, std::vector<size_t>(known.size() + 1));
    std::iota(cost[0].begin(), cost[0].end(), 0);
    for (size_t i = 1; i <= typed.size(); ++i) {
        cost[i][0] = i;
        for (size_t j = 1; j <= known.size(); ++j) {
            cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost.back().back();
}

}  // namespace

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
    constexpr size_t min_substring = 3;       // One or two letters occur in too many keys to mean anything.
    constexpr double substring_factor = 0.3;  // "distance" is nearer to "max_distance" than four edits suggest.
    constexpr double most_edits_per_letter = 0.4;
    if (known.empty()) return "";
    const std::string typed = folded(word.substr(0, max_letters));
    const auto distance = [&](std::string_view candidate) {
        const std::string plain = folded(candidate.substr(0, max_letters));
        const bool is_substring = typed.size() >= min_substring && plain.find(typed) != std::string::npos;
        return static_cast<double>(edit_distance(typed, plain)) * (is_substring ? substring_factor : 1);
    };
    const std::string_view nearest = std::ranges::min(known, {}, distance);
    if (distance(nearest) > most_edits_per_letter * static_cast<double>(std::max(typed.size(), nearest.size())))
        return "";
    return fmt::format("; did you mean \"{}\"?", nearest);
}

bool looks_misspelt(std::string_view word, std::string_view known) {
    if (word.size() < 3 || word.size() > max_letters || known.size() > max_letters) return false;
    return std::isdigit(static_cast<unsigned char>(word.back())) == 0 && edit_distance(word, folded(known)) <= 1;
}

}  // namespace gnomon
