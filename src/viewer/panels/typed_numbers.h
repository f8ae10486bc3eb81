// The numbers of a control as one line of text, to be edited.
#pragma once

#include <algorithm>
#include <span>
#include <sstream>
#include <vector>

#include "core/format.h"
#include "core/number_in.h"

namespace gnomon::viewer {

/// With every digit, so that typing over one number leaves the others as they are.
inline std::string numbers_to_edit(std::span<const double> values) {
    return fmt::format("{}", fmt::join(values, " "));
}

/// Takes as many numbers as `values` has, or one for all. For any other text it returns false, and changes nothing.
inline bool read_typed_numbers(const std::string& typed, std::span<double> values) {
    std::vector<double> numbers;
    std::istringstream words(typed);
    for (std::string word; words >> word;) {
        const std::optional<double> number = number_in(word.ends_with(',') ? word.substr(0, word.size() - 1) : word);
        if (!number) return false;
        numbers.push_back(*number);
    }
    if (numbers.size() == 1) numbers.resize(values.size(), numbers.front());
    if (numbers.size() != values.size()) return false;
    std::ranges::copy(numbers, values.begin());
    return true;
}

}  // namespace gnomon::viewer
