// The kinds of mesh that real files hold. Each is about 2 m across, and stands on y = 0.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "dice.h"

namespace gnomon::test {

struct Shape {
    std::vector<vec3> positions;
    std::vector<vec3> normals;  // Empty: flat shaded.
    std::vector<vec2> uvs;
    std::vector<uint16_t> indices;
};

struct ShapeKind {
    std::string_view name;
    Shape (*make)(Dice&);
};

std::span<const ShapeKind> shape_kinds();

/// A floor, 16 m a side, flat or gently rolling.
Shape make_ground(Dice& dice);

/// Walls and a ceiling, 7 m a side and 3 m high. They are single planes or thin boxes, and may have a window.
Shape make_room(Dice& dice);

/// Adds a reversed copy of every triangle.
void model_twice(Shape& shape, bool keeps_normals);

}  // namespace gnomon::test
