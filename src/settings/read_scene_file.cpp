#include "core/error.h"
#include "core/find_file.h"
#include "settings/reader.h"
#include "settings/scene_file.h"

namespace gnomon {
namespace {

constexpr std::uintmax_t max_file_bytes = 64 << 20;
constexpr int64_t max_capture_pixels = 8192 * 8192;

/// Keys of one table that do not fit together.
struct Conflict {
    std::string_view kind;
    std::optional<size_t> index;
    std::string_view key;
    std::string cause;
};

std::optional<Conflict> first_conflict(const SceneDescription& description) {
    for (size_t index = 0; index < description.models.size(); ++index) {
        const ModelPlacement& model = description.models[index];
        if (model.file.empty()) return Conflict{"model", index, "file", "every model needs one"};
    }
    for (size_t index = 0; index < description.lights.size(); ++index) {
        const Light& light = description.lights[index];
        if (light.type == LightType::directional && light.size > 90) {
            return Conflict{"light", index, "size", "a directional light spans at most 90 degrees"};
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
    if (int64_t{size.x} * size.y > max_capture_pixels) {
        return Conflict{
            "capture", {}, "size", fmt::format("{}x{} is more pixels than the limit, 8192x8192", size.x, size.y)};
    }
    return {};
}

std::string key_of(const Conflict& conflict) {
    return fmt::format("{}.{}", table_key({conflict.kind, conflict.index}), conflict.key);
}

/// The conflict's key, or its table where the key was left out.
const toml::node& node_of(const Conflict& conflict, const toml::table& root) {
    const auto table = conflict.index ? root[conflict.kind][*conflict.index] : root[conflict.kind];
    return *(table[conflict.key] ? table[conflict.key] : table).node();
}

toml::table parse(const Path& path) {
    std::error_code error;
    if (std::filesystem::file_size(path, error) > max_file_bytes && !error) {
        fail("{}: a scene file may have at most {} MB", to_utf8(path), max_file_bytes >> 20);
    }
    const std::string text = read_file(path);
    if (text.find('\0') != std::string::npos) fail("{}: not UTF-8 text, as TOML must be", to_utf8(path));
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& problem) {
        fail("{}:{}: {}", to_utf8(path), problem.source().begin.line, problem.description());
    }
}

}  // namespace

SceneDescription read_scene_file(const Path& path) {
    const toml::table root = parse(path);
    TomlReader::Source source{to_utf8(path), true, absolute_path(path).parent_path()};
    const auto saved_in = root["saved_in"].value_exact<std::string>();
    if (saved_in) source.saved_in = path_from_utf8(*saved_in);
    const TomlReader reader(std::move(source));

    SceneDescription description;
    // First, since a later format's keys would be unknown.
    if (const toml::node* format = root.get("format")) reader.read_top_level(description, "format", *format);
    for (const auto& [key, node] : root) {
        if (key.str() != "saved_in" || !saved_in) reader.read_top_level(description, key.str(), node);
    }
    if (const auto conflict = first_conflict(description)) {
        reader.refuse(node_of(*conflict, root), key_of(*conflict), conflict->cause);
    }
    return description;
}

void check_description(const SceneDescription& description, std::string_view source) {
    if (const auto conflict = first_conflict(description))
        fail("{}: {}: {}", source, key_of(*conflict), conflict->cause);
}

}  // namespace gnomon
