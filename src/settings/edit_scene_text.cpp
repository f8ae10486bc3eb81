#include <algorithm>

#include "core/find_file.h"
#include "core/format.h"
#include "core/text.h"
#include "settings/optional_keys.h"
#include "settings/scene_text.h"
#include "settings/settings_table.h"
#include "settings/shadow_layout.h"
#include "settings/toml_text.h"

namespace gnomon {
namespace {

using TablesByKind = std::map<std::string_view, std::vector<Table>>;

TablesByKind tables_by_kind(SceneDescription& description) {
    TablesByKind tables;
    for (Table& table : tables_of(description)) tables[table.kind].push_back(std::move(table));
    return tables;
}

template <typename Item>
bool has_same_keys(const Item& first, const Item& second) {
    bool same = true;
    for_each_optional_key(first, [&](std::string_view /*name*/, auto member) {
        same &= (first.*member).has_value() == (second.*member).has_value();
    });
    return same;
}

Setting required_key(PathKey& key) {
    return {"time", &key.time};
}

Setting required_key(Part& part) {
    return {"name", &part.name};
}

/// One round of edits to a scene file's text.
class SceneTextEditor {
public:
    SceneTextEditor(const std::string& text, const Path& file)
        : present_(read_scene_text(text, file)), toml_(text), folder_(absolute_path(file).parent_path()) {
        resolve_layout(present_.shadow);
    }

    /// A list without `origins` has the file's own elements, in their order.
    std::string edit(SceneDescription& wanted, const ElementOrigins& origins) {
        SceneDescription defaults = description_with_every_table();
        TablesByKind present = tables_by_kind(present_);
        TablesByKind goals = tables_by_kind(wanted);
        for (const Table& blank : tables_of(defaults)) {
            const std::vector<Table>& before = present[blank.kind];
            const std::vector<Table>& after = goals[blank.kind];
            if (origins.contains(blank.kind)) {
                edit_list(before, after, origins.at(blank.kind), blank);
            } else {
                for (size_t index = 0; index < after.size(); ++index) edit_table(before.at(index), after[index]);
            }
        }
        return toml_.edited();
    }

private:
    void edit_list(const std::vector<Table>& before, const std::vector<Table>& after,
                   const std::vector<std::optional<size_t>>& origins, const Table& blank) {
        const std::string list(blank.kind);
        std::vector<bool> is_kept(before.size());
        std::optional<size_t> last_kept;
        for (size_t index = 0; index < after.size(); ++index) {
            const std::optional<size_t> origin = origins.at(index);
            if (origin && origin > last_kept) {  // One that has moved up the list is written anew.
                edit_table(before.at(*origin), after[index]);
                is_kept[*origin] = true;
                last_kept = origin;
            } else {
                toml_.add_element(list, last_kept, pairs_of(after[index], blank));
            }
        }
        for (size_t index = 0; index < before.size(); ++index) {
            if (!is_kept[index]) toml_.remove_element(list, index);
        }
    }

    bool needs_writing(const Setting& before, const Setting& after) const {
        const bool is_newly_named = after.is_named != nullptr && *after.is_named && !*before.is_named;
        return is_newly_named || value_text(before, folder_) != value_text(after, folder_);
    }

    /// The keys of a new table that are not at their defaults.
    std::vector<std::string> pairs_of(const Table& table, const Table& blank) const {
        std::vector<std::string> pairs;
        for (size_t row = 0; row < table.settings.size(); ++row) {
            const Setting& setting = table.settings[row];
            if (needs_writing(blank.settings[row], setting))
                pairs.push_back(fmt::format("{} = {}", setting.key, value_text(setting, folder_)));
        }
        return pairs;
    }

    void edit_table(const Table& before, const Table& after) {
        KeyPath table{std::string(before.kind)};
        if (before.index) table.push_back(std::to_string(*before.index));
        for (size_t row = 0; row < after.settings.size(); ++row) {
            edit_setting(table, before.settings[row], after.settings[row]);
        }
    }

    /// Where it can, it changes only the numbers that differ, so that the comments and the layout around them stay.
    void edit_setting(const KeyPath& table, const Setting& before, const Setting& after) {
        if (!needs_writing(before, after)) return;
        const std::string key(after.key);
        const KeyPath path = child_path(table, key);
        const auto edit_field = [&]<typename Value>(const Value& old_value) {
            return edit_in_place(path, old_value, std::get<Value>(after.field));
        };
        if (!toml_.has(path) || !std::visit(edit_field, before.field))
            toml_.set(table, key, value_text(after, folder_));
    }

    // Each `edit_in_place` returns false if the value must be written whole.

    template <typename Value>
    static bool edit_in_place(const KeyPath& /*path*/, const Value& /*before*/, const Value& /*after*/) {
        return false;
    }

    template <glm::length_t Length, typename Number>
    bool edit_in_place(const KeyPath& path, glm::vec<Length, Number>* before, glm::vec<Length, Number>* after) {
        if (!toml_.has(child_path(path, "0"))) {  // One number stands for all.
            if (*after != glm::vec<Length, Number>(after->x)) return false;
            toml_.set({path.begin(), path.end() - 1}, path.back(), value_text({"", &after->x}));
            return true;
        }
        for (int axis = 0; axis < Length; ++axis) {
            const std::string index = std::to_string(axis);
            edit_setting(path, {index, &(*before)[axis]}, {index, &(*after)[axis]});
        }
        return true;
    }

    template <typename Item>
    bool edit_in_place(const KeyPath& path, std::vector<Item>* before, std::vector<Item>* after) {
        if (!std::ranges::equal(*before, *after, has_same_keys<Item>)) return false;
        for (size_t index = 0; index < after->size(); ++index) {
            const KeyPath table = child_path(path, std::to_string(index));
            Item& old_item = (*before)[index];
            Item& new_item = (*after)[index];
            edit_setting(table, required_key(old_item), required_key(new_item));
            for_each_optional_key(new_item, [&](std::string_view name, auto member) {
                auto& old_value = old_item.*member;
                auto& new_value = new_item.*member;
                if (old_value && new_value) edit_setting(table, {name, &*old_value}, {name, &*new_value});
            });
        }
        return true;
    }

    bool edit_in_place(const KeyPath& path, Parameters* before, Parameters* after) {
        for (const auto& [name, value] : *before) {
            if (!after->contains(name)) toml_.set(path, name, "\"auto\"");
        }
        for (auto& [name, value] : *after) {
            if (!before->contains(name) || before->at(name) != value) toml_.set(path, name, value_text({name, &value}));
        }
        return true;
    }

    SceneDescription present_;
    TomlText toml_;
    Path folder_;
};

}  // namespace

std::string edited_scene_text(const std::string& text, const Path& file, SceneDescription wanted,
                              const ElementOrigins& origins) {
    resolve_layout(wanted.shadow);
    const std::string_view body = text_of(text, to_utf8(file));
    const std::string first = SceneTextEditor(std::string(body), file).edit(wanted, origins);
    // Some keys change the defaults of others: a light's `type` does, and the keys of cascades do for `layout`.
    const std::string second = SceneTextEditor(first, file).edit(wanted, {});
    read_scene_text(second, file);                          // No text that fails to read may reach the disk.
    return std::string(text.data(), body.data()) + second;  // With its byte-order mark.
}

}  // namespace gnomon
