#include "settings/conflicts.h"

#include "core/error.h"
#include "settings/reader.h"
#include "settings/scene_file.h"
#include "settings/techniques.h"

namespace gnomon {
namespace {

constexpr int64_t max_capture_side = 8192;  // Of a square capture; any shape may have as many pixels. 1 GB in floats.
constexpr double max_sun_degrees = 90;      // Its diameter. A wider source is a sky rather than a sun.

/// Empty if the technique allows the value.
std::string parameter_fault(const Technique& technique, const std::string& name, double value) {
    const Parameter* parameter = find_parameter(technique, name);
    if (parameter == nullptr) {
        std::vector<std::string_view> names;
        for (const Parameter& other : technique.parameters) names.emplace_back(other.name);
        if (names.empty()) return fmt::format("the technique {} has no parameters", technique.name);
        return fmt::format("the technique {} has no such parameter; it has {}", technique.name, fmt::join(names, ", "));
    }
    const bool is_allowed =
        value >= parameter->min && value <= parameter->max && (!parameter->is_integer || value == std::floor(value));
    if (is_allowed) return "";
    return fmt::format("must be a {}number from {} to {}, not {}", parameter->is_integer ? "whole " : "",
                       parameter->min, parameter->max, value);
}

}  // namespace

std::optional<Conflict> first_conflict(const SceneDescription& description) {
    for (size_t index = 0; index < description.models.size(); ++index) {
        const ModelPlacement& model = description.models[index];
        if (model.file.empty() && !model.ground) return Conflict{"model", index, "file", "every model needs one"};
        if (model.ground && !model.file.empty()) return Conflict{"model", index, "ground", "a ground has no file"};
    }
    for (size_t index = 0; index < description.lights.size(); ++index) {
        const Light& light = description.lights[index];
        if (light.type == LightType::directional && light.size > max_sun_degrees) {
            return Conflict{"light", index, "size",
                            fmt::format("a directional light spans at most {} degrees", max_sun_degrees)};
        }
    }
    for (size_t index = 0; index < description.cameras.size(); ++index) {
        const Camera& camera = description.cameras[index];
        if (camera.position == camera.target && camera.path.empty()) {
            return Conflict{"camera", index, "target", "must differ from the camera's position"};
        }
        if (camera.near_plane && camera.far_plane && *camera.far_plane <= *camera.near_plane) {
            return Conflict{"camera", index, "far", "must be more than near"};
        }
    }
    for (const auto& [name, value] : description.shadow.parameters) {
        const Technique& technique = *description.shadow.technique;
        const std::string fault = technique.problem.empty() ? parameter_fault(technique, name, value) : "";
        if (!fault.empty()) return Conflict{"shadow", {}, "parameters." + name, fault};
    }
    const ivec2 size = description.capture.size;
    if (int64_t{size.x} * size.y > max_capture_side * max_capture_side) {
        return Conflict{
            "capture",
            {},
            "size",
            fmt::format("{0}x{1} is more pixels than the limit, {2}x{2}", size.x, size.y, max_capture_side)};
    }
    return {};
}

std::string key_of(const Conflict& conflict) {
    return fmt::format("{}.{}", table_key({conflict.kind, conflict.index}), conflict.key);
}

void check_description(const SceneDescription& description, std::string_view source) {
    if (const std::string& problem = description.shadow.technique->problem; !problem.empty()) throw Error(problem);
    if (const auto conflict = first_conflict(description))
        fail("{}: {}: {}", source, key_of(*conflict), conflict->cause);
}

}  // namespace gnomon
