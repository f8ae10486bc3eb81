#include "settings/conflicts.h"

#include "core/error.h"
#include "settings/reader.h"
#include "settings/scene_file.h"

namespace gnomon {
namespace {

constexpr int64_t max_capture_side = 8192;  // Of a square capture; any shape may have as many pixels. 1 GB in floats.
constexpr double max_sun_degrees = 90;      // Its diameter. A wider source is a sky rather than a sun.

}  // namespace

std::optional<Conflict> first_conflict(const SceneDescription& description) {
    for (size_t index = 0; index < description.models.size(); ++index) {
        const ModelPlacement& model = description.models[index];
        if (model.file.empty()) return Conflict{"model", index, "file", "every model needs one"};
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
    if (const auto conflict = first_conflict(description))
        fail("{}: {}: {}", source, key_of(*conflict), conflict->cause);
}

}  // namespace gnomon
