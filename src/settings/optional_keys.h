// The keys of the small tables inside a `path` or a `part`, each of which may be left out.
#pragma once

#include <string_view>

#include "settings/description.h"

namespace gnomon {

// Each calls `visit(key, member)`, in the order in which the keys are written.

/// A key of a path has the name of the setting that it animates.
template <typename Visit>
void for_each_optional_key(const PathKey& /*kind*/, const Visit& visit) {
    visit("position", &PathKey::position);
    visit("rotation", &PathKey::rotation);
    visit("direction", &PathKey::direction);
    visit("target", &PathKey::target);
    visit("up", &PathKey::up);
    visit("color", &PathKey::color);
    visit("intensity", &PathKey::intensity);
    visit("fov", &PathKey::fov);
}

template <typename Visit>
void for_each_optional_key(const Part& /*kind*/, const Visit& visit) {
    visit("visible", &Part::visible);
    visit("cast_shadows", &Part::cast_shadows);
    visit("color", &Part::color);
    visit("roughness", &Part::roughness);
    visit("metalness", &Part::metalness);
}

}  // namespace gnomon
