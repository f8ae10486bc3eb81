#include <algorithm>
#include <sstream>

#include "core/error.h"
#include "core/find_file.h"
#include "core/text.h"
#include "settings/byte_escapes.h"
#include "settings/conflicts.h"
#include "settings/parse_problem.h"
#include "settings/reader.h"
#include "settings/scene_file.h"
#include "settings/scene_text.h"
#include "settings/techniques.h"

namespace gnomon {
namespace {

/// The node whose line the message gives: the conflict's key, or its table if the file leaves the key out.
const toml::node& node_of(const Conflict& conflict, const toml::table& root) {
    const auto table = conflict.index ? root[conflict.kind][*conflict.index] : root[conflict.kind];
    const auto entry = table.at_path(conflict.key);
    return *(entry ? entry : table).node();
}

std::string line_of(const std::string& text, toml::source_index number) {
    std::istringstream lines(text);
    std::string line;
    while (number-- > 0) std::getline(lines, line);
    return line;
}

std::string text_of_scene_file(const Path& path) {
    std::error_code error;
    if (std::filesystem::file_size(path, error) > max_scene_file_bytes && !error) {
        fail("{}: a scene file may have at most {} MB", to_utf8(path), max_scene_file_bytes >> 20);
    }
    return read_text(path);
}

toml::table parse(const std::string& text, const Path& path) {
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& problem) {
        const toml::source_index line = problem.source().begin.line;
        const bool has_backslash = line_of(text, line).find('\\') != std::string::npos;
        fail("{}:{}: {}{}", to_utf8(path), line, without_line_ends(problem.description()),
             has_backslash ? fmt::format("; {}", backslash_advice) : "");
    }
}

/// The parameters were set for the file as it was then, so they are fitted to what it is now.
void check_technique_hash(ShadowSettings& shadow, const std::string& hash) {
    const Technique& technique = *shadow.technique;
    if (technique.file.empty() || !technique.problem.empty() || technique.hash == hash) return;
    shadow = with_technique(shadow, shadow.technique);
    shadow.technique_has_changed.is_set = true;
}

CaptureRecord read_capture_record(const toml::table& root, const TomlReader& reader, ivec2 picture_size) {
    CaptureRecord record;
    if (const toml::node* node = root.get("crop")) {
        const auto numbers = root["crop"];
        const PixelRect crop{{numbers[0].value_or(-1), numbers[1].value_or(-1)},
                             {numbers[2].value_or(-1), numbers[3].value_or(-1)}};
        if (numbers[4] || !crop.lies_in(picture_size))
            reader.refuse(*node, "crop", "must be [x, y, width, height], within capture.size");
        record.crop = crop;
    }
    if (const toml::node* node = root.get("baked_at")) {
        const double seconds = node->value_or(double{infinity});
        if (!(std::abs(seconds) <= Range{}.max)) reader.refuse(*node, "baked_at", "must be a time in seconds");
        record.baked_at = seconds;
    }
    return record;
}

SideFile read_side_text(const std::string& text, const Path& path) {
    SideFile file;
    const toml::table root = parse(text, path);
    TomlReader::Source source{to_utf8(path), true, absolute_path(path).parent_path()};
    const auto saved_in = root["saved_in"].value_exact<std::string>();
    if (saved_in) source.saved_in = path_from_utf8(unescape_stray_bytes(*saved_in));
    source.strays = &file.strays;
    const TomlReader reader(std::move(source));

    SceneDescription& description = file.description;
    // Check the format first, so that a newer file is refused for its format and not for its unknown keys.
    if (const toml::node* format = root.get("format")) reader.read_top_level(description, "format", *format);
    for (const auto& [key, node] : root) {
        const bool is_origin = node.is_string() && (key.str() == "saved_in" || key.str() == "technique_hash");
        const bool is_record = saved_in && (key.str() == "crop" || key.str() == "baked_at");
        if (!is_origin && !is_record) reader.read_top_level(description, key.str(), node);
    }
    if (const auto hash = root["technique_hash"].value_exact<std::string>())
        check_technique_hash(description.shadow, *hash);
    if (const auto conflict = first_conflict(description)) {
        reader.refuse(node_of(*conflict, root), key_of(*conflict), conflict->cause);
    }
    file.record = read_capture_record(root, reader, description.capture.size);
    return file;
}

}  // namespace

SideFile read_side_file(const Path& path) {
    return read_side_text(text_of_scene_file(path), path);
}

SceneDescription read_scene_text(const std::string& text, const Path& file) {
    return read_side_text(text, file).description;
}

bool is_side_file_text(const std::string& text) {
    try {
        return toml::parse(text).contains("saved_in");
    } catch (const toml::parse_error&) {
        return false;
    }
}

}  // namespace gnomon
