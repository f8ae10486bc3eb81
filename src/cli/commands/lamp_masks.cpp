#include "cli/commands/lamp_masks.h"

#include "bake/lamp_overflow.h"
#include "scene/baked/lamp_masks.h"

namespace gnomon {

void report_lamp_masks(const BakeInput& input, Json& json, std::string& text) {
    constexpr size_t lamps_shown = 8;
    const size_t lamps = input.settings.shadowmask ? masked_lamps(input.lights).size() : 0;
    const std::vector<LampOverflow> overflows = find_lamp_overflow(input);
    if (lamps > 0) text += fmt::format("lamp masks {}", lamps);
    if (!overflows.empty()) {
        text += fmt::format("; where more than {} overlap, {} fall back to their shadow maps:", lamp_channels,
                            overflows.size());
    }
    if (lamps > 0) text += "\n";

    Json fallbacks = Json::array();
    for (const LampOverflow& overflow : overflows) {
        const std::string& name = input.lights[overflow.light].name;
        const dvec3 low = input.scene->origin + dvec3(overflow.where.min);
        const dvec3 high = input.scene->origin + dvec3(overflow.where.max);
        fallbacks.push_back(
            {{"light", name}, {"share", 100 * overflow.share}, {"bounds", {json_of(low), json_of(high)}}});
        if (fallbacks.size() > lamps_shown) continue;
        const auto point = [](const dvec3& at) { return fmt::format("[{:.2f}, {:.2f}, {:.2f}]", at.x, at.y, at.z); };
        text += fmt::format("           {}: {:.1f}% of its light, from {} to {} m\n", name, 100 * overflow.share,
                            point(low), point(high));
    }
    if (overflows.size() > lamps_shown)
        text += fmt::format("           and {} more, which --json lists\n", overflows.size() - lamps_shown);
    json["lamp_masks"] = {{"lamps", lamps}, {"channels", lamp_channels}, {"fallbacks", fallbacks}};
}

}  // namespace gnomon
