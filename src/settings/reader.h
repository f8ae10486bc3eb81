// Turns parsed TOML into settings. Scene files and --set share it, so they accept and refuse the same.
#pragma once

#include <toml++/toml.h>

#include "settings/settings_table.h"

namespace gnomon {

/// "light.sun", "model.0" or "shadow": what messages and --set call a table.
std::string table_key(const Table& table);

class TomlReader {
public:
    struct Source {
        std::string name;  // Starts every message.
        bool has_lines = false;
        Path folder;                   // What relative paths start from.
        std::optional<Path> saved_in;  // Where they start if that finds nothing.
    };

    explicit TomlReader(Source source) : source_(std::move(source)) {}

    /// Reads what the node holds of one top-level key; a list of tables replaces the description's.
    void read_top_level(SceneDescription& description, std::string_view key, const toml::node& node) const;

    void read_table(const Table& table, const toml::node& node) const;
    void read_setting(const Table& table, std::string_view key, const toml::node& node) const;

    /// Refuses an unknown key, and suggests the nearest known one.
    Setting setting_named(const Table& table, std::string_view key, const toml::node& node) const;

    [[noreturn]] void refuse(const toml::node& node, std::string_view key, std::string_view cause) const;
    [[noreturn]] void refuse_top_level(const toml::node& node, std::string_view key) const;

private:
    struct Value;

    double number(const Value& value) const;
    int whole_number(const Value& value) const;
    std::string text(const Value& value) const;
    dvec3 vector(const Value& value) const;
    PathKey path_key(const Value& value) const;

    void read(const Value& value, bool* field) const;
    void read(const Value& value, int* field) const;
    void read(const Value& value, double* field) const;
    void read(const Value& value, const OptionalNumber& field) const;
    void read(const Value& value, dvec3* field) const;
    void read(const Value& value, ivec2* field) const;
    void read(const Value& value, std::string* field) const;
    void read(const Value& value, Path* field) const;
    void read(const Value& value, const Choice& field) const;
    void read(const Value& value, std::vector<PathKey>* field) const;

    [[noreturn]] void expected(const Value& value, std::string_view what) const;

    Source source_;
};

}  // namespace gnomon
