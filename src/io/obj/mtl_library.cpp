#include "io/obj/mtl_library.h"

#include <algorithm>
#include <array>
#include <sstream>

#include "core/format.h"
#include "core/text.h"
#include "io/obj/statements.h"

namespace gnomon {
namespace {

using Words = std::initializer_list<std::string_view>;

/// As `known` spells it, or empty.
std::string_view spelling_of(std::string_view word, Words known) {
    const auto* found = std::ranges::find(known, folded(word), folded);
    return found != known.end() ? *found : std::string_view();
}

/// Takes up to three numbers off the front of `text`.
std::vector<std::string_view> take_numbers(std::string_view& text) {
    std::vector<std::string_view> numbers;
    for (std::string_view rest = text; numbers.size() < 3 && looks_like_a_number(take_word(rest));)
        numbers.push_back(take_word(text));
    return numbers;
}

/// tinyobjloader needs all of an option's numbers, and the file's name last. Maya puts the options after it.
std::string plain_texture(std::string_view rest) {
    std::string options;
    std::string_view name;
    while (!rest.empty()) {
        const std::string_view word = take_word(rest);
        const std::string option = folded(word);
        if (!spelling_of(word, {"-clamp", "-blendu", "-blendv", "-cc", "-imfchan", "-type", "-colorspace"}).empty()) {
            const std::string_view value = take_word(rest);
            if (option == "-clamp") options += value == "off" ? "-clamp off " : "-clamp on ";
        } else if (!spelling_of(word, {"-s", "-o", "-t", "-mm", "-bm", "-boost", "-texres"}).empty()) {
            std::vector<std::string_view> numbers = take_numbers(rest);
            numbers.resize(option == "-bm" ? 1 : 3, option == "-o" ? "0" : "1");
            if (option == "-s" || option == "-o" || option == "-bm")
                options += fmt::format("{} {} ", option, fmt::join(numbers, " "));
        } else {
            name = std::string_view(name.empty() ? word.data() : name.data(), word.data() + word.size());
        }
    }
    return options.append(name);
}

/// Its materials are called by their index in `names`, since newer tinyobjloaders end a name at its first blank.
std::string plain_mtl(std::string_view text, std::string_view file, MtlLibrary& library,
                      std::vector<std::string>& names) {
    std::string plain;
    for_each_statement(text, [&](const Statement& statement) {
        std::string_view rest = statement.arguments;
        if (folded(statement.keyword) == "newmtl" && !rest.empty()) {
            // The default colour is Blender's.
            plain += fmt::format("newmtl {}\nKd 0.8 0.8 0.8\nillum -1\nPr -1\nTf {}\n", names.size(),
                                 library.is_from_maya ? "1 1 1" : "0 0 0");
            names.emplace_back(rest);
        }
        const std::string_view map = spelling_of(
            statement.keyword, {"map_Kd", "map_Ke", "map_d", "map_bump", "bump", "norm", "map_Pr", "map_Pm"});
        if (!map.empty()) plain += fmt::format("{} {}\n", map, plain_texture(rest));
        const std::string_view keyword =
            spelling_of(statement.keyword, {"Kd", "Ks", "Ke", "Ns", "d", "Tr", "Tf", "illum", "Pr", "Pm"});
        if (keyword.empty() || plain.empty()) return;
        const bool has_comma = has_decimal_comma(rest.substr(0, rest.find('#')));
        if (rest.starts_with("-halo")) take_word(rest);
        std::vector<std::string_view> numbers = take_numbers(rest);
        if (has_comma || numbers.empty()) {
            library.faults.emplace_back(
                has_comma ? "decimal commas, so ignored (write 0.5, not 0,5)" : "not numbers, so ignored",
                fmt::format("{}:{}", file, statement.line));
            return;
        }
        numbers.resize(3, std::string_view(numbers.front()));  // A colour of one number is grey.
        // Some exporters write the opacity as Tr. Nobody means a material to be invisible, so 1 is read as opaque.
        const bool is_opacity = keyword == "Tr" &&
                                std::strtol(std::string(numbers.front()).c_str(), nullptr, 10) >= 1 &&
                                numbers.front().find('-') == std::string_view::npos;
        if (!is_opacity) plain += fmt::format("{} {}\n", keyword, fmt::join(numbers, " "));
    });
    return plain;
}

}  // namespace

MtlLibrary read_mtl_library(const Path& file) {
    const std::string text = read_text(file);
    // Maya writes no comment, but is alone in starting each material with its illumination model.
    const bool is_from_maya = text.starts_with("newmtl") && text.find("\nillum 4") == text.find('\n') &&
                              text.find("\nNi 1.00") != std::string::npos;
    MtlLibrary library{file.parent_path(), text.starts_with("# Blender"), is_from_maya};
    std::vector<std::string> names;
    std::istringstream stream(plain_mtl(text, to_utf8(file.filename()), library, names));
    std::map<std::string, int> indices;
    std::vector<tinyobj::material_t> materials;
    std::string warning, error;  // Both only say that `d` wins over `Tr`.
    tinyobj::LoadMtl(&indices, &materials, &stream, &warning, &error);
    for (tinyobj::material_t& material : materials) {
        if (material.name.empty()) continue;
        material.name = names.at(std::stoul(material.name));
        if (library.materials.try_emplace(material.name, material).second)
            library.names.emplace(folded(material.name), material.name);
    }
    return library;
}

}  // namespace gnomon
