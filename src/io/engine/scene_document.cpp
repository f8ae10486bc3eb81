#include "io/engine/scene_document.h"

#include "core/format.h"
#include "scene/motion/motion.h"

namespace gnomon::engine {

int SceneDocument::add_root(const std::string& name, double period,
                            const std::function<Transform(double time)>& transform_at) {
    const int node = add("nodes", json_of(transform_at(0)));
    root["nodes"][node]["name"] = name;
    scene_roots.push_back(node);
    if (period <= 0) return node;

    std::vector<float> times;
    std::vector<vec3> translations;
    std::vector<vec4> rotations;
    for (const double time : loop_sample_times(period, most_key_steps)) {
        const Transform transform = transform_at(time);
        times.push_back(static_cast<float>(time));
        translations.emplace_back(transform.translation);
        rotations.emplace_back(xyzw(transform.rotation));
    }
    const int input = add_accessor(std::span<const float>(times), 1, true);
    Json animation{{"name", name + " motion"}};
    const auto add_channel = [&](const char* path, const float* values, int components) {
        const int output = add_accessor(std::span(values, components * times.size()), components);
        const size_t sampler = animation["samplers"].size();
        animation["samplers"].push_back({{"input", input}, {"output", output}});
        animation["channels"].push_back({{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
    };
    add_channel("translation", &translations[0].x, 3);
    add_channel("rotation", &rotations[0].x, 4);
    add("animations", std::move(animation));
    return node;
}

void SceneDocument::record_copy(std::string_view list, int original, int copy) {
    copies_.emplace(fmt::format("{}{}", list, original), fmt::format("{}{}", list, copy));
}

void SceneDocument::animate_copies() {
    for (int animation = 0; animation < count("animations"); ++animation) {
        Json& channels = root["animations"][animation]["channels"];
        for (Json channel : Json(channels)) {
            const std::string pointer(JsonValue{channel}["target"].extension(pointer_extension)["pointer"].text());
            const size_t rest = pointer.find('/', pointer.find_first_of("0123456789"));
            if (rest == std::string::npos) continue;
            for (auto [copy, end] = copies_.equal_range(pointer.substr(0, rest)); copy != end; ++copy) {
                channel["target"]["extensions"][pointer_extension]["pointer"] = copy->second + pointer.substr(rest);
                channels.push_back(channel);
            }
        }
    }
}

void shift_index(Json& owner, const char* key, int offset) {
    if (const int index = JsonValue(owner)[key].index(); index >= 0) owner[key] = int64_t{index} + offset;
}

void shift_indices(Json& owner, const char* key, int offset) {
    if (JsonValue(owner)[key].size() == 0) return;
    for (Json& index : owner[key]) index = int64_t{JsonValue(index).index()} + offset;
}

Json* find_extension(Json& owner, const char* extension) {
    return JsonValue(owner).extension(extension).exists() ? &owner["extensions"][extension] : nullptr;
}

}  // namespace gnomon::engine
