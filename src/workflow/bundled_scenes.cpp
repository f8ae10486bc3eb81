#include "workflow/bundled_scenes.h"

#include <algorithm>
#include <array>

#include "core/system.h"
#include "workflow/open_scene.h"

namespace gnomon {

namespace fs = std::filesystem;

Path assets_folder() {
    const Path home = executable_folder();
    // The last is for the tests' executables, which lie one folder down in the build tree.
    const std::array candidates{home / GNOMON_INSTALLED_ASSETS, home / GNOMON_SOURCE_ASSETS,
                                home.parent_path() / GNOMON_SOURCE_ASSETS};
    std::error_code error;
    for (const Path& folder : candidates) {
        if (fs::exists(folder / "showcase.toml", error)) return folder.lexically_normal();
    }
    return candidates.front().lexically_normal();
}

Path default_scene() {
    return assets_folder() / "showcase.toml";
}

std::vector<Path> bundled_scenes() {
    std::vector<Path> scenes;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(assets_folder(), error)) {
        if (is_scene_file(entry.path())) scenes.push_back(entry.path());
    }
    const Path first = default_scene();
    std::ranges::sort(scenes, {}, [&](const Path& scene) { return std::pair(scene != first, scene); });
    return scenes;
}

std::optional<Path> bundled_scene_named(const Path& word) {
    if (word.empty() || word.has_extension() || word.has_parent_path()) return {};
    for (const Path& scene : bundled_scenes()) {
        if (scene.stem() == word) return scene;
    }
    return {};
}

}  // namespace gnomon
