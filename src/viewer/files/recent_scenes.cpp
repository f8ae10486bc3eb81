#include "viewer/files/recent_scenes.h"

#include <algorithm>
#include <fstream>

namespace gnomon::viewer {

std::vector<Path> recent_scenes(const Path& list) {
    std::vector<Path> scenes;
    std::ifstream file(list);
    std::error_code ignored;
    for (std::string line; std::getline(file, line);) {
        if (Path scene = path_from_utf8(line); std::filesystem::is_regular_file(scene, ignored)) {
            scenes.push_back(std::move(scene));
        }
    }
    return scenes;
}

void add_recent_scene(const Path& list, const Path& scene) {
    constexpr size_t max_entries = 10;  // Keeps the menu short.
    const Path latest = std::filesystem::absolute(scene).lexically_normal();
    std::vector<Path> others = recent_scenes(list);
    std::erase(others, latest);
    others.resize(std::min(others.size(), max_entries - 1));
    std::string text = to_utf8(latest) + '\n';
    for (const Path& other : others) text += to_utf8(other) + '\n';
    write_file(list, text);
}

}  // namespace gnomon::viewer
