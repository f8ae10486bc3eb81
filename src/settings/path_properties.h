#pragma once

#include <array>
#include <string_view>

#include "settings/description.h"

namespace gnomon {

/// A vector that a key of a `path` may hold. It has the name of the setting that it animates.
struct PathProperty {
    std::string_view name;
    std::optional<dvec3> PathKey::*member;
};

/// In the order in which they are written.
inline constexpr std::array path_properties{
    PathProperty{"position", &PathKey::position},
    PathProperty{"rotation", &PathKey::rotation},
    PathProperty{"direction", &PathKey::direction},
    PathProperty{"target", &PathKey::target},
    PathProperty{"up", &PathKey::up},
};

}  // namespace gnomon
