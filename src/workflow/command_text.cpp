#include "workflow/command_text.h"

#include <algorithm>

#include "core/find_file.h"
#include "scene/light/resolve_lights.h"
#include "settings/scene_file.h"
#include "settings/shadow_layout.h"

namespace gnomon {
namespace {

std::string shell_word(std::string_view text) {
    const auto is_plain = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
               std::string_view("_-+=./,:").find(letter) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
    return word + "'";
}

}  // namespace

std::string render_command_text(const OpenScene& opened, const SceneDescription& edited, const Camera& camera,
                                const Path& scene, std::string_view output) {
    // The camera takes the place of its namesake, or of the first, so that only what differs is listed.
    SceneDescription wanted = edited;
    auto place = std::ranges::find(wanted.cameras, camera.name, &Camera::name);
    if (place == wanted.cameras.end()) place = wanted.cameras.begin();
    const std::string name = place->name;
    *place = camera;
    place->name = name;

    std::vector<std::string> overrides = opened.overrides;
    std::ranges::copy(overrides_between(opened.description, wanted), std::back_inserter(overrides));
    if (wanted.models != opened.description.models || wanted.capture.size != opened.description.capture.size) {
        // On opening, lights, cameras and defaults follow from these. In the viewer they have stayed as they were.
        const SceneDescription reopened = unresolved(open_scene(opened.file, overrides).description);
        std::ranges::copy(overrides_between(reopened, wanted), std::back_inserter(overrides));
    }
    const auto chooses_cascades = [](std::string_view assignment) {
        constexpr std::string_view table = "shadow.";
        return assignment.starts_with(table) &&
               is_cascade_key(assignment.substr(table.size(), assignment.find('=') - table.size()));
    };
    if (wanted.shadow.uses_pages() && std::ranges::any_of(overrides, chooses_cascades))
        overrides.emplace_back("shadow.layout=pages");
    std::string text = "gnomon render " + shell_word(to_utf8(scene.empty() ? absolute_path(opened.file) : scene));
    if (place != wanted.cameras.begin()) text += " --camera " + shell_word(name);
    for (const std::string& assignment : overrides) text += " --set " + shell_word(assignment);
    return output.empty() ? text : text + " -o " + shell_word(output);
}

std::string command_text(std::span<const std::string> arguments) {
    std::string text = "gnomon";
    for (const std::string& argument : arguments) text.append(" ").append(shell_word(argument));
    return text;
}

}  // namespace gnomon
