// A scene as it is being edited. Its models, lights and cameras are its *elements*. Each has an id, which outlasts
// changes to its name, its settings and its place in the list.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "settings/settings_table.h"

namespace gnomon::viewer {

using ElementId = size_t;
inline constexpr ElementId no_element = 0;

/// One that has never been given out.
ElementId new_element_id();

/// One for each element of a description, in the same order.
struct ElementIds {
    std::vector<ElementId> models, lights, cameras;
    bool operator==(const ElementIds&) const = default;
};

ElementIds new_ids_for(const SceneDescription& description);

/// Names one of the three lists, so that code can be written once for all of them.
template <typename Element>
struct List {
    std::string_view kind;
    std::vector<Element> SceneDescription::*elements;
    std::vector<ElementId> ElementIds::*ids;
};

inline constexpr List<ModelPlacement> model_list{"model", &SceneDescription::models, &ElementIds::models};
inline constexpr List<Light> light_list{"light", &SceneDescription::lights, &ElementIds::lights};
inline constexpr List<Camera> camera_list{"camera", &SceneDescription::cameras, &ElementIds::cameras};

template <typename Visit>
void for_each_list(const Visit& visit) {
    visit(model_list);
    visit(light_list);
    visit(camera_list);
}

inline std::optional<size_t> index_of(std::span<const ElementId> ids, ElementId id) {
    const auto found = std::ranges::find(ids, id);
    return found != ids.end() ? std::optional<size_t>(found - ids.begin()) : std::nullopt;
}

/// For each of `ids`, its index in `among`.
std::vector<std::optional<size_t>> indices_of(std::span<const ElementId> ids, std::span<const ElementId> among);

struct Draft {
    SceneDescription description;
    ElementIds ids;
};

/// `description`, but with what is no edit as `present` has it: the time, the view, and the version of a technique's
/// file. These are neither undone nor saved.
SceneDescription with_view_state(SceneDescription description, const SceneDescription& present);

/// Choosing `lightmap_uv` is an edit even if its value stays, though == does not see that.
inline bool is_same_element(const ModelPlacement& first, const ModelPlacement& second) {
    return first == second && first.names_lightmap_uv.is_set == second.names_lightmap_uv.is_set;
}

template <typename Element>
bool is_same_element(const Element& first, const Element& second) {
    return first == second;
}

inline bool has_same_edits(const SceneDescription& first, const SceneDescription& second) {
    return with_view_state(first, second) == second &&
           std::ranges::equal(first.models, second.models,
                              [](const auto& one, const auto& other) { return is_same_element(one, other); });
}

/// Gives out names that no element of a list has, nor any that was named before.
class UnusedNames {
public:
    template <typename Element>
    explicit UnusedNames(const std::vector<Element>& elements) {
        for (const Element& element : elements) taken_.insert(element.name);
    }

    /// `wanted`, or if that is taken, the same with the next free number at its end.
    std::string take(const std::string& wanted);

private:
    std::set<std::string> taken_;
    std::map<std::string, int> last_numbers_;  // By the name before the number.
};

/// What happens to a key that was edited, if the table that gets the edits has another value for it than `base` had.
enum class OnConflict { keep_target, take_edit };

/// Gives `target` the changes from `base` to `edited`, key by key. All three are tables of one kind.
void copy_edits(std::span<const Setting> base, std::span<const Setting> edited, std::span<const Setting> target,
                OnConflict on_conflict);

template <typename Element>
Element with_edits(Element base, Element edited, Element target, OnConflict on_conflict) {
    if (!is_same_element(edited, base))
        copy_edits(settings_of(base), settings_of(edited), settings_of(target), on_conflict);
    return target;
}

/// The same for all the tables that are no elements. The result's lists are empty.
SceneDescription with_table_edits(SceneDescription base, SceneDescription edited, SceneDescription target,
                                  OnConflict on_conflict);

}  // namespace gnomon::viewer
