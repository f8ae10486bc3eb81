#include "viewer/merge_edits.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/error.h"
#include "settings/scene_file.h"
#include "viewer/copy_setting.h"

namespace gnomon::viewer {
namespace {

/// A table's kind, name and file. Its index would not do, since a list may gain, lose or reorder elements.
using TableIdentity = std::tuple<std::string_view, std::string, std::string>;

TableIdentity identity_of(const Table& table) {
    const auto file = std::ranges::find(table.settings, "file", &Setting::key);
    return {table.kind, table.name, file != table.settings.end() ? value_text(*file) : ""};
}

/// For each table of `before`, the same table in `after`, or null if it was removed. Tables that share an identity
/// are paired in order. A table with no partner counts as renamed if one with a new identity has its index.
std::vector<const Table*> match_tables(const std::vector<Table>& before, const std::vector<Table>& after) {
    std::map<TableIdentity, std::vector<const Table*>> by_identity;
    std::map<std::pair<std::string_view, std::optional<size_t>>, const Table*> by_index;
    for (const Table& table : after) {
        by_identity[identity_of(table)].push_back(&table);
        by_index[{table.kind, table.index}] = &table;
    }

    std::map<TableIdentity, size_t> occurrences;  // In `before`.
    std::vector<const Table*> matches;
    for (const Table& table : before) {
        const TableIdentity identity = identity_of(table);
        const std::vector<const Table*>& candidates = by_identity[identity];
        const size_t occurrence = occurrences[identity]++;
        matches.push_back(occurrence < candidates.size() ? candidates[occurrence] : nullptr);
    }
    for (size_t index = 0; index < before.size(); ++index) {
        if (matches[index] != nullptr) continue;
        const Table* renamed = by_index[{before[index].kind, before[index].index}];
        if (renamed != nullptr && !occurrences.contains(identity_of(*renamed))) matches[index] = renamed;
    }
    return matches;
}

void merge_table(const Table& base, const Table& ours, const Table& theirs) {
    // Compare all rows before copying any: setting a light's type changes its other keys too.
    std::vector<size_t> edited_rows;
    for (size_t row = 0; row < base.settings.size(); ++row) {
        const std::string original = value_text(base.settings[row]);
        if (value_text(ours.settings[row]) != original && value_text(theirs.settings[row]) == original) {
            edited_rows.push_back(row);
        }
    }
    for (const size_t row : edited_rows) copy_setting(ours.settings[row], theirs.settings[row]);
}

}  // namespace

SceneDescription merge_edits(SceneDescription base, SceneDescription ours, const SceneDescription& theirs) {
    SceneDescription merged = theirs;
    const std::vector<Table> base_tables = tables_of(base);
    const std::vector<Table> our_tables = tables_of(ours);
    const std::vector<Table> merged_tables = tables_of(merged);
    const std::vector<const Table*> sources = match_tables(base_tables, our_tables);
    const std::vector<const Table*> targets = match_tables(base_tables, merged_tables);
    for (size_t index = 0; index < base_tables.size(); ++index) {
        if (sources[index] == nullptr || targets[index] == nullptr) continue;
        merge_table(base_tables[index], *sources[index], *targets[index]);
    }
    try {
        check_description(merged, "edits");
        return merged;
    } catch (const Error&) {
        return theirs;  // The two sets of changes are invalid together, so the file wins.
    }
}

}  // namespace gnomon::viewer
