// Changes TOML text in place, so that its comments, order and layout stay. A parser's tree has lost those.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace gnomon {

/// The keys from the root to a value. An index into a list is written in digits: {"model", "2", "scale"}.
using KeyPath = std::vector<std::string>;

inline KeyPath child_path(KeyPath path, std::string key) {
    path.push_back(std::move(key));
    return path;
}

/// A table's header, a `key = value` pair, or an entry of a list. Positions count bytes of the text.
struct TomlItem {
    enum class Kind { header, pair, element };

    Kind kind = Kind::pair;
    KeyPath path;
    size_t depth = 0;        // How many keys of `path` come from the header or the braces that it stands under.
    bool is_inline = false;  // It stands in braces or brackets.
    size_t begin = 0;
    size_t value = 0;
    size_t end = 0;
};

/// Collects edits, and applies them all at once. So paths and indices always mean those of the original text.
class TomlText {
public:
    /// `text` must be valid TOML.
    explicit TomlText(std::string text);

    bool has(const KeyPath& path) const { return items_under_.contains(path); }

    /// `value` is TOML. A new key follows its table's last; a new table goes to the end of the text. `table` may also
    /// be a list, and `key` the index of one of its entries. A list that is replaced whole keeps its comments, at its
    /// start.
    void set(const KeyPath& table, const std::string& key, const std::string& value);

    /// Adds a table to a top-level list, after the one at index `after`, or else first. Each pair is `key = value`.
    void add_element(const std::string& list, std::optional<size_t> after, const std::vector<std::string>& pairs);

    /// Comments that have a line to themselves stay.
    void remove_element(const std::string& list, size_t index);

    std::string edited() const;

private:
    struct Splice {
        size_t begin = 0;
        size_t end = 0;
        std::string text;
        bool starts_table = false;  // It then comes after the keys that are added at the same place.
    };

    std::vector<const TomlItem*> items_under(const KeyPath& path) const;
    std::string with_comments_of(const TomlItem& item, std::string value) const;
    void add_key(const KeyPath& table, const KeyPath& path, const std::string& value);
    void add_inline_element(const TomlItem& list, std::optional<size_t> after, const std::string& element);
    void remove_statement(const TomlItem& item);
    void insert(size_t at, std::string text, bool starts_table = false);

    size_t line_start(size_t at) const;
    size_t next_line(size_t at) const;
    size_t past_comma(const TomlItem& element) const;
    size_t past_own_comments(size_t at) const;
    char first_on_line_from(size_t at) const;
    std::string indent_at(size_t at) const;

    std::string text_;
    std::string newline_;
    bool lacked_last_newline_ = false;
    std::vector<TomlItem> items_;
    std::set<size_t> list_comments_;                      // Where each comment between brackets starts.
    std::map<KeyPath, std::vector<size_t>> items_under_;  // For each path, the items at it or below it, in order.
    std::vector<Splice> splices_;
    std::set<KeyPath> extended_;  // Tables that have been given a first key, and elements that were given a comma.
    std::map<KeyPath, std::string> new_tables_;
};

}  // namespace gnomon
