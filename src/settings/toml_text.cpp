#include "settings/toml_text.h"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "core/format.h"

namespace gnomon {
namespace {

/// Skips white space, line ends and comments.
size_t past_blanks(std::string_view text, size_t at) {
    while ((at = text.find_first_not_of(" \t\r\n", at)) < text.size() && text[at] == '#') at = text.find('\n', at);
    return std::min(at, text.size());
}

/// With the keys of `path` from `depth` on.
std::string pair_text(const KeyPath& path, size_t depth, const std::string& value) {
    return fmt::format("{} = {}", fmt::join(std::span(path).subspan(depth), "."), value);
}

/// Finds where the items of valid TOML 1.0 stand. It reads no values.
class TomlScanner {
public:
    explicit TomlScanner(std::string_view text) : text_(text) {}

    /// The items, and where each comment between brackets starts.
    std::pair<std::vector<TomlItem>, std::set<size_t>> scan() {
        KeyPath table;
        while ((at_ = past_blanks(text_, at_)) < text_.size()) {
            if (text_[at_] == '[') {
                table = scan_header();
            } else {
                scan_pair(table, false);
            }
        }
        return {std::move(items_), std::move(list_comments_)};
    }

private:
    char next() const { return text_.at(at_); }
    bool at_quote() const { return next() == '"' || next() == '\''; }
    void skip_spaces() { at_ = text_.find_first_not_of(" \t", at_); }

    void skip_string() {
        const char quote = next();
        const bool is_multiline = text_.substr(at_, 3) == std::string(3, quote);
        const std::string delimiter(is_multiline ? 3 : 1, quote);
        at_ += delimiter.size();
        while (!text_.substr(at_).starts_with(delimiter)) at_ += quote == '"' && next() == '\\' ? 2 : 1;
        at_ += delimiter.size();
        while (is_multiline && next() == quote) ++at_;  // Its text may end in one or two quotes.
    }

    KeyPath scan_keys() {
        for (KeyPath keys;; ++at_) {
            skip_spaces();
            const size_t begin = at_;
            if (at_quote()) {
                skip_string();
                keys.emplace_back(text_.substr(begin + 1, at_ - begin - 2));
            } else {
                at_ = text_.find_first_of(" \t.=]", at_);
                keys.emplace_back(text_.substr(begin, at_ - begin));
            }
            skip_spaces();
            if (next() != '.') return keys;
        }
    }

    /// A key that names a list of tables stands for its latest element.
    KeyPath scan_header() {
        const size_t begin = at_;
        const size_t brackets = text_.substr(at_).starts_with("[[") ? 2 : 1;
        at_ += brackets;
        const KeyPath keys = scan_keys();
        at_ += brackets;
        KeyPath table;
        for (const std::string& key : keys) {
            table.push_back(key);
            if (brackets == 2 && &key == &keys.back()) ++list_sizes_[table];
            if (list_sizes_.contains(table)) table.push_back(std::to_string(list_sizes_[table] - 1));
        }
        items_.push_back({TomlItem::Kind::header, table, table.size(), false, begin, at_, at_});
        return table;
    }

    void scan_pair(const KeyPath& table, bool is_inline) {
        TomlItem item{TomlItem::Kind::pair, table, table.size(), is_inline, at_};
        std::ranges::move(scan_keys(), std::back_inserter(item.path));
        ++at_;  // The equals sign.
        skip_spaces();
        scan_item(std::move(item));
    }

    void scan_item(TomlItem item) {
        item.value = at_;
        const size_t index = items_.size();
        items_.push_back(item);
        scan_value(item.path);
        items_[index].end = at_;
    }

    /// Moves to the next entry of a list or an inline table, or else past its end.
    bool next_entry(char closer) {
        for (; (at_ = text_.find_first_not_of(" \t\r\n,", at_)) < text_.size() && next() == '#';
             at_ = text_.find('\n', at_))
            list_comments_.insert(at_);
        if (next() != closer) return true;
        ++at_;
        return false;
    }

    void scan_value(const KeyPath& path) {
        if (at_quote()) {
            skip_string();
        } else if (next() == '{') {
            for (++at_; next_entry('}');) scan_pair(path, true);
        } else if (next() == '[') {
            ++at_;
            for (size_t index = 0; next_entry(']'); ++index) {
                scan_item({TomlItem::Kind::element, child_path(path, std::to_string(index)), path.size(), true, at_});
            }
        } else {
            at_ = text_.find_last_not_of(" \t", text_.find_first_of(",]}#\r\n", at_ + 1) - 1) + 1;
        }
    }

