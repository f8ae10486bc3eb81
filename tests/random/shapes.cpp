#include "shapes.h"

#include <array>
#include <functional>

namespace gnomon::test {
namespace {

using Surface = std::function<vec3(vec2)>;

/// A surface over the unit square, whose front is where u turns anticlockwise into v.
void add_grid(Shape& shape, ivec2 cells, const Surface& surface, const Surface& normal = {}) {
    const auto first = static_cast<int>(shape.positions.size());
    for (int y = 0; y <= cells.y; ++y) {
        for (int x = 0; x <= cells.x; ++x) {
            const vec2 uv = vec2(x, y) / vec2(cells);
            shape.positions.push_back(surface(uv));
            shape.uvs.push_back(uv);
            if (normal) shape.normals.push_back(glm::normalize(normal(uv)));
            if (x == cells.x || y == cells.y) continue;
            for (const int step : {0, 1, cells.x + 2, 0, cells.x + 2, cells.x + 1})
                shape.indices.push_back(first + y * (cells.x + 1) + x + step);
        }
    }
}

void add_quad(Shape& shape, vec3 corner, vec3 along, vec3 up, int cells = 1, const Surface& normal = {}) {
    add_grid(
        shape, ivec2(cells), [&](vec2 uv) { return corner + uv.x * along + uv.y * up; }, normal);
}

void add_box(Shape& shape, vec3 low, vec3 high, int cells = 1) {
    const mat3 edges(vec3(high.x - low.x, 0, 0), vec3(0, high.y - low.y, 0), vec3(0, 0, high.z - low.z));
    for (int axis = 0; axis < 3; ++axis) {
        add_quad(shape, low + edges[axis], edges[(axis + 1) % 3], edges[(axis + 2) % 3], cells);
        add_quad(shape, low, edges[(axis + 2) % 3], edges[(axis + 1) % 3], cells);
    }
}

vec3 round_y(float turns) {
    return {std::sin(2 * pi * glm::fract(turns)), 0, std::cos(2 * pi * glm::fract(turns))};
}

Shape make_box(Dice& dice) {
    Shape shape;
    const vec3 size = dice.within(vec3(0.2F), vec3(1, 2.5F, 1));
    add_box(shape, {-size.x, 0, -size.z}, size, dice.one_of({1, 1, 4, 9}));
    return shape;
}

Shape make_thin_wall(Dice& dice) {
    Shape shape;
    const float half = dice.scale(0.001F, 0.05F);
    add_box(shape, {-1.5F, 0, -half}, {1.5F, 2, half}, dice.one_of({1, 6}));
    return shape;
}

Shape make_sheet(Dice& dice) {
    Shape shape;
    const float wave = dice.one_of({0.0F, 0.15F});
    add_grid(shape, ivec2(dice.one_of({1, 3, 12})),
             [&](vec2 uv) { return vec3(2 * uv.x - 1, 2 * uv.y, wave * std::sin(9 * uv.x)); });
    return shape;
}

/// Flat, and nearly all border.
Shape make_star(Dice& dice) {
    Shape shape;
    const int points = 4 + dice.below(20);
    add_grid(shape, {2 * points, 1 + dice.below(3)}, [&](vec2 uv) {
        const vec3 out = round_y(uv.x) * (1 - uv.y) * (0.7F + 0.3F * std::cos(2 * pi * uv.x * points));
        return vec3(out.z, 1.1F + out.x, 0);
    });
    return shape;
}

void add_ball(Shape& shape, ivec2 cells, float share, bool is_smooth) {
    const auto outwards = [&](vec2 uv) {
        const float latitude = pi * (share * uv.y - 0.5F);
        return std::cos(latitude) * round_y(uv.x) + vec3(0, std::sin(latitude), 0);
    };
    add_grid(
        shape, cells, [&](vec2 uv) { return outwards(uv) + vec3(0, 1, 0); }, is_smooth ? outwards : Surface());
}

Shape make_ball(Dice& dice) {
    Shape shape;
    const int rings = dice.one_of({4, 7, 24});
    add_ball(shape, {2 * rings, rings}, 1, dice.chance(0.8F));
    return shape;
}

Shape make_open_bowl(Dice& dice) {
    Shape shape;
    const float share = dice.between(0.4F, 0.8F);
    add_ball(shape, {24, 10}, share, dice.chance(0.5F));
    return shape;
}

/// Three or more sheets that share an edge.
Shape make_fins(Dice& dice) {
    Shape shape;
    const int count = 3 + dice.below(4);
    for (int fin = 0; fin < count; ++fin) add_quad(shape, vec3(0), round_y(1.0F * fin / count), {0, 2, 0}, 5);
    return shape;
}

Shape make_wires(Dice& dice) {
    Shape shape;
    const float radius = dice.scale(0.002F, 0.04F);
    const int count = 2 + dice.below(30);
    for (int wire = 0; wire < count; ++wire) {
        const vec3 foot(2.0F * wire / count - 1, 0, 0);
        add_grid(shape, {4, 6}, [&](vec2 uv) { return foot + radius * round_y(uv.x) + vec3(0, 2 * uv.y, 0); });
    }
    return shape;
}

Shape make_slivers(Dice& dice) {
    Shape shape;
    const float width = dice.scale(1e-4F, 0.05F);
    for (int sliver = 0; sliver < 40; ++sliver) {
        const vec3 foot = dice.within({-1, 0, -1}, {1, 0, 1});
        const vec3 across = width * dice.direction(0, 0);
        add_quad(shape, foot, across, 2.0F * dice.direction(20, 90));
    }
    return shape;
}

Shape make_grass(Dice& dice) {
    Shape shape;
    for (int card = 0; card < 8; ++card) {
        const vec3 foot = dice.within({-1.5F, 0, -1.5F}, {1.5F, 0, 1.5F});
        const vec3 along = dice.direction(0, 0);
        add_quad(shape, foot, along, 0.8F * dice.direction(65, 90), 1, [](vec2) { return vec3(0, 1, 0); });
    }
    return shape;
}

/// Cards whose normals point away from the middle of the crown.
Shape make_crown(Dice& dice) {
    Shape shape;
    for (int card = 0; card < 14; ++card) {
        const vec3 corner = 1.1F * dice.direction(-40, 90);
        const vec3 along = 0.7F * dice.direction(-20, 20);
        const vec3 up = 0.7F * dice.direction(40, 90);
        add_quad(shape, corner + vec3(0, 1.2F, 0), along, up, 1,
                 [&](vec2 uv) { return corner + uv.x * along + uv.y * up; });
    }
    return shape;
}

Shape make_table(Dice& dice) {
    Shape shape;
    const float height = dice.between(0.3F, 2);
    add_box(shape, {-1, height, -1}, {1, height + dice.scale(0.005F, 0.1F), 1});
    for (const vec3 foot : {vec3(-1, 0, -1), vec3(-1, 0, 0.9F), vec3(0.9F, 0, -1), vec3(0.9F, 0, 0.9F)})
        add_box(shape, foot, foot + vec3(0.1F, height, 0.1F));
    return shape;
}

}  // namespace

std::span<const ShapeKind> shape_kinds() {
    static constexpr std::array<ShapeKind, 12> kinds{{{"box", make_box},
                                                      {"thin wall", make_thin_wall},
                                                      {"sheet", make_sheet},
                                                      {"star", make_star},
                                                      {"ball", make_ball},
                                                      {"open bowl", make_open_bowl},
                                                      {"fins", make_fins},
                                                      {"wires", make_wires},
                                                      {"slivers", make_slivers},
                                                      {"grass", make_grass},
                                                      {"crown", make_crown},
                                                      {"table", make_table}}};
    return kinds;
}

Shape make_ground(Dice& dice) {
    Shape shape;
    const float height = dice.one_of({0.0F, 0.0F, 0.0F, 0.25F});
    const auto position = [](vec2 uv) { return vec2(16 * uv.x - 8, 8 - 16 * uv.y); };
    add_grid(
        shape, ivec2(height > 0 ? 24 : dice.one_of({1, 10})),
        [&](vec2 uv) {
            const vec2 at = position(uv);
            return vec3(at.x, height * std::sin(at.x) * std::sin(at.y), at.y);
        },
        [&](vec2 uv) {
            const vec2 at = position(uv);
            return vec3(-height * std::cos(at.x) * std::sin(at.y), 1, -height * std::sin(at.x) * std::cos(at.y));
        });
    return shape;
}

Shape make_room(Dice& dice) {
    Shape shape;
    const float thickness = dice.one_of({0.0F, 0.0F, 0.02F, 0.2F});
    const auto add_wall = [&](vec3 low, vec3 high) {
        if (thickness > 0) return add_box(shape, low - thickness / 2, high + thickness / 2);
        const vec3 size = high - low;
        add_quad(shape, low, size.x > 0 ? vec3(size.x, 0, 0) : vec3(0, 0, size.z),
                 size.y > 0 ? vec3(0, size.y, 0) : vec3(0, 0, size.z));
    };
    constexpr float half = 3.5F, bottom = -0.3F, top = 3;
    add_wall({-half, top, -half}, {half, top, half});
    add_wall({-half, bottom, -half}, {-half, top, half});
    add_wall({half, bottom, -half}, {half, top, half});
    add_wall({-half, bottom, -half}, {half, top, -half});
    const float window = dice.one_of({0.0F, 0.6F, 2.0F});
    add_wall({-half, bottom, half}, {-window, top, half});
    add_wall({window, bottom, half}, {half, top, half});
    if (window > 0) add_wall({-window, bottom, half}, {window, 1, half});
    return shape;
}

void model_twice(Shape& shape, bool keeps_normals) {
    const Shape front = shape;
    shape.positions.insert(shape.positions.end(), front.positions.begin(), front.positions.end());
    shape.uvs.insert(shape.uvs.end(), front.uvs.begin(), front.uvs.end());
    for (const vec3& normal : front.normals) shape.normals.push_back(keeps_normals ? normal : -normal);
    for (auto index = front.indices.rbegin(); index != front.indices.rend(); ++index)
        shape.indices.push_back(*index + front.positions.size());
}

}  // namespace gnomon::test
