#include "viewer/editing/part_edits.h"

#include <algorithm>

#include "scene/model/parts.h"
#include "scene/motion/animation.h"

namespace gnomon::viewer {

PartValues values_of_part(const Model& original, std::span<const Part> parts, const std::string& name) {
    for (const NodePrimitive& drawn : node_primitives(original)) {
        if (!is_named(original, drawn.node, *drawn.primitive, name)) continue;
        const Material& material = original.materials[drawn.primitive->mesh.material];
        const Part change = change_to(original, drawn.node, *drawn.primitive, parts);
        return {change.visible.value_or(true), change.cast_shadows.value_or(drawn.primitive->mesh.casts_shadows),
                change.color.value_or(material.base_color), change.roughness.value_or(material.roughness),
                change.metalness.value_or(material.metallic)};
    }
    return {};
}

void set_part_values(const Model& original, std::vector<Part>& parts, const std::string& name, const PartValues& before,
                     const PartValues& after) {
    if (before == after) return;
    Part entry{name};
    if (const auto found = std::ranges::find(parts, name, &Part::name); found != parts.end()) {
        entry = *found;
        parts.erase(found);
    }
    const PartValues without = values_of_part(original, parts, name);
    const auto set = [&](auto key, auto value) {
        if (after.*value == before.*value) return;
        entry.*key = after.*value;
        if (after.*value == without.*value) (entry.*key).reset();
    };
    set(&Part::visible, &PartValues::visible);
    set(&Part::cast_shadows, &PartValues::cast_shadows);
    set(&Part::color, &PartValues::color);
    set(&Part::roughness, &PartValues::roughness);
    set(&Part::metalness, &PartValues::metalness);
    if (entry != Part{name}) parts.push_back(std::move(entry));
}

}  // namespace gnomon::viewer
