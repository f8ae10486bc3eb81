#include <algorithm>

#include "core/find_file.h"
#include "core/format.h"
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

    /// The keys of a new table that are not at their defaults.
    std::vector<std::string> pairs_of(const Table& table, const Table& blank) const {
        std::vector<std::string> pairs;
        for (size_t row = 0; row < table.settings.size(); ++row) {
            const std::string value = value_text(table.settings[row], folder_);
            if (value == value_text(blank.settings[row], folder_)) continue;
            pairs.push_back(fmt::format("{} = {}", table.settings[row].key, value));
        }
        return pairs;
    }

    void edit_table(const Table& before, const Table& after) {
        KeyPath table{std::string(before.kind)};
        if (before.index) table.push_back(std::to_string(*before.index));
        for (size_t row = 0; row < after.settings.size(); ++row) {
            const Setting& setting = after.settings[row];
            const std::string value = value_text(setting, folder_);
            if (value == value_text(before.settings[row], folder_)) continue;
            if (!edit_parameters(table, before.settings[row], setting))
                toml_.set(table, std::string(setting.key), value);
        }
    }

    /// Sets a technique's parameters one by one, where that is enough. They may be a table with comments of its own.
    bool edit_parameters(KeyPath table, const Setting& before, const Setting& after) {
        if (!std::holds_alternative<Parameters*>(after.field)) return false;
        const Parameters& old_values = *std::get<Parameters*>(before.field);
        Parameters values = *std::get<Parameters*>(after.field);
        const auto stays = [&](const auto& entry) { return values.contains(entry.first); };
        if (old_values.empty() || !std::ranges::all_of(old_values, stays)) return false;
        table.emplace_back(after.key);
        for (auto& [name, value] : values) {
            if (!old_values.contains(name) || old_values.at(name) != value)
                toml_.set(table, name, value_text({name, &value}));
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
    const std::string first = SceneTextEditor(text, file).edit(wanted, origins);
    // Some keys change the defaults of others: a light's `type` does, and the keys of cascades do for `layout`.
    std::string second = SceneTextEditor(first, file).edit(wanted, {});
    read_scene_text(second, file);  // No text that fails to read may reach the disk.
    return second;
}

}  // namespace gnomon
