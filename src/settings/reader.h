// Turns parsed TOML into settings. Scene files and --set both use it, so they accept and refuse the same values.
#pragma once

#include <toml++/toml.h>

#include "core/find_file.h"
#include "settings/settings_table.h"
#include "settings/side_file.h"

namespace gnomon {

inline constexpr std::string_view backslash_advice =
    "a backslash in double quotes is an escape: write / or use single quotes";

/// "light.sun", "model.0" or "shadow": what messages and --set call a table.
std::string table_key(const Table& table);

class TomlReader {
public:
    struct Source {
        std::string name;              // The file's name or "--set". Every message starts with it.
        bool has_lines = false;        // Whether messages give a line number.
        Path folder;                   // Relative paths start here.
        std::optional<Path> saved_in;  // A side file's first folder, which is tried if `folder` lacks the file.
        std::vector<StrayFile>* strays = nullptr;  // With `saved_in`: gets the files that are found there.
    };

    explicit TomlReader(Source source) : source_(std::move(source)) {}

    /// Reads one top-level key. A table sets only the keys that it holds; a list of tables replaces the whole list.
    void read_top_level(SceneDescription& description, std::string_view key, const toml::node& node) const;

    void read_table(const Table& table, const toml::node& node) const;
    void read_setting(const Table& table, std::string_view key, const toml::node& node) const;

    /// Fails for an unknown key, and suggests the nearest known one. `node` gives the line.
    Setting setting_named(const Table& table, std::string_view key, const toml::node& node) const;

    /// Fails with "SOURCE:LINE: KEY: CAUSE".
    [[noreturn]] void refuse(const toml::node& node, std::string_view key, std::string_view cause) const;

    /// Fails for an unknown top-level key, and suggests the nearest known one.
    [[noreturn]] void refuse_top_level(const toml::node& node, std::string_view key) const;

private:
    struct Value;

    double number(const Value& value) const;
    int whole_number(const Value& value) const;
    std::string text(const Value& value) const;
    dvec3 vector(const Value& value) const;
    template <typename Item>
    void read_optional_keys(const Value& value, std::span<const Setting> settings, std::string_view required,
                            Item& item) const;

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
    void read(const Value& value, std::vector<Part>* field) const;
    void read(const Value& value, const TechniqueField& field) const;
    void read(const Value& value, Parameters* field) const;

    /// Fails with "must be WHAT, not VALUE".
    [[noreturn]] void expected(const Value& value, std::string_view what) const;

    Source source_;
    std::shared_ptr<FileFinder> files_ = std::make_shared<FileFinder>();
};

}  // namespace gnomon