    std::string_view text_;
    size_t at_ = 0;
    std::vector<TomlItem> items_;
    std::set<size_t> list_comments_;
    std::map<KeyPath, size_t> list_sizes_;
};

}  // namespace

TomlText::TomlText(std::string text)
    : text_(std::move(text)),
      newline_(text_.find("\r\n") != std::string::npos ? "\r\n" : "\n"),
      lacked_last_newline_(!text_.ends_with('\n')) {
    if (lacked_last_newline_) text_ += newline_;
    std::tie(items_, list_comments_) = TomlScanner(text_).scan();
    for (size_t index = 0; index < items_.size(); ++index) {
        for (KeyPath path = items_[index].path; !path.empty(); path.pop_back()) items_under_[path].push_back(index);
    }
}

void TomlText::set(const KeyPath& table, const std::string& key, const std::string& value) {
    const KeyPath path = child_path(table, key);
    bool is_written = false;
    // The old value may be one pair, several with dotted keys, or tables under headers of their own.
    for (const TomlItem* item : items_under(path)) {
        const bool is_own_pair = item->kind == TomlItem::Kind::pair && item->depth < path.size();
        if (item->kind != TomlItem::Kind::header && item->path == path)
            return splices_.push_back({item->value, item->end, with_comments_of(*item, value)});
        if (is_own_pair && !std::exchange(is_written, true)) {
            splices_.push_back({item->begin, item->end, pair_text(path, item->depth, value)});
        } else if (!item->is_inline) {
            remove_statement(*item);
        } else if (is_own_pair) {
            splices_.push_back({text_.rfind(',', item->begin), item->end});
        }
    }
    if (!is_written) add_key(table, path, value);
}

std::string TomlText::with_comments_of(const TomlItem& item, std::string value) const {
    if (!value.starts_with('[')) return value;
    const std::string new_line = newline_ + indent_at(item.begin) + "    ";
    std::string comments;
    for (auto at = list_comments_.lower_bound(item.value); at != list_comments_.lower_bound(item.end); ++at)
        comments += new_line + text_.substr(*at, text_.find_first_of("\r\n", *at) - *at);
    return comments.empty() ? value : value.insert(1, comments + new_line);
}

void TomlText::add_key(const KeyPath& table, const KeyPath& path, const std::string& value) {
    const TomlItem* last = nullptr;  // The table's last pair, or else the table itself.
    for (const TomlItem* item : items_under(table)) {
        if (item->path == table || (item->kind == TomlItem::Kind::pair && item->depth <= table.size())) last = item;
    }
    if (last == nullptr) {
        new_tables_[table] += pair_text(path, table.size(), value) + newline_;
    } else if (last->path == table && last->kind != TomlItem::Kind::header) {  // Empty braces.
        insert(last->value + 1, (extended_.insert(table).second ? "" : ", ") + pair_text(path, table.size(), value));
    } else if (last->is_inline) {
        insert(last->end, ", " + pair_text(path, last->depth, value));
    } else {
        insert(next_line(last->end), indent_at(last->begin) + pair_text(path, last->depth, value) + newline_);
    }
}

void TomlText::add_element(const std::string& list, std::optional<size_t> after,
                           const std::vector<std::string>& pairs) {
    const auto found = items_under_.find({list});
    const TomlItem* first = found != items_under_.end() ? &items_[found->second.front()] : nullptr;
    if (first != nullptr && first->kind == TomlItem::Kind::pair) {
        return add_inline_element(*first, after, fmt::format("{{{}}}", fmt::join(pairs, ", ")));
    }
    size_t at = text_.size();
    if (first != nullptr) {
        size_t end = 0;  // Of what it follows.
        if (after) {
            for (const TomlItem* item : items_under({list, std::to_string(*after)})) end = std::max(end, item->end);
        } else {
            for (const TomlItem* item = items_.data(); item != first; ++item) end = std::max(end, item->end);
        }
        at = end > 0 ? past_own_comments(next_line(end)) : line_start(first->begin);
    }
    insert(at, fmt::format("{0}[[{1}]]{0}{2}{0}", newline_, list, fmt::join(pairs, newline_)), true);
}

void TomlText::add_inline_element(const TomlItem& list, std::optional<size_t> after, const std::string& element) {
    size_t at = list.value + 1;
    std::string indent = "    ";
    if (after) {
        const TomlItem& previous = *items_under(child_path(list.path, std::to_string(*after))).front();
        at = past_comma(previous);
        if (at == previous.end && extended_.insert(child_path(previous.path, ",")).second) insert(at, ",");
        indent = indent_at(previous.begin);
    }
    const char next = first_on_line_from(at);
    if (next == '\n' || next == '#') return insert(next_line(at), indent + element + "," + newline_, true);
    insert(at, " " + element + ",", true);
}

void TomlText::remove_element(const std::string& list, size_t index) {
    const std::vector<const TomlItem*> items = items_under({list, std::to_string(index)});
    if (const TomlItem& element = *items.front(); element.is_inline) {
        const size_t end = past_comma(element);
        if (text_.find('\n', element.end) < end) {  // Its comma starts a later line, with comments in between.
            splices_.push_back({element.begin, element.end});
            return splices_.push_back({end - 1, end});
        }
        const char next = first_on_line_from(end);
        const bool has_own_lines = line_start(element.begin) + indent_at(element.begin).size() == element.begin &&
                                   (next == '\n' || next == '#');
        return splices_.push_back(has_own_lines ? Splice{line_start(element.begin), next_line(end)}
                                                : Splice{element.begin, end});
    }
    for (const TomlItem* item : items) {
        if (!item->is_inline) remove_statement(*item);
    }
}

/// A header takes the blank line above it along.
void TomlText::remove_statement(const TomlItem& item) {
    size_t begin = line_start(item.begin);
    const bool is_later_header = item.kind == TomlItem::Kind::header && begin > line_start(0);
    if (is_later_header && first_on_line_from(line_start(begin - 1)) == '\n') begin = line_start(begin - 1);
    splices_.push_back({begin, next_line(item.end)});
}

std::string TomlText::edited() const {
    std::vector<Splice> splices = splices_;
    std::ranges::stable_sort(splices, {},
                             [](const Splice& each) { return std::tuple(each.begin, each.end, each.starts_table); });
    std::string result;
    size_t copied = 0;
    for (const Splice& splice : splices) {
        if (splice.begin > copied) result.append(text_, copied, splice.begin - copied);
        result += splice.text;
        copied = std::max(copied, splice.end);
    }
    result.append(text_, copied);
    for (const auto& [table, pairs] : new_tables_) {
        result += fmt::format("{0}[{1}]{0}{2}", newline_, fmt::join(table, "."), pairs);
    }
    if (lacked_last_newline_ && result.ends_with(newline_)) result.resize(result.size() - newline_.size());
    return result;
}

std::vector<const TomlItem*> TomlText::items_under(const KeyPath& path) const {
    std::vector<const TomlItem*> items;
    if (!items_under_.contains(path)) return items;
    for (const size_t index : items_under_.at(path)) items.push_back(&items_[index]);
    return items;
}

void TomlText::insert(size_t at, std::string text, bool starts_table) {
    splices_.push_back({at, at, std::move(text), starts_table});
}

size_t TomlText::line_start(size_t at) const {
    const size_t before = at > 0 ? text_.rfind('\n', at - 1) : std::string::npos;
    return before != std::string::npos ? before + 1 : 0;
}

size_t TomlText::next_line(size_t at) const {
    return text_.find('\n', at) + 1;
}

size_t TomlText::past_comma(const TomlItem& element) const {
    const size_t next = past_blanks(text_, element.end);
    return text_[next] == ',' ? next + 1 : element.end;
}

/// Comment lines right below a table are its own, unless they lead into the next header.
size_t TomlText::past_own_comments(size_t at) const {
    size_t end = at;
    while (first_on_line_from(end) == '#') end = next_line(end);
    return first_on_line_from(end) == '\n' ? end : at;
}

/// A line feed if the rest of the line is blank.
char TomlText::first_on_line_from(size_t at) const {
    const size_t first = text_.find_first_not_of(" \t\r", at);
    return first < text_.size() ? text_[first] : '\n';
}

std::string TomlText::indent_at(size_t at) const {
    const size_t start = line_start(at);
    return text_.substr(start, text_.find_first_not_of(" \t", start) - start);
}

}  // namespace gnomon
