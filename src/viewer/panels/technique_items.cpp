#include "viewer/panels/technique_items.h"

#include "viewer/panels/widgets.h"
#include "viewer/settings/technique_list.h"
#include "viewer/settings/unused_keys.h"

namespace gnomon::viewer {

std::optional<TechniqueRef> technique_items(std::span<const TechniqueRef> offered, const std::string& shown) {
    std::optional<TechniqueRef> chosen;
    const auto items = [&](bool common) {
        for (const TechniqueRef& technique : offered) {
            if (common != (!technique->file.empty() || is_among(technique->name, {"msm", "msm-soft", "pcf", "vsm"})))
                continue;
            const std::string name = menu_name(*technique);
            ImGui::PushID(technique_key(*technique).c_str());  // Files in different folders may share a name.
            if (ImGui::Selectable(name.c_str(), name == shown)) chosen = technique;
            tooltip(technique->summary, to_utf8(technique->file));
            ImGui::PopID();
        }
    };
    items(true);
    if (ImGui::BeginMenu("more")) {
        items(false);
        ImGui::EndMenu();
    }
    return chosen;
}

}  // namespace gnomon::viewer
