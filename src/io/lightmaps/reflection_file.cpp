#include "io/lightmaps/reflection_file.h"

#include <nlohmann/json.hpp>

#include "core/error.h"

namespace gnomon {
namespace {

constexpr int reflection_file_format = 1;

ProbeBox probe_in(const nlohmann::json& entry, const dvec3& origin, const Path& file) {
    const auto vector = [&](const char* key, const dvec3& from = dvec3(0)) {
        constexpr double farthest = 1e15;  // Keeps the floats finite.
        const auto numbers = entry.at(key).get<std::array<double, 3>>();
        return vec3(glm::clamp(dvec3(numbers[0], numbers[1], numbers[2]) - from, -farthest, farthest));
    };
    const auto turn = static_cast<float>(glm::radians(std::fmod(entry.at("rotation").get<double>(), 360)));
    ProbeBox probe{vector("position", origin), {std::cos(turn), -std::sin(turn)}, {vector("min"), vector("max")}};
    probe.headroom = std::clamp(entry.at("headroom").get<float>(), 0.0F, 1e15F);
    if (entry.contains("unseen_min")) probe.unseen = {vector("unseen_min", origin), vector("unseen_max", origin)};
    if (probe.margin() <= 0) fail("{}: a probe's max must be above its min", to_utf8(file));
    return probe;
}

}  // namespace

std::string reflection_file_text(std::span<const ProbeBox> places, const dvec3& origin) {
    const auto listed = [](const dvec3& vector) { return std::array{vector.x, vector.y, vector.z}; };
    nlohmann::ordered_json document{{"format", reflection_file_format}};
    for (const ProbeBox& probe : places) {
        nlohmann::ordered_json entry{
            {"position", listed(origin + dvec3(probe.position))},
            {"rotation", glm::degrees(std::atan2(-double{probe.across.y}, double{probe.across.x}))},
            {"min", listed(probe.box.min)},
            {"max", listed(probe.box.max)},
            {"headroom", probe.headroom}};
        if (!probe.unseen.empty()) {
            entry["unseen_min"] = listed(origin + dvec3(probe.unseen.min));
            entry["unseen_max"] = listed(origin + dvec3(probe.unseen.max));
        }
        document["probes"].push_back(std::move(entry));
    }
    return document.dump(1) + "\n";
}

std::vector<ProbeBox> read_reflection_file(const Path& file, const dvec3& origin) {
    std::vector<ProbeBox> places;
    try {
        const nlohmann::json document = nlohmann::json::parse(read_file(file));
        if (const double format = document.at("format").get<double>(); format != reflection_file_format)
            fail("{}: has format {}, and this version reads format {}", to_utf8(file), format, reflection_file_format);
        for (const nlohmann::json& entry : document.at("probes")) places.push_back(probe_in(entry, origin, file));
    } catch (const nlohmann::json::exception&) {
        fail("{}: not a list of reflection probes; it may be cut short", to_utf8(file));
    }
    if (places.size() > max_reflection_probes) fail("{}: has over {} probes", to_utf8(file), max_reflection_probes);
    return places;
}

}  // namespace gnomon
