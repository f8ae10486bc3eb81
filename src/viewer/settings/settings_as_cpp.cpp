#include "viewer/settings/settings_as_cpp.h"

#include <array>

#include "core/error.h"
#include "render/shadows/cascades.h"
#include "settings/techniques.h"

namespace gnomon::viewer {

std::string settings_as_cpp(const SceneDescription& scene) {
    const bool is_msm = scene.shadow.technique == TechniqueRef("msm");
    // Another technique's biases would not suit this one.
    const shadows::Settings values = library_settings(is_msm ? scene.shadow : with_technique(scene.shadow, "msm"));
    std::string text;
    if (!is_msm) text += "// The library's technique is msm, so these are its own biases.\n";
    if (scene.shadow.uses_pages())
        text += "// To see the library's shadows in Gnomon, set shadow.layout to cascades.\n";
    if (scene.shadow.anisotropy > 1) text += "// The library has no anisotropic filtering.\n";
    text += "gnomon::shadows::Settings settings{\n";
    const auto add = [&text](const char* name, const auto& value) {
        text += fmt::format("    .{} = {},\n", name, value);
    };
    add("resolution", values.resolution);
    add("samples", values.samples);
    add("cascades", values.cascades);
    add("max_distance", values.max_distance);
    add("fade", values.fade);
    add("depth_bias", values.depth_bias);
    add("normal_bias", values.normal_bias);
    add("moment_bias", values.moment_bias);
    add("bleed", values.bleed);
    add("blur", values.blur);
    add("split", values.split);
    add("cascade_blend", values.cascade_blend);
    constexpr std::array modes{"distance", "overlay", "always", "baked_only", "off"};
    add("shadowmask_mode",
        std::string("gnomon::shadows::MaskMode::") + modes.at(static_cast<size_t>(scene.shadowmask.mode)));
    return text + "};\n";
}

}  // namespace gnomon::viewer
