#pragma once

#include <string>

#include "support/folders.h"

namespace gnomon::test {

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
