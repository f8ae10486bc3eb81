#include "settings/nearest_word.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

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

std::string_view nearest_word(std::string_view word, std::span<const std::string_view> known) {
    constexpr size_t min_substring = 3;       // One or two letters occur in too many keys to mean anything.
    constexpr double substring_factor = 0.3;  // "distance" is nearer to "max_distance" than four edits suggest.
    word = word.substr(0, max_letters);
    return std::ranges::min(known, {}, [word](std::string_view candidate) {
        const bool is_substring = word.size() >= min_substring && candidate.find(word) != std::string_view::npos;
        return static_cast<double>(edit_distance(word, candidate)) * (is_substring ? substring_factor : 1);
    });
}

bool looks_misspelt(std::string_view word, std::string_view known) {
    if (word.size() < 3 || word.size() > max_letters || known.size() > max_letters) return false;
    return std::isdigit(static_cast<unsigned char>(word.back())) == 0 && edit_distance(word, folded(known)) <= 1;
}

}  // namespace gnomon
