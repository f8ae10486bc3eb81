#include "io/obj/mtl_parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/find_file.h"
#include "io/obj/statements.h"

namespace gnomon {
namespace {

constexpr std::array number_keywords{"Kd", "Ks", "Ke", "Ns", "d", "Tr", "Pr", "Pm"};
constexpr std::array texture_keywords{"map_Kd", "map_Ke", "map_d", "map_bump", "bump", "norm", "map_Pr", "map_Pm"};
constexpr std::array options_of_numbers{"-s", "-o", "-t", "-mm", "-bm", "-boost", "-texres"};
constexpr std::array options_of_a_word{"-clamp", "-blendu", "-blendv", "-cc", "-imfchan", "-type", "-colorspace"};

/// Empty if the list lacks the word in any letter case.
template <size_t Count>
std::string_view spelling_in(const std::array<const char*, Count>& list, std::string_view word) {
    const auto found = std::ranges::find(list, lower_case(word), lower_case);
    return found == list.end() ? "" : *found;
}

std::vector<std::string_view> take_numbers(std::string_view& text) {
    std::vector<std::string_view> numbers;
    for (std::string_view rest = text; numbers.size() < 3 && looks_like_a_number(take_word(rest));) {
        numbers.push_back(take_word(text));
    }
    return numbers;
}

/// Options first, as Maya does not put them, and with all their numbers, or the name would be read as one.
std::string texture_arguments(std::string_view rest) {
    std::string options;
    std::string_view name;
    while (!rest.empty()) {
        const std::string_view word = take_word(rest);
        if (!spelling_in(options_of_a_word, word).empty()) {
            const std::string_view value = take_word(rest);
            if (word == "-clamp") options += fmt::format("-clamp {} ", value);
        } else if (!spelling_in(options_of_numbers, word).empty()) {
            std::vector<std::string_view> numbers = take_numbers(rest);
            numbers.resize(word == "-bm" ? 1 : 3, word == "-o" ? "0" : "1");
            if (word == "-s" || word == "-o" || word == "-bm")
                options += fmt::format("{} {} ", word, fmt::join(numbers, " "));
        } else {
            name = std::string_view(name.empty() ? word.data() : name.data(), word.data() + word.size());
        }
    }
    return name.empty() ? "" : options.append(name);
}

/// Empty if they are not numbers.
std::string number_arguments(std::string_view keyword, std::string_view rest) {
    if (rest.starts_with("-halo")) take_word(rest);
    std::vector<std::string_view> numbers = take_numbers(rest);
    if (numbers.empty()) return "";
    // Some exporters write Tr for opacity. Nobody means a material to be invisible.
    if (keyword == "Tr" && std::atof(std::string(numbers.front()).c_str()) >= 1) return "0";
    numbers.resize(3, std::string_view(numbers.front()));  // A colour of one number is grey.
    return fmt::format("{}", fmt::join(numbers, " "));
}

}  // namespace

std::string tidied_mtl(std::string_view text, std::string_view file, Problems& problems) {
    std::string tidy;
    for (Statements statements(text); statements.next();) {
        const std::string_view arguments = statements.arguments;
        if (lower_case(statements.keyword) == "newmtl" && !arguments.empty()) {
            // tinyobjloader's defaults are black, and a roughness of 0 that could not be told from a mirror's.
            tidy += fmt::format("newmtl {}\nKd 0.8 0.8 0.8\nPr -1\n", arguments);
        } else if (const auto texture = spelling_in(texture_keywords, statements.keyword); !texture.empty()) {
            tidy += fmt::format("{} {}\n", texture, texture_arguments(arguments));
        } else if (const auto keyword = spelling_in(number_keywords, statements.keyword); !keyword.empty()) {
            const std::string numbers = number_arguments(keyword, arguments);
            if (numbers.empty()) problems.note("not numbers, so ignored", fmt::format("{}:{}", file, statements.line));
            if (!numbers.empty()) tidy += fmt::format("{} {}\n", keyword, numbers);
        }
    }
    return tidy;
}

}  // namespace gnomon
