#pragma once

#include <optional>
#include <span>

#include "settings/description.h"

namespace gnomon::viewer {

/// The items of an open drop-down list, with the one called `shown` marked. Returns the one that was clicked, if any.
std::optional<TechniqueRef> technique_items(std::span<const TechniqueRef> offered, const std::string& shown);

}  // namespace gnomon::viewer
