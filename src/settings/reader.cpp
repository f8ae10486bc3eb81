#include "settings/reader.h"

#include <algorithm>
#include <sstream>

#include "core/error.h"
#include "core/find_file.h"
#include "settings/byte_escapes.h"
#include "settings/misspelling.h"
#include "settings/optional_keys.h"
#include "settings/scene_file.h"
#include "settings/technique_file.h"

namespace gnomon {
namespace {

bool is_control(char letter) {
    return static_cast<unsigned char>(letter) < ' ';
}

/// The value for an error message, on one short line.
std::string excerpt(const toml::node& node) {
    if (node.is_table()) return "a table";
    if (const auto* array = node.as_array()) return fmt::format("a list of {}", array->size());
    if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
    if (const auto* text = node.as_string()) return fmt::format("\"{:.60}\"", text->get());
    std::ostringstream stream;
    stream << toml::node_view(node);
    return stream.str();
}

std::vector<std::string_view> keys_of(const Table& table) {
    std::vector<std::string_view> keys;
    for (const Setting& setting : table.settings) keys.push_back(setting.key);
    return keys;
}

/// Suggests the nearest of `known`, and names any other table that does have this key.
std::string unknown_key(std::string_view key, std::span<const std::string_view> known) {
    std::string cause = "unknown key" + suggestion(key, known);
    SceneDescription every = description_with_every_table();
    for (const Table& table : tables_of(every)) {
        if (std::ranges::count(table.settings, key, &Setting::key) == 0) continue;
        const size_t brackets = table.index ? 2 : 1;
        return fmt::format("{} ({:[>{}}{}{:]>{}} has a \"{}\")", cause, "", brackets, table.kind, "", brackets, key);
    }
    return cause;
}

/// What `number` should have been, for an error message.
std::string range_text(const Range& range, double number) {
    constexpr double nearly_zero = 1e-6;  // A minimum below this only serves to exclude 0, and is not worth printing.
    if (number <= 0 && range.min > 0 && range.min < nearly_zero) return "a number above 0";
    if (range.max < Range{}.max) return fmt::format("a number from {} to {}", range.min, range.max);
    return number < range.min ? fmt::format("at least {:g}", range.min) : fmt::format("at most {:g}", range.max);
}

}  // namespace

/// A TOML node, and the setting that it is being read into.
struct TomlReader::Value {
    const toml::node& node;
    std::string key;  // In full, such as "light.sun.color".
    const Setting& setting;
    const Table& table;

