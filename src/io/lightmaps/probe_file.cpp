#include "io/lightmaps/probe_file.h"

#include <nlohmann/json.hpp>

#include "core/error.h"

namespace gnomon {
namespace {

using nlohmann::json;

constexpr int probe_file_format = 1;
constexpr int max_probes_a_side = 256;   // Six faces are stacked along z in a 3D texture; OpenGL promises 2048.
constexpr double max_coordinate = 1e12;  // These two only keep sums of floats finite.
constexpr double max_light = 1e9;

/// Reads three numbers from `first` on, and fails unless each is within the range.
dvec3 triple(const json& numbers, size_t first, double least, double most, std::string_view where) {
    dvec3 value(numbers.at(first).get<double>(), numbers.at(first + 1).get<double>(),
                numbers.at(first + 2).get<double>());
    if (value != glm::clamp(value, least, most)) fail("{}: must be from {:g} to {:g}", where, least, most);
    return value;
}

ProbeGrid grid_of(const json& document, const dvec3& origin, const std::string& name) {
    if (const double format = document.at("format").get<double>(); format != probe_file_format) {
        fail("{}: has format {}, and this version reads format {}", name, format, probe_file_format);
    }
    ProbeGrid grid;
    grid.bounds.add(vec3(triple(document.at("min"), 0, -max_coordinate, max_coordinate, name + ": min") - origin));
    grid.bounds.add(vec3(triple(document.at("max"), 0, -max_coordinate, max_coordinate, name + ": max") - origin));
    grid.size = triple(document.at("size"), 0, 1, max_probes_a_side, name + ": size");
    const json& cubes = document.at("cubes");
    if (static_cast<int>(cubes.size()) != grid.size.x * grid.size.y * grid.size.z) {
        fail("{}: has {} cubes for a grid of {}x{}x{}", name, cubes.size(), grid.size.x, grid.size.y, grid.size.z);
    }
    const std::string where = name + ": cubes";
    for (const json& numbers : cubes) {
        AmbientCube& cube = grid.cubes.emplace_back();
        for (size_t face = 0; face < cube.size(); ++face) cube[face] = triple(numbers, 3 * face, 0, max_light, where);
    }
    for (const json& numbers : document.value("walls", json::array())) {
        ProbeWalls& walls = grid.walls.emplace_back();
        for (size_t first = 0; first < numbers.size() && first / 4 < walls.size(); first += 4) {
            constexpr double farthest = 16;  // Grid steps.
            walls[first / 4] = {triple(numbers, first, -1, 1, name + ": walls"),
                                std::clamp(numbers.at(first + 3).get<double>(), -farthest, farthest)};
        }
    }
    if (!grid.walls.empty() && grid.walls.size() != cubes.size())
        fail("{}: has walls for {} of its {} cubes", name, grid.walls.size(), cubes.size());
    return grid;
}

}  // namespace

std::string probe_file_text(const ProbeGrid& grid, const dvec3& origin) {
    const auto listed = [](const auto& vector) { return fmt::format("{}, {}, {}", vector.x, vector.y, vector.z); };
    std::vector<std::string> lines;
    for (const AmbientCube& cube : grid.cubes) {
        std::vector<std::string> faces;
        for (const vec3& face : cube) faces.push_back(listed(face));
        lines.push_back(fmt::format("[{}]", fmt::join(faces, ", ")));
    }
    std::vector<std::string> walls;
    for (const ProbeWalls& own : grid.walls) {
        std::vector<std::string> planes;
        for (const vec4& wall : own) {
            if (wall != vec4(0)) planes.push_back(fmt::format("{}, {}", listed(wall), wall.w));
        }
        walls.push_back(fmt::format("[{}]", fmt::join(planes, ", ")));
    }
    return fmt::format(
        "{{\"format\": {}, \"min\": [{}], \"max\": [{}], \"size\": [{}], \"cubes\": [\n{}\n], \"walls\": [\n{}\n]}}\n",
        probe_file_format, listed(origin + dvec3(grid.bounds.min)), listed(origin + dvec3(grid.bounds.max)),
        listed(grid.size), fmt::join(lines, ",\n"), fmt::join(walls, ",\n"));
}

ProbeGrid read_probe_file(const Path& file, const dvec3& origin) {
    const json document = json::parse(read_file(file), nullptr, false);
    if (document.is_discarded()) fail("{}: not valid JSON; it may be cut short", to_utf8(file));
    try {
        return grid_of(document, origin, to_utf8(file));
    } catch (const json::exception&) {
        fail("{}: not a probe file: it needs format, min, max, size, and cubes of 18 numbers", to_utf8(file));
    }
}

}  // namespace gnomon
