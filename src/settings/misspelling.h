#pragma once

#include <span>
#include <string>
#include <string_view>

namespace gnomon {

/// `; did you mean "KNOWN"?` for the known word that is nearest to `word`, or nothing if none is near.
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

/// Whether `word` is one slip of the hand from `known`. Short and numbered names differ by as little on purpose.
bool looks_misspelt(std::string_view word, std::string_view known);

}  // namespace gnomon
