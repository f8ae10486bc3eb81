#pragma once

#include <span>
#include <string_view>

namespace gnomon {

/// The known word that `word` was most likely meant to be. `known` is not empty.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> known);

/// Whether `word` is one slip of the hand from `known`. Short and numbered names differ by as little on purpose.
bool looks_misspelt(std::string_view word, std::string_view known);

}  // namespace gnomon
