#pragma once

#include <set>

#include "scene/model/model_instance.h"

namespace gnomon {

/// What the instance draws as part of the sky dome, in the order of its nodes.
inline std::vector<NodePrimitive> sky_primitives(const ModelInstance& instance) {
    if (!instance.sky_dome) return {};
    std::set<std::pair<size_t, const Primitive*>> solid;
    for (const auto* list : {&instance.static_primitives, &instance.dynamic_primitives}) {
        for (const NodePrimitive& drawn : *list) solid.emplace(drawn.node, drawn.primitive);
    }
    std::vector<NodePrimitive> sky = node_primitives(*instance.model);
    std::erase_if(sky, [&](const NodePrimitive& drawn) { return solid.contains({drawn.node, drawn.primitive}); });
    return sky;
}

}  // namespace gnomon
