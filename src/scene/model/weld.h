#pragma once

#include <algorithm>
#include <array>
#include <numeric>

#include "scene/model/model.h"

namespace gnomon {

/// The triangles over vertices that are one wherever their positions and their `attribute`s are equal.
template <typename Attribute>
std::vector<uvec3> welded_triangles(const Primitive& primitive, const std::vector<Attribute>& attribute) {
    const auto key = [&](uint32_t vertex) {
        const dvec3& position = primitive.positions[vertex];
        std::array<double, 3 + Attribute::length()> values{position.x, position.y, position.z};
        for (int i = 0; i < Attribute::length() && !attribute.empty(); ++i) values[3 + i] = attribute[vertex][i];
        return values;
    };
    std::vector<uint32_t> order(primitive.positions.size());
    std::iota(order.begin(), order.end(), 0U);
    std::erase_if(order, [&](uint32_t vertex) { return glm::any(glm::isnan(primitive.positions[vertex])); });
    std::ranges::sort(order, {}, key);
    std::vector<uint32_t> shared(primitive.positions.size());
    for (size_t i = 0; i < order.size(); ++i)
        shared[order[i]] = i > 0 && key(order[i]) == key(order[i - 1]) ? shared[order[i - 1]] : order[i];
    std::vector<uvec3> triangles;
    for (const uvec3& corners : primitive.mesh.triangles)
        triangles.emplace_back(shared[corners.x], shared[corners.y], shared[corners.z]);
    return triangles;
}

}  // namespace gnomon
