#pragma once

#include <string>

#include "core/format.h"
#include "core/math.h"
#include "support/folders.h"

namespace gnomon::test {

/// A closed box, with its origin in the middle of its floor.
inline std::string box_obj(dvec3 size) {
    std::string text;
    for (int corner = 0; corner < 8; ++corner) {
        const dvec3 point = size * dvec3((corner & 1) - 0.5, (corner >> 1) & 1, (corner >> 2) - 0.5);
        text += fmt::format("v {} {} {}\n", point.x, point.y, point.z);
    }
    return text + "f 1 2 6 5\nf 3 7 8 4\nf 1 3 4 2\nf 5 6 8 7\nf 1 5 7 3\nf 2 4 8 6\n";
}

/// A floor, and a slab 2 m above it whose shadow lies in the middle of the main camera's picture. The file ends
/// in [shadow], so `more` may start with keys of that table.
inline Path write_small_scene(const TempFolder& folder, const std::string& more = "") {
    folder.write("yard.obj",
                 "v -6 0 -6\nv -6 0 6\nv 6 0 6\nv 6 0 -6\nf 1 2 3 4\n"
                 "v -3 2 -1\nv -3 2 1\nv -1 2 1\nv -1 2 -1\nf 5 6 7 8\n");
    return folder.write("yard.toml", R"(format = 1
[[model]]
file = "yard.obj"
[[light]]
name = "sun"
direction = [1, -1, 0]
[[camera]]
name = "main"
position = [0, 6, 6]
target = [0, 0, 0]
[[camera]]
name = "side"
position = [7, 3, 1]
target = [0, 0, 0]
[bake]
texels_per_metre = 3
samples = 4
[capture]
size = [160, 120]
[shadow]
max_distance = 30
)" + more);
}

}  // namespace gnomon::test
