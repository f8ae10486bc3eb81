#include "io/lightmaps/lamp_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.h"

namespace gnomon {
namespace {

using nlohmann::ordered_json;

constexpr int lamp_file_format = 1;
constexpr std::array<std::string_view, 3> light_type_names{"directional", "point", "spot"};

ordered_json entry_of(const Light& light) {
    return {{"name", light.name},
            {"type", light_type_names.at(static_cast<size_t>(light.type))},
            {"position", {light.position.x, light.position.y, light.position.z}},
            {"direction", {light.direction.x, light.direction.y, light.direction.z}},
            {"size", light.size},
            {"range", light.range},
            {"angle", light.angle}};
}

LampPlace place_in(const ordered_json& entry, const dvec3& origin, const Path& file) {
    if (entry.is_null()) return {};  // No light has this place, since its direction is zero.
    const auto vector = [&](const char* key) {
        const auto numbers = entry.at(key).get<std::array<double, 3>>();
        return dvec3(numbers[0], numbers[1], numbers[2]);
    };
    const auto type = std::ranges::find(light_type_names, entry.at("type").get<std::string>());
    if (type == light_type_names.end()) fail("{}: a lamp's type must be directional, point or spot", to_utf8(file));
    const LampPlace place = place_of({.type = static_cast<LightType>(type - light_type_names.begin()),
                                      .position = vector("position"),
                                      .direction = vector("direction"),
                                      .size = entry.at("size").get<double>(),
                                      .range = entry.at("range").get<double>(),
                                      .angle = entry.at("angle").get<double>()},
                                     origin);
    if (std::ranges::any_of(place, [](float number) { return std::isnan(number); }))
        fail("{}: a lamp's direction must not be zero", to_utf8(file));
    return place;
}

}  // namespace

std::string lamp_file_text(const BakedLighting& lighting, std::span<const Light> lights, const dvec3& origin) {
    std::vector<ordered_json> lamps(lighting.masked_lamps.size());
    const std::vector<int> ids = lamp_mask_ids(lighting, lights, origin);
    for (size_t index = 0; index < ids.size(); ++index) {
        if (ids[index] != no_mask) lamps[ids[index]] = entry_of(lights[index]);
    }
    const ordered_json document{{"format", lamp_file_format}, {"lamps", lamps}};
    return document.dump(2, ' ', false, ordered_json::error_handler_t::replace) + "\n";
}

std::vector<LampPlace> read_lamp_file(const Path& file, const dvec3& origin) {
    const ordered_json document = ordered_json::parse(read_file(file), nullptr, false);
    if (document.is_discarded()) fail("{}: not valid JSON; it may be cut short", to_utf8(file));
    try {
        if (const double format = document.at("format").get<double>(); format != lamp_file_format)
            fail("{}: has format {}, and this version reads format {}", to_utf8(file), format, lamp_file_format);
        std::vector<LampPlace> places;
        for (const ordered_json& entry : document.at("lamps")) places.push_back(place_in(entry, origin, file));
        return places;
    } catch (const ordered_json::exception&) {
        fail(
            "{}: not a list of lamps: it needs format, and lamps with type, position, direction, size, range and angle",
            to_utf8(file));
    }
}

}  // namespace gnomon
