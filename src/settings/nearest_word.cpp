#include "settings/nearest_word.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace gnomon {
namespace {

/// Levenshtein's distance, blind to the letter case of `typed`, with a swap of neighbours as one edit.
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
    word = word.substr(0, 64);
    return std::ranges::min(known, {}, [word](std::string_view candidate) {
        // "distance" is nearer to "max_distance" than its four missing letters say.
        const bool part = word.size() > 2 && candidate.find(word) != std::string_view::npos;
        return static_cast<double>(edit_distance(word, candidate)) * (part ? 0.3 : 1);
    });
}

}  // namespace gnomon
