#pragma once

#include "workflow/first_picture/shape.h"

namespace gnomon {

/// A setting that may suit a model, such as a turn for a bare one that was saved with another axis up.
struct Hint {
    std::string text;        // Such as "town.obj looks Z-up".
    std::string action;      // For a button. The viewer shows only the hints that have one.
    std::string assignment;  // The override that mends it, as KEY=VALUE.
};

/// About the first model, unless it has been turned or scaled already. `meshes` are the scene's, placed.
std::vector<Hint> hints_for(const Scene& scene, std::span<const Mesh* const> meshes, const ModelShape& shape);

}  // namespace gnomon
