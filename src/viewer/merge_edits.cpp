#include "viewer/merge_edits.h"

#include <algorithm>

#include "core/error.h"
#include "settings/scene_file.h"
#include "settings/settings_table.h"

namespace gnomon::viewer {
namespace {

/// By its name and its file, since a list may have gained, lost or reordered elements.
bool is_same_element(const Table& a, const Table& b) {
    if (a.kind != b.kind || a.name != b.name) return false;
    return std::ranges::equal(a.settings, b.settings, [](const Setting& first, const Setting& second) {
        return first.key != "file" || value_text(first) == value_text(second);
    });
}

/// What has become of `before[place]`; null if it is gone.
const Table* successor(const std::vector<Table>& before, size_t place, const std::vector<Table>& after) {
    const Table& table = before[place];
    const auto is_alike = [&](const Table& other) { return is_same_element(table, other); };
    auto earlier_twins = std::ranges::count_if(std::span(before).first(place), is_alike);
    for (const Table& other : after) {
        if (is_alike(other) && earlier_twins-- == 0) return &other;
    }
    // Renamed, if a newcomer stands in its place.
    const auto heir = std::ranges::find_if(
        after, [&](const Table& other) { return other.kind == table.kind && other.index == table.index; });
    if (heir == after.end()) return nullptr;
    const bool is_new = std::ranges::none_of(before, [&](const Table& old) { return is_same_element(old, *heir); });
    return is_new ? &*heir : nullptr;
}

/// The assignments that carry our changes over to their tables.
std::vector<std::string> surviving_edits(const std::vector<Table>& base, const std::vector<Table>& ours,
                                         const std::vector<Table>& theirs) {
    std::vector<std::string> edits;
    for (size_t place = 0; place < base.size(); ++place) {
        const Table* edited = successor(base, place, ours);
        const Table* target = successor(base, place, theirs);
        if (edited == nullptr || target == nullptr) continue;
        const std::string prefix =
            target->index ? fmt::format("{}.{}", target->kind, *target->index) : std::string(target->kind);
        for (size_t row = 0; row < base[place].settings.size(); ++row) {
            const std::string was = value_text(base[place].settings[row]);
            const std::string wanted = value_text(edited->settings[row]);
            if (wanted == was || value_text(target->settings[row]) != was) continue;
            edits.push_back(fmt::format("{}.{}={}", prefix, edited->settings[row].key, wanted));
        }
    }
    return edits;
}

}  // namespace

SceneDescription merge_edits(SceneDescription base, SceneDescription ours, const SceneDescription& theirs) {
    SceneDescription merged = theirs;
    try {
        for (const std::string& edit : surviving_edits(tables_of(base), tables_of(ours), tables_of(merged))) {
            apply_override(merged, edit);
        }
        check_description(merged, "edits");
        return merged;
    } catch (const Error&) {
        return theirs;  // The two sets of changes do not fit together, and the file has the last word.
    }
}

}  // namespace gnomon::viewer
