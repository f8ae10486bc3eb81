#pragma once

#include <random>

#include "core/format.h"
#include "settings/optional_keys.h"
#include "settings/settings_table.h"

namespace gnomon::test {

/// Writes a scene file in the many ways that people do. The seed alone chooses the layout, so two descriptions with the
/// same keys give texts that differ only in their values. Each comment is unique, and starts with its table's name.
class HandWrittenScene {
public:
    /// Whether the file names this key.
    static bool writes(std::string_view key) {
        constexpr std::array keys{"name",  "file", "dynamic",   "position", "direction", "target",   "scale",
                                  "color", "path", "intensity", "fov",      "fade",      "exposure", "size"};
        return std::ranges::count(keys, key) > 0;
    }

    HandWrittenScene(SceneDescription description, const Path& folder, unsigned seed) : random_(seed), folder_(folder) {
        std::map<std::string_view, std::vector<Table>> kinds;
        for (Table& table : tables_of(description)) kinds[table.kind].push_back(std::move(table));
        std::string under_headers;
        for (const auto& [kind, tables] : kinds) {
            if (!has_header(kind, tables)) continue;
            for (const Table& table : tables) under_headers += with_header(table);
        }
        text += under_headers;
        if (chance(2)) text.pop_back();
        if (chance(2)) {
            for (size_t at = 0; (at = text.find('\n', at)) != std::string::npos; at += 2) text.insert(at, "\r");
        }
        if (chance(2)) text.insert(0, "\xef\xbb\xbf");
    }

    std::string text;
    std::vector<std::string> comments;

private:
    using Entries = std::vector<std::string>;

    bool chance(unsigned one_in) { return random_() % one_in == 0; }

    /// Also ends a line. The comment holds what a careless scanner would take for TOML.
    std::string line_end() {
        if (chance(2)) return "\n";
        comments.push_back(fmt::format("# {} {}: it's \"é\", [a] = {{b}}", owner_, comments.size()));
        return (chance(4) ? "\n" : "  ") + comments.back() + "\n";
    }

    std::string list(const Entries& entries) {
        if (chance(2)) return fmt::format("[{}]", fmt::join(entries, chance(2) ? ", " : " ,"));
        const bool commas_lead = chance(4);
        std::string result = "[" + line_end();
        for (const std::string& entry : entries) {
            result += (commas_lead && &entry != entries.data() ? "  , " : "\t") + entry;
            if (!commas_lead && (&entry != &entries.back() || chance(2))) result += ",";
            result += line_end();
        }
        return result + "]";
    }

    /// A whole number gets a spelling that the program never writes.
    std::string number(double value) {
        const bool has_exponent = chance(2);
        return fmt::format("{}{}", value, value != std::floor(value) ? "" : has_exponent ? "e0" : ".00");
    }

    std::string vector(const dvec3& value) { return list({number(value.x), number(value.y), number(value.z)}); }

    std::string pair(std::string_view key, const std::string& value) {
        const std::string_view quote = chance(6) ? "\"" : "";
        return fmt::format("{0}{1}{0}{2}{3}", quote, key, chance(3) ? "=" : "  = ", value);
    }

    Entries pairs_of(const PathKey& key) {
        Entries pairs{pair("time", number(key.time))};
        for_each_optional_key(key, [&](std::string_view name, auto member) {
            if (auto value = key.*member) pairs.push_back(pair(name, value_of({name, &*value})));
        });
        return pairs;
    }

    static std::string braced(const Entries& pairs) { return fmt::format("{{ {} }}", fmt::join(pairs, ", ")); }

    std::string value_of(const Setting& setting) {
        if (const auto* value = std::get_if<double*>(&setting.field)) return number(**value);
        if (const auto* value = std::get_if<dvec3*>(&setting.field)) return vector(**value);
        if (const auto* path = std::get_if<std::vector<PathKey>*>(&setting.field)) {
            Entries keys;
            for (const PathKey& key : **path) keys.push_back(braced(pairs_of(key)));
            return list(keys);
        }
        return value_text(setting, folder_);
    }

    Entries pairs_of(const Table& table, bool with_path = true) {
        owner_ = table.index ? table.name : table.kind;
        Entries pairs;
        for (const Setting& setting : table.settings) {
            if (writes(setting.key) && !is_unset(setting) && (with_path || setting.key != "path"))
                pairs.push_back(pair(setting.key, value_of(setting)));
        }
        return pairs;
    }

    std::string lines(const Entries& pairs, const std::string& prefix = "") {
        std::string result;
        for (const std::string& each : pairs) result += prefix + each + line_end();
        return result;
    }

    /// If not, it writes the tables at the top, inline or with dotted keys.
    bool has_header(std::string_view kind, const std::vector<Table>& tables) {
        const auto is_written = [](const Setting& setting) { return writes(setting.key); };
        if (std::ranges::none_of(tables.front().settings, is_written)) return false;
        if (chance(2)) return true;
        if (tables.front().index) {
            Entries elements;
            for (const Table& table : tables) elements.push_back(braced(pairs_of(table)));
            owner_ = "list";
            text += lines({pair(kind, list(elements))});
        } else if (chance(2)) {
            text += lines({pair(kind, braced(pairs_of(tables.front())))});
        } else {
            text += lines(pairs_of(tables.front()), fmt::format("{}.", kind));
        }
        return false;
    }

    std::string with_header(const Table& table) {
        const bool has_key_tables = table.index && chance(2);
        const Entries pairs = pairs_of(table, !has_key_tables);
        std::string result = lines({fmt::format(fmt::runtime(table.index ? "\n[[{}]]" : "\n[ {} ]"), table.kind)});
        result += lines(pairs);
        if (!has_key_tables) return result;
        const Field& path = std::ranges::find(table.settings, "path", &Setting::key)->field;
        for (const PathKey& key : *std::get<std::vector<PathKey>*>(path)) {
            result += lines({fmt::format("  [[{}.path]]", table.kind)});
            result += lines(pairs_of(key), "  ");
        }
        return result;
    }

    std::mt19937 random_;
    Path folder_;
    std::string owner_;
};

}  // namespace gnomon::test
