#include "viewer/editing/draft.h"

#include <unordered_map>

#include "settings/techniques.h"
#include "viewer/settings/copy_setting.h"

namespace gnomon::viewer {

ElementId new_element_id() {
    static ElementId last = no_element;  // Only the main thread edits.
    return ++last;
}

std::string UnusedNames::take(const std::string& wanted) {
    if (wanted.empty()) return wanted;  // Any number of models may have none.
    const std::string stem = wanted.substr(0, wanted.find_last_not_of("0123456789") + 1);
    int& number = last_numbers_.try_emplace(stem, 1).first->second;
    std::string name = wanted;
    while (!taken_.insert(name).second) name = stem + std::to_string(++number);
    return name;
}

ElementIds new_ids_for(const SceneDescription& description) {
    ElementIds ids;
    for_each_list([&](const auto& list) {
        (ids.*list.ids).resize((description.*list.elements).size());
        std::ranges::generate(ids.*list.ids, new_element_id);
    });
    return ids;
}

std::vector<std::optional<size_t>> indices_of(std::span<const ElementId> ids, std::span<const ElementId> among) {
    std::unordered_map<ElementId, std::optional<size_t>> places;
    for (size_t index = 0; index < among.size(); ++index) places[among[index]] = index;
    std::vector<std::optional<size_t>> indices;
    for (const ElementId id : ids) indices.push_back(places[id]);
    return indices;
}

SceneDescription with_view_state(SceneDescription description, const SceneDescription& present) {
    description.capture.time = present.capture.time;
    description.capture.view = present.capture.view;
    if (is_same_source(*description.shadow.technique, *present.shadow.technique))
        description.shadow = with_technique(description.shadow, present.shadow.technique);
    return description;
}

void copy_edits(std::span<const Setting> base, std::span<const Setting> edited, std::span<const Setting> target,
                OnConflict on_conflict) {
    // Choose all rows before copying any, and include those that nobody changed: setting a light's type changes its
    // other keys too.
    std::vector<size_t> rows;
    for (size_t row = 0; row < base.size(); ++row) {
        const bool overrules = on_conflict == OnConflict::take_edit && !has_same_value(edited[row], base[row]);
        if (overrules || has_same_value(target[row], base[row])) rows.push_back(row);
    }
    for (const size_t row : rows) {
        if (!has_same_value(target[row], edited[row])) copy_setting(edited[row], target[row]);
    }
}

SceneDescription with_table_edits(SceneDescription base, SceneDescription edited, SceneDescription target,
                                  OnConflict on_conflict) {
    const auto single_tables = [](SceneDescription& description) {
        for_each_list([&](const auto& list) { (description.*list.elements).clear(); });
        return tables_of(description);
    };
    const std::vector<Table> bases = single_tables(base);
    const std::vector<Table> edits = single_tables(edited);
    const std::vector<Table> targets = single_tables(target);
    for (size_t index = 0; index < bases.size(); ++index) {
        copy_edits(bases[index].settings, edits[index].settings, targets[index].settings, on_conflict);
    }
    return target;
}

}  // namespace gnomon::viewer
