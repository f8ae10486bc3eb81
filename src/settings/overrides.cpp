#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "settings/misspelling.h"
#include "settings/reader.h"
#include "settings/scene_file.h"
#include "settings/techniques.h"

namespace gnomon {
namespace {

/// If `key` starts with `word` as a whole dotted component, removes it and its dot, and returns true.
bool take(std::string_view& key, std::string_view word) {
    if (word.empty() || !key.starts_with(word) || (key.size() > word.size() && key[word.size()] != '.')) return false;
    key.remove_prefix(std::min(word.size() + 1, key.size()));
    return true;
}

/// Removes and returns the first dotted component of `key`.
std::string_view take_word(std::string_view& key) {
    const std::string_view word = key.substr(0, key.find('.'));
    key.remove_prefix(std::min(word.size() + 1, key.size()));
    return word;
}

/// Returns a table with one key, "value". Text that is not TOML becomes a string, so that words need no quotes.
toml::table parse_value(std::string_view text, bool wants_text) {
    try {
        toml::table parsed = toml::parse(fmt::format("value = {}", text));
        if (parsed.size() == 1 && (!wants_text || parsed["value"].is_string())) return parsed;
    } catch (const toml::parse_error&) {
        // If the setting does not take a string, reading it will fail with a better message than the parser's.
    }
    return toml::table{{"value", std::string(text)}};
}

/// Removes the index or name of a model, light or camera from the front of `key`, and returns its table, or null.
/// Names may hold dots, so the longest match wins.
const Table* take_element(std::string_view& key, std::string_view kind, const std::vector<Table>& tables) {
    const Table* best = nullptr;
    std::string_view rest = key;
    for (const Table& table : tables) {
        if (table.kind != kind || !table.index) continue;
        if (take(key, std::to_string(*table.index))) return &table;
        for (const std::string& name : {table.name, '"' + table.name + '"'}) {
            std::string_view after = key;
            if (!take(after, name) || after.size() > rest.size()) continue;
            if (best != nullptr && best->name == table.name) {
                fail("--set {0}.{1}: more than one {0} is called \"{2}\"; use an index", kind, key, table.name);
            }
            best = &table;
            rest = after;
        }
    }
    key = rest;
    return best;
}

[[noreturn]] void refuse_element(std::string_view key, std::string_view kind, const std::vector<Table>& tables) {
    std::vector<std::string> choices;
    for (const Table& table : tables) {
        if (table.kind == kind) choices.push_back(table_key(table).substr(kind.size() + 1));
    }
    if (choices.empty()) choices.emplace_back("none");
    fail("--set {0}.{1}: there is no {0} \"{2}\"; the scene has {3:.200}; --set '{0}.NAME={{...}}' adds one", kind, key,
         key.substr(0, key.find('.')), fmt::to_string(fmt::join(choices, ", ")));
}

/// The name for a new element, if `key` is just that: in quotes, without dots, or the next index, which gives none.
std::optional<std::string> new_element_name(std::string_view key, size_t count) {
    if (key.size() > 2 && key.front() == '"' && key.find('"', 1) == key.size() - 1)
        return std::string(key.substr(1, key.size() - 2));
    if (key == std::to_string(count)) return "";
    const bool is_index = key.find_first_not_of("0123456789") == std::string_view::npos;
    if (is_index || key.find_first_of(".\"") != std::string_view::npos) return {};
    return std::string(key);
}

/// Adds the element that `key` starts with, and leaves the rest of `key`. Only a whole table adds one, or the key that
/// one would set first, so that a misspelt name is still an error.
Table add_new_element(SceneDescription& description, std::string_view kind, std::string_view& key, bool is_table) {
    std::vector<Table> tables = tables_of(description);
    const auto count = std::ranges::count(tables, kind, &Table::kind);
    const std::string_view first_key = kind == "model" ? ".file" : (kind == "light" ? ".type" : ".position");
    const size_t name_size = key.size() - (key.ends_with(first_key) ? first_key.size() : 0);
    const std::optional<std::string> name = new_element_name(key.substr(0, name_size), count);
    const auto is_meant = [&](const Table& table) {
        return table.kind == kind && looks_misspelt(key.substr(0, name_size), table.name);
    };
    const bool is_wanted = name_size == key.size() ? is_table : std::ranges::none_of(tables, is_meant);
    if (!name || !is_wanted) refuse_element(key, kind, tables);
    key.remove_prefix(std::min(name_size + 1, key.size()));
    add_element(description, kind, *name);
    tables = tables_of(description);
    return std::ranges::find(tables, kind, &Table::kind)[count];
}

/// Puts `value` at a key like "1.position.0" inside `node`. Returns false if there is no such place.
bool replace_part(toml::node& node, std::string_view key, const toml::node& value) {
    const std::string_view word = take_word(key);
    if (toml::table* table = node.as_table()) {
        if (!key.empty()) return table->contains(word) && replace_part(*table->get(word), key, value);
        table->insert_or_assign(word, toml::node_view(value));
        return true;
    }
    toml::array* array = node.as_array();
    for (size_t index = 0; array != nullptr && index < array->size(); ++index) {
        if (word != std::to_string(index)) continue;
        if (!key.empty()) return replace_part((*array)[index], key, value);
        array->replace(array->cbegin() + static_cast<ptrdiff_t>(index), toml::node_view(value));
        return true;
    }
    return false;
}

void override_setting(const TomlReader& reader, const Table& table, std::string_view key, std::string_view text) {
    const Setting setting = reader.setting_named(table, take_word(key), toml::table());
    const bool wants_text =
        std::holds_alternative<std::string*>(setting.field) || std::holds_alternative<Path*>(setting.field);
    toml::table parsed = parse_value(text, wants_text);
    if (!key.empty()) {
        toml::table whole = parse_value(value_text(setting), wants_text);
        if (!replace_part(*whole.get("value"), key, *parsed.get("value"))) {
            fail("--set {}.{}: has no element \"{}\"", table_key(table), setting.key, key);
        }
        parsed = std::move(whole);
    }
    reader.read_setting(table, setting.key, *parsed.get("value"));
}

/// All the tables of one kind, as a TOML array of inline tables.
std::string list_text(const std::vector<Table>& tables, std::string_view kind) {
    std::vector<std::string> elements;
    for (const Table& table : tables) {
        if (table.kind != kind) continue;
        std::vector<std::string> entries;
        for (const Setting& setting : table.settings) {
            if (!is_unset(setting)) entries.push_back(fmt::format("{} = {}", setting.key, value_text(setting)));
        }
        elements.push_back(fmt::format("{{{}}}", fmt::join(entries, ", ")));
    }
    return fmt::format("[{}]", fmt::join(elements, ", "));
}

/// Whether its value is one of a list of words, which need no quotes.
bool is_word(const Setting& setting) {
    const auto* field = std::get_if<TechniqueField>(&setting.field);
    return field != nullptr ? field->shadow->technique->file.empty() : std::holds_alternative<Choice>(setting.field);
}

/// Refers to the table by name if that is a plain word and no other name starts with it; otherwise by index.
std::string unambiguous_key(Table table, const std::vector<Table>& tables) {
    const bool plain =
        std::ranges::all_of(table.name, [](unsigned char c) { return std::isalpha(c) != 0 || c == '_'; });
    const auto namesake = [&](const Table& other) {
        return other.kind == table.kind && other.name.starts_with(table.name);
    };
    if (!plain || std::ranges::count_if(tables, namesake) > 1) table.name.clear();
    return table_key(table);
}

/// Key by key would be impossible, or far longer.
template <typename Element>
bool is_replaced_whole(const std::vector<Element>& from, const std::vector<Element>& to) {
    constexpr int most_changed = 16;
    if (from.size() != to.size()) return true;
    int changed = 0;
    for (size_t index = 0; index < from.size(); ++index) changed += from[index] == to[index] ? 0 : 1;
    return changed > most_changed;
}

/// A bare model's ground is added after the overrides are applied, and only `model.ground` waits for it.
bool changes_ground_by_index(const std::vector<ModelPlacement>& from, const std::vector<ModelPlacement>& to) {
    const auto is_namesake = [](const ModelPlacement& model) { return model.name.starts_with("ground"); };
    const auto index = std::ranges::find(from, true, &ModelPlacement::ground) - from.begin();
    return index < std::ssize(from) && from[index] != to[index] &&
           (from[index].name != to[index].name || std::ranges::count_if(to, is_namesake) > 1);
}

}  // namespace

void apply_override(SceneDescription& description, std::string_view assignment) {
    const size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) fail("--set {}: must have the form KEY=VALUE", assignment);
    std::string_view key = trimmed(assignment.substr(0, equals));
    const std::string_view text = trimmed(assignment.substr(equals + 1));
    const TomlReader reader({"--set", false, std::filesystem::current_path()});

