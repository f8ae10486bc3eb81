#include "settings/technique_file.h"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "core/error.h"
#include "core/find_file.h"
#include "core/hash.h"
#include "core/text.h"
#include "settings/misspelling.h"
#include "settings/parse_problem.h"
#include "settings/reader.h"
#include "settings/technique_code.h"

namespace gnomon {
namespace {

constexpr std::uintmax_t max_technique_bytes = 1 << 20;
constexpr std::string_view header_mark = "//!";

/// So that a file has one hash, whichever system has saved it or checked it out.
std::string with_plain_line_ends(std::string_view bytes) {
    std::string text;
    char previous = 0;
    for (const char letter : bytes) {
        if (letter != '\n' || previous != '\r') text += letter == '\r' ? '\n' : letter;
        previous = letter;
    }
    return text;
}

/// The other lines are left empty, so that TOML's line numbers are the file's.
toml::table header_of(const Technique& technique) {
    std::string header;
    std::istringstream lines(technique.text);
    for (std::string line; std::getline(lines, line); header += '\n') {
        line.erase(0, line.find_first_not_of(" \t"));
        if (line.starts_with(header_mark)) header += line.substr(header_mark.size());
    }
    try {
        return toml::parse(header);
    } catch (const toml::parse_error& problem) {
        fail("{}:{}: lines that start with {} are TOML: {}", source_name(technique), problem.source().begin.line,
             header_mark, without_line_ends(problem.description()));
    }
}

/// Reads the entries that are among `settings`. `other_key` is allowed too, and left to the caller.
void read_header_table(const TomlReader& reader, std::string_view name, const toml::table& entries,
                       const std::vector<Setting>& settings, std::string_view other_key = {}) {
    std::vector<std::string_view> known(settings.size());
    std::ranges::transform(settings, known.begin(), &Setting::key);
    if (!other_key.empty()) known.push_back(other_key);
    for (const auto& [key, node] : entries) {
        if (std::ranges::count(known, key.str()) == 0) {
            reader.refuse(node, fmt::format("{}.{}", name, key.str()), "unknown key" + suggestion(key.str(), known));
        }
        if (key.str() != other_key) reader.read_setting({.kind = name, .settings = settings}, key.str(), node);
    }
}

void add_parameter(const TomlReader& reader, std::string_view name, const toml::node& node, Technique& technique) {
    const std::string key = fmt::format("parameters.{}", name);
    const auto require = [&](bool holds, std::string_view cause) {
        if (!holds) reader.refuse(node, key, cause);
    };
    require(is_parameter_name(name), "its name must be one that GLSL allows for a variable");
    const toml::node_view entries(node);
    require(entries["default"] && entries["min"] && entries["max"], "must be like {default = 2, min = 1, max = 8}");

    Parameter parameter{.name = std::string(name), .line = node.source().begin.line};
    double& initial = technique.biases.parameters[parameter.name];
    constexpr Range numbers{-1e9, 1e9};  // They fit a GLSL int.
    read_header_table(reader, key, *node.as_table(),
                      {{.key = "default", .field = &initial, .range = numbers},
                       {.key = "min", .field = &parameter.min, .range = numbers},
                       {.key = "max", .field = &parameter.max, .range = numbers},
                       {"integer", &parameter.is_integer},
                       {"logarithmic", &parameter.is_logarithmic},
                       {"tune", &parameter.is_tuned},
                       {"help", &parameter.help}});
    const auto is_whole = [](double number) { return number == std::floor(number); };
    require(parameter.min < parameter.max, "min must be less than max");
    require(initial >= parameter.min && initial <= parameter.max, "default must lie from min to max");
    require(!parameter.is_logarithmic || parameter.min > 0, "a logarithmic parameter's min must be above 0");
    require(!parameter.is_integer || (is_whole(initial) && is_whole(parameter.min) && is_whole(parameter.max)),
            "an integer's default, min and max must be whole numbers");
    technique.parameters.push_back(std::move(parameter));
}

void add_parameters(const TomlReader& reader, const toml::node& node, Technique& technique) {
    const toml::table* entries = node.as_table();
    if (entries == nullptr) reader.refuse(node, "parameters", "write each as parameters.NAME = {default = ...}");
    if (entries->size() > max_parameters)
        reader.refuse(node, "parameters", fmt::format("a technique may have at most {}", max_parameters));
    for (const auto& [name, entry] : *entries) add_parameter(reader, name.str(), entry, technique);
    std::ranges::stable_sort(technique.parameters, {}, &Parameter::line);
}

std::vector<Setting> header_settings(Technique& technique) {
    const Choice storage{{"none", "depth", "rgba16", "r32f", "rg32f", "rgba32f", "summed_area"},
                         [&technique] { return static_cast<size_t>(technique.storage); },
                         [&technique](size_t index) { technique.storage = static_cast<MapStorage>(index); }};
    Biases& biases = technique.biases;
    return {{"name", &technique.summary},
            {"storage", storage},
            {.key = "depth_bias", .field = &biases.depth_bias, .range = {-1000, 1000}},
            {.key = "normal_bias", .field = &biases.normal_bias, .range = {-1000, 1000}},
            {.key = "moment_bias", .field = &biases.moment_bias, .range = {0, 1}},
            {.key = "bleed", .field = &biases.bleed, .range = {0, 0.99}},
            {"soft", &technique.soft},
            {"linear", &technique.linear_texels},
            {.key = "order", .field = &technique.order, .range = {0, 1000}}};
}

}  // namespace

bool names_technique_file(std::string_view name) {
    return folded(name).ends_with(".glsl");
}

bool is_parameter_name(std::string_view name) {
    const auto is_allowed = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 && !name.starts_with("gl_") &&
           std::ranges::all_of(name, is_allowed);
}

Technique parse_technique(std::string name, Path file, std::string_view bytes) {
    constexpr double usual_depth_bias = 1.5;
    Technique technique{.name = std::move(name), .file = std::move(file), .text = with_plain_line_ends(bytes)};
    technique.summary = technique.name;
    technique.hash = Hash().add(std::string_view(technique.text)).hex();
    technique.biases.depth_bias = usual_depth_bias;
    const std::string source = source_name(technique);
    if (bytes.find('\0') != std::string_view::npos) fail("{}: not UTF-8 text; save it as that", source);

    const toml::table header = header_of(technique);
    const TomlReader reader({source, true});
    read_header_table(reader, "header", header, header_settings(technique), "parameters");
    if (!header.contains("storage"))
        fail("{}:1: a technique needs a header, with a line such as {} storage = \"rgba32f\"", source, header_mark);
    if (technique.storage == MapStorage::summed_area) {
        if (!technique.soft) reader.refuse(*header.get("storage"), "header.storage", "summed_area needs soft = true");
        technique.linear_texels = false;  // Samplers cannot interpolate integers.
    }
    if (const toml::node* parameters = header.get("parameters")) add_parameters(reader, *parameters, technique);
    return technique;
}

Technique read_technique(const Path& file) {
    std::error_code error;
    if (std::filesystem::file_size(file, error) > max_technique_bytes && !error)
        fail("{}: a technique's file may have at most {} MB", to_utf8(file), max_technique_bytes >> 20);
    Technique technique = parse_technique(to_utf8(file.stem()), file, read_text(file));
    check_technique_code(technique);
    return technique;
}

}  // namespace gnomon
