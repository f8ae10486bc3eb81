#include "io/obj/mtl_parser.h"

#include <algorithm>
#include <array>

#include "core/find_file.h"
#include "core/format.h"
#include "io/obj/statements.h"

namespace gnomon {
namespace {

constexpr std::array number_keywords{"kd", "ks", "ke", "ns", "d", "tr", "tf", "illum", "pr", "pm"};
constexpr std::array options_with_numbers{"-s", "-o", "-t", "-mm", "-bm", "-boost", "-texres"};
constexpr std::array options_with_a_word{"-clamp", "-blendu", "-blendv", "-cc", "-imfchan", "-type", "-colorspace"};

/// Takes up to three numbers off the front of `text`.
std::vector<double> take_numbers(std::string_view& text) {
    std::vector<double> numbers;
    for (std::string_view rest = text; numbers.size() < 3 && looks_like_a_number(take_word(rest));) {
        numbers.push_back(parse_number(take_word(text)).value_or(0));
    }
    return numbers;
}

/// Options may lack some of their numbers, and Maya puts them after the file's name, which may hold spaces.
void parse_texture(std::string_view rest, MtlTexture& texture) {
    std::string_view name;
    while (!rest.empty()) {
        const std::string_view word = take_word(rest);
        const std::string option = lower_case(word);
        if (std::ranges::count(options_with_a_word, option) > 0) {
            const std::string_view value = take_word(rest);
            if (option == "-clamp") texture.clamp = value != "off";
        } else if (std::ranges::count(options_with_numbers, option) > 0) {
            std::vector<double> numbers = take_numbers(rest);
            numbers.resize(2, option == "-o" ? 0 : 1);
            if (option == "-s") texture.scale = {numbers[0], numbers[1]};
            if (option == "-o") texture.offset = {numbers[0], numbers[1]};
            if (option == "-bm") texture.bump_multiplier = numbers[0];
        } else {
            name = std::string_view(name.empty() ? word.data() : name.data(), word.data() + word.size());
        }
    }
    if (!name.empty()) texture.file = name;
}

/// Null if the keyword names no map that is used.
MtlTexture* find_map(MtlMaterial& material, std::string_view keyword) {
    if (keyword == "map_kd") return &material.diffuse_map;
    if (keyword == "map_ke") return &material.emission_map;
    if (keyword == "map_d") return &material.opacity_map;
    if (keyword == "map_bump" || keyword == "bump") return &material.bump_map;
    if (keyword == "norm") return &material.normal_map;
    if (keyword == "map_pr") return &material.roughness_map;
    return keyword == "map_pm" ? &material.metallic_map : nullptr;
}

/// Decodes a colour that was typed from a colour picker, as sRGB from 0 to 255. Returns what to warn of, or null.
const char* mend_color(dvec3& color) {
    constexpr double largest_unit_value = 2;  // Leaves room for colours that overshoot 1 a little.
    const double largest = std::max({color.r, color.g, color.b});
    if (largest <= largest_unit_value) return nullptr;
    if (largest > 255 || color != glm::floor(color)) return "colours over 1, clamped (MTL's run from 0 to 1)";
    for (int channel = 0; channel < 3; ++channel) {
        color[channel] = linear_from_srgb(static_cast<float>(std::max(color[channel], 0.0) / 255));
    }
    return "colours of 0 to 255, read as sRGB (MTL's run from 0 to 1)";
}

/// Returns what to warn of, or null.
const char* parse_values(std::string_view keyword, std::string_view rest, MtlMaterial& material) {
    if (has_decimal_comma(rest.substr(0, rest.find('#')))) return "decimal commas, so ignored (write 0.5, not 0,5)";
    if (rest.starts_with("-halo")) take_word(rest);
    std::vector<double> numbers = take_numbers(rest);
    if (numbers.empty()) return "not numbers, so ignored";
    const double value = numbers.front();
    numbers.resize(3, value);  // A colour of one number is grey.
    dvec3 color(numbers[0], numbers[1], numbers[2]);
    const char* fault = keyword == "kd" || keyword == "ks" || keyword == "tf" ? mend_color(color) : nullptr;
    if (keyword == "kd") material.diffuse = color;
    if (keyword == "ks") material.specular = color;
    if (keyword == "ke") material.emission = color;
    if (keyword == "ns") material.shininess = value;
    if (keyword == "d") material.dissolve = value;
    // Some exporters write the opacity as Tr. Nobody means a material to be invisible, so 1 is read as opaque.
    if (keyword == "tr") material.transparency = value >= 1 ? 0 : value;
    if (keyword == "tf") material.filter = color;
    if (keyword == "illum") material.illumination = value;
    if (keyword == "pr") material.roughness = value >= 0 ? std::optional(value) : std::nullopt;
    if (keyword == "pm") material.metallic = value;
    return fault;
}

}  // namespace

std::vector<MtlMaterial> parse_mtl(std::string_view text, std::string_view file, ImportWarnings& warnings) {
    refuse_utf16(text, file);
    std::vector<MtlMaterial> materials;
    for (Statements statements(text); statements.next();) {
        const std::string keyword = lower_case(statements.keyword);
        const std::string_view arguments = statements.arguments;
        if (keyword == "newmtl" && !arguments.empty()) materials.push_back({.name = std::string(arguments)});
        if (materials.empty()) continue;
        if (MtlTexture* texture = find_map(materials.back(), keyword)) {
            parse_texture(arguments, *texture);
        } else if (std::ranges::count(number_keywords, keyword) > 0) {
            const char* fault = parse_values(keyword, arguments, materials.back());
            if (fault != nullptr) warnings.add(fault, fmt::format("{}:{}", file, statements.line));
        }
    }
    return materials;
}

}  // namespace gnomon