    const std::string_view kind = take_word(key);
    if (key.empty()) return reader.read_top_level(description, kind, *parse_value(text, false).get("value"));

    SceneDescription every = description_with_every_table();
    const std::vector<Table> kinds = tables_of(every);
    const auto sample = std::ranges::find(kinds, kind, &Table::kind);
    if (sample == kinds.end()) reader.refuse_top_level(toml::table(), kind);

    const std::vector<Table> tables = tables_of(description);
    const Table* known =
        sample->index ? take_element(key, kind, tables) : &*std::ranges::find(tables, kind, &Table::kind);
    const Table table = known != nullptr ? *known : add_new_element(description, kind, key, text.starts_with('{'));
    if (!key.empty()) return override_setting(reader, table, key, text);
    const toml::table parsed = parse_value(text, false);
    if (text.starts_with('{') && !parsed["value"].is_table()) {
        fail(
            "--set {}: must be a TOML table, with its words in quotes, not {:.60}; the shell needs quotes round it all",
            table_key(table), text);
    }
    reader.read_table(table, *parsed.get("value"));
}

std::vector<std::string> overrides_between(const SceneDescription& from, const SceneDescription& to) {
    SceneDescription current = from;
    SceneDescription wanted = to;
    const std::vector<Table> goals = tables_of(wanted);
    std::vector<std::string> overrides;
    // Apply each as it is found, since one can change other keys: a light's type changes its defaults.
    const auto add = [&](std::string assignment) {
        apply_override(current, assignment);
        overrides.push_back(std::move(assignment));
    };
    if (is_replaced_whole(from.models, to.models) || changes_ground_by_index(from.models, to.models))
        add("model=" + list_text(goals, "model"));
    if (is_replaced_whole(from.lights, to.lights)) add("light=" + list_text(goals, "light"));
    if (is_replaced_whole(from.cameras, to.cameras)) add("camera=" + list_text(goals, "camera"));

    std::vector<Table> tables = tables_of(current);
    for (size_t table = 0; table < goals.size(); ++table) {
        for (size_t row = 0; row < goals[table].settings.size(); ++row) {
            const Setting& goal = goals[table].settings[row];
            std::string text = value_text(goal);
            if (text == value_text(tables[table].settings[row])) continue;
            if (is_word(goal)) std::erase(text, '"');
            add(fmt::format("{}.{}={}", unambiguous_key(tables[table], tables), goal.key, text));
            tables = tables_of(current);
        }
    }
    for (size_t model = 0; model < to.models.size(); ++model) {  // A spin or a path may have turned it on.
        if (current.models[model].dynamic && !to.models[model].dynamic)
            overrides.push_back(unambiguous_key(tables[model], tables) + ".dynamic=false");
    }
    return overrides;
}

}  // namespace gnomon