    Value part(const toml::node& element) const { return {element, key, setting, table}; }
};

std::string table_key(const Table& table) {
    if (!table.index) return std::string(table.kind);
    return fmt::format("{}.{}", table.kind, table.name.empty() ? std::to_string(*table.index) : table.name);
}

void TomlReader::refuse(const toml::node& node, std::string_view key, std::string_view cause) const {
    if (!source_.has_lines) fail("{} {}: {}", source_.name, key, cause);
    fail("{}:{}: {}: {}", source_.name, node.source().begin.line, key, cause);
}

void TomlReader::refuse_top_level(const toml::node& node, std::string_view key) const {
    SceneDescription every = description_with_every_table();
    std::vector<std::string_view> known{"format"};
    for (const Table& table : tables_of(every)) known.push_back(table.kind);
    refuse(node, key, unknown_key(key, known));
}

void TomlReader::expected(const Value& value, std::string_view what) const {
    refuse(value.node, value.key, fmt::format("must be {}, not {}", what, excerpt(value.node)));
}

void TomlReader::read_top_level(SceneDescription& description, std::string_view key, const toml::node& node) const {
    if (key == "format") {
        if (node.value_exact<int64_t>() == scene_file_format) return;
        refuse(node, key, fmt::format("this version reads format {}, not {}", scene_file_format, excerpt(node)));
    }
    const toml::array* list = node.as_array();
    const bool is_list = reset_list(description, key, list != nullptr ? list->size() : 0);
    if (is_list && list == nullptr) refuse(node, key, fmt::format("must be a list of tables: write [[{}]]", key));
    bool known = is_list;
    for (Table& table : tables_of(description)) {
        if (table.kind != key) continue;
        known = true;
        read_table(table, table.index ? (*list)[*table.index] : node);
    }
    if (!known) refuse_top_level(node, key);
}

void TomlReader::read_table(const Table& table, const toml::node& node) const {
    const toml::table* entries = node.as_table();
    if (entries == nullptr) refuse(node, table_key(table), fmt::format("must be one table, not {}", excerpt(node)));
    Table named = table;
    named.name = (*entries)["name"].value_or(table.name);
    for (const auto& [key, entry] : *entries) setting_named(named, key.str(), entry);
    // Read in the settings table's order, not the file's: setting a light's type changes defaults that other keys
    // override.
    for (const Setting& setting : table.settings) {
        if (const toml::node* entry = entries->get(setting.key)) read_setting(named, setting.key, *entry);
    }
}

Setting TomlReader::setting_named(const Table& table, std::string_view key, const toml::node& node) const {
    const auto found = std::ranges::find(table.settings, key, &Setting::key);
    if (found != table.settings.end()) return *found;
    refuse(node, fmt::format("{}.{}", table_key(table), key), unknown_key(key, keys_of(table)));
}

void TomlReader::read_setting(const Table& table, std::string_view key, const toml::node& node) const {
    const Setting setting = setting_named(table, key, node);
    const Value value{node, fmt::format("{}.{}", table_key(table), key), setting, table};
    std::visit([&](const auto& field) { read(value, field); }, setting.field);
    if (table.on_read) table.on_read(key);
}

double TomlReader::number(const Value& value) const {
    if (!value.node.is_number()) expected(value, "a number");
    const auto* integer = value.node.as_integer();
    const double result = integer != nullptr ? static_cast<double>(integer->get()) : value.node.value_or(0.0);
    if (!std::isfinite(result)) expected(value, "a finite number");
    const Range& range = value.setting.range;
    if (result < range.min || result > range.max) expected(value, range_text(range, result));
    return result;
}

int TomlReader::whole_number(const Value& value) const {
    const double result = number(value);
    if (result != std::floor(result)) expected(value, "a whole number");
    if (value.setting.rule == Rule::odd && std::fmod(result, 2) == 0) expected(value, "odd");
    return static_cast<int>(result);
}

std::string TomlReader::text(const Value& value) const {
    if (!value.node.is_string()) expected(value, "text in quotes");
    return unescape_stray_bytes(value.node.as_string()->get());
}

dvec3 TomlReader::vector(const Value& value) const {
    const Rule rule = value.setting.rule;
    dvec3 result;
    if (value.node.is_number() && (rule == Rule::scale || value.setting.is_color)) {
        result = dvec3(number(value));
    } else {
        const toml::array* array = value.node.as_array();
        if (array == nullptr || array->size() != 3) expected(value, "a list of 3 numbers");
        for (int axis = 0; axis < 3; ++axis) result[axis] = number(value.part((*array)[axis]));
    }
    constexpr double tiny = 1e-30;  // Counts as zero. Anything larger can be squared without underflow.
    const auto zero = glm::lessThan(glm::abs(result), dvec3(tiny));
    if (rule == Rule::direction && glm::all(zero)) refuse(value.node, value.key, "a direction must not be zero");
    if (rule == Rule::scale && glm::any(zero)) refuse(value.node, value.key, "a scale must not be zero");
    return result;
}

/// `item` may hold those of its optional keys that `settings` has, and each obeys that setting's rules.
template <typename Item>
void TomlReader::read_optional_keys(const Value& value, std::span<const Setting> settings, std::string_view required,
                                    Item& item) const {
    const toml::table& entries = *value.node.as_table();
    std::vector known{required};
    for_each_optional_key(item, [&](std::string_view name, auto member) {
        const auto setting = std::ranges::find(settings, name, &Setting::key);
        if (setting == settings.end()) return;
        known.push_back(name);
        if (const toml::node* entry = entries.get(name))
            read({*entry, fmt::format("{}.{}", value.key, name), *setting, value.table}, &(item.*member).emplace());
    });
    for (const auto& [key, entry] : entries) {
        if (std::ranges::count(known, key.str()) > 0) continue;
        refuse(entry, fmt::format("{}.{}", value.key, key.str()),
               fmt::format("unknown key, not one of {}{}", fmt::join(known, ", "), suggestion(key.str(), known)));
    }
}

void TomlReader::read(const Value& value, bool* field) const {
    if (!value.node.is_boolean()) expected(value, "true or false");
    *field = value.node.as_boolean()->get();
}

void TomlReader::read(const Value& value, int* field) const {
    *field = whole_number(value);
}

void TomlReader::read(const Value& value, double* field) const {
    *field = number(value);
}

void TomlReader::read(const Value& value, const OptionalNumber& field) const {
    if (value.node.value_exact<std::string>() == "auto") {
        field.value->reset();
    } else {
        *field.value = value.setting.rule == Rule::whole ? whole_number(value) : number(value);
    }
}

void TomlReader::read(const Value& value, dvec3* field) const {
    *field = vector(value);
}

void TomlReader::read(const Value& value, ivec2* field) const {
    const toml::array* array = value.node.as_array();
    if (array == nullptr || array->size() != 2) expected(value, "[width, height]");
    *field = {whole_number(value.part((*array)[0])), whole_number(value.part((*array)[1]))};
}

void TomlReader::read(const Value& value, std::string* field) const {
    *field = text(value);
}

void TomlReader::read(const Value& value, Path* field) const {
    const std::string name = text(value);
    if (std::ranges::any_of(name, is_control)) {
        refuse(value.node, value.key, backslash_advice);
    }
    field->clear();
    if (name.empty()) return;
    std::optional<Path> found = files_->find(source_.folder, name);
    if (!found && source_.saved_in) {
        // That folder may no longer exist, so resolve any ".." in the text and not in the file system.
        found = files_->find({}, to_utf8((*source_.saved_in / path_from_utf8(name)).lexically_normal()));
        if (found)
            source_.strays->push_back({absolute_path(source_.folder / path_from_utf8(name)), absolute_path(*found)});
    }
    // A missing file is not an error until it is loaded, so that --set can still replace it.
    *field = absolute_path(found.value_or(source_.folder / path_from_utf8(name)));
}

void TomlReader::read(const Value& value, const Choice& field) const {
    const auto number = value.node.value_exact<int64_t>();
    const std::string name = number ? std::to_string(*number) : value.node.value_or(std::string());
    const auto found = std::ranges::find(field.names, std::string_view(name));
    if (found == field.names.end()) expected(value, fmt::format("one of {}", fmt::join(field.names, ", ")));
    field.set(found - field.names.begin());
}

void TomlReader::read(const Value& value, std::vector<PathKey>* field) const {
    if (!value.node.is_array()) expected(value, "a list of keys like {time = 0, position = [0, 0, 0]}");
    std::vector<PathKey> keys;
    for (const toml::node& node : *value.node.as_array()) {
        const toml::table* entries = node.as_table();
        if (entries == nullptr || !entries->contains("time")) refuse(node, value.key, "each key needs a time");
        PathKey key{number(value.part(*entries->get("time")))};
        read_optional_keys(value.part(node), value.table.settings, "time", key);
        if (!keys.empty() && key.time <= keys.back().time) refuse(node, value.key, "the keys' times must increase");
        keys.push_back(key);
    }
    *field = std::move(keys);
}

void TomlReader::read(const Value& value, std::vector<Part>* field) const {
    if (!value.node.is_array()) expected(value, "a list of parts like {name = \"Roof\", visible = false}");
    PartValues unused;
    const std::vector<Setting> settings = settings_of(unused);
    std::vector<Part> parts;
    for (const toml::node& node : *value.node.as_array()) {
        const toml::table* entries = node.as_table();
        if (entries == nullptr || !entries->contains("name")) refuse(node, value.key, "each part needs a name");
        parts.push_back({text(value.part(*entries->get("name")))});
        read_optional_keys(value.part(node), settings, "name", parts.back());
    }
    *field = std::move(parts);
}

void TomlReader::read(const Value& value, const TechniqueField& field) const {
    const std::string name = value.node.value_or(std::string());
    if (!names_technique_file(name)) {
        std::vector<std::string_view> names;
        for (const Technique& technique : techniques()) names.emplace_back(technique.name);
        if (std::ranges::count(names, name) == 0)
            expected(value, fmt::format("one of {}, or a .glsl file", fmt::join(names, ", ")));
        return set_technique(*field.shadow, name);
    }
    Path file;
    read(value, &file);
    Technique technique{.name = to_utf8(file.stem()), .file = file};
    try {
        technique = read_technique(file);
    } catch (const Error& error) {
        technique.problem = error.what();  // As with a missing model, --set can still replace it.
    }
    set_technique(*field.shadow, TechniqueRef(std::move(technique)));
}

/// They are checked against the technique once all keys have been read, since that may be set later.
void TomlReader::read(const Value& value, Parameters* field) const {
    if (!value.node.is_table()) expected(value, "a table like {exponent = 40}");
    Parameters parameters;
    for (const auto& [name, node] : *value.node.as_table()) {
        const Value entry{node, fmt::format("{}.{}", value.key, name.str()), value.setting, value.table};
        if (!is_parameter_name(name.str())) refuse(node, entry.key, "no parameter can have that name");
        if (node.value_exact<std::string>() != "auto") parameters[std::string(name.str())] = number(entry);
    }
    *field = std::move(parameters);
}

}  // namespace gnomon
