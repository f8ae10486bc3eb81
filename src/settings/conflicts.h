#pragma once

#include "settings/description.h"

namespace gnomon {

/// A value that is in range, but does not fit with the other values of its table.
struct Conflict {
    std::string_view kind;        // Of the table: "camera", "capture", ...
    std::optional<size_t> index;  // Set for an element of a list of tables.
    std::string key;              // It may go on with a dot and a name.
    std::string cause;
};

std::optional<Conflict> first_conflict(const SceneDescription& description);

/// In full, such as "camera.0.far".
std::string key_of(const Conflict& conflict);

}  // namespace gnomon
