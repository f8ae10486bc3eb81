// Ways to model a wall with one small gap. It lies in the plane y = 0, and the gap is about 1 wide, round the origin.
#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

#include "core/math.h"

namespace gnomon::test {

/// Convex polygons in x and z, which together make a piece.
struct WallPiece {
    std::vector<std::vector<dvec2>> polygons;
    double bottom = 0, top = 0;

    /// A sheet if it has no thickness. Polygons that share a side have no face there.
    std::string obj() const {
        std::string text;
        const auto add_face = [&](const std::vector<dvec3>& corners) {
            for (const dvec3& corner : corners) text += fmt::format("v {} {} {}\n", corner.x, corner.y, corner.z);
            text += "f";
            for (size_t i = corners.size(); i > 0; --i) text += fmt::format(" -{}", i);
            text += "\n";
        };
        std::map<std::array<double, 4>, int> sides;
        for (const std::vector<dvec2>& polygon : polygons) {
            std::vector<dvec3> lower, upper;
            for (size_t i = 0; i < polygon.size(); ++i) {
                const dvec2 from = polygon[i], to = polygon[(i + 1) % polygon.size()];
                lower.emplace_back(from.x, bottom, from.y);
                upper.emplace(upper.begin(), from.x, top, from.y);
                if (sides.erase({to.x, to.y, from.x, from.y}) == 0) ++sides[{from.x, from.y, to.x, to.y}];
            }
            add_face(upper);
            if (top > bottom) add_face(lower);
        }
        for (const auto& [side, count] : sides) {
            const auto [x0, z0, x1, z1] = side;
            if (top > bottom) add_face({{x0, bottom, z0}, {x0, top, z0}, {x1, top, z1}, {x1, bottom, z1}});
        }
        return text;
    }
};

inline std::vector<dvec2> wall_rectangle(double x0, double z0, double x1, double z1) {
    return {{x0, z0}, {x1, z0}, {x1, z1}, {x0, z1}};
}

inline dvec2 turned_by(const dvec2& point, double turns) {
    const double angle = 2 * std::numbers::pi * turns;
    return point.x * dvec2(std::cos(angle), std::sin(angle)) + point.y * dvec2(-std::sin(angle), std::cos(angle));
}

/// The wall reaches about `s` from the gap, and is `t` thick. The gap reaches `h` from its middle, and 0 closes it.
inline std::map<std::string, std::vector<WallPiece>> gap_layouts(double s, double t, double h = 0.5) {
    const auto slab = [&](double x0, double z0, double x1, double z1, double bottom = 0, double more = 0) {
        return WallPiece{{wall_rectangle(x0, z0, x1, z1)}, bottom - more, bottom + t + more};
    };
    const auto sides = [&](double half, double bottom = 0, double more = 0) {
        return std::vector{slab(-s, -s, -h, s), slab(h, -s, s, s), slab(-half, -s, half, -h, bottom, more),
                           slab(-half, h, half, s, bottom, more)};
    };
    std::map<std::string, std::vector<WallPiece>> layouts{
        {"two long, two short", sides(0.5)},
        {"overlapping", sides(s)},
        {"stacked", sides(s, t)},
        {"apart", sides(s, t + 0.5)},
        {"thick through thin", sides(s / 2, 0, 3)},
        {"pinwheel", {slab(-s, -s, h, -h), slab(h, -s, s, h), slab(-h, h, s, s), slab(-s, -h, -h, s)}},
        {"slit", {slab(-s, -s, -h / 2, s), slab(h / 2, -s, s, s), slab(-s, -s, s, -1.5, t), slab(-s, 1.5, s, s, t)}},
    };
    WallPiece notched{
        {wall_rectangle(-s, -s, -0.5, -h), wall_rectangle(-0.5, -s, 0.5, -h), wall_rectangle(0.5, -s, s, -h)}, 0, t};
    if (h > 0)
        notched.polygons.insert(notched.polygons.end(),
                                {wall_rectangle(-s, -h, -0.5, h), wall_rectangle(0.5, -h, s, h)});
    layouts["notch"] = {notched, slab(-s, h, s, s)};
    layouts["notch on a beam"] = {notched, slab(-s, h, s, s, 0, 3)};
    for (int third = 0; third < 3; ++third) {
        WallPiece piece = slab(-s, 0.7 * h, s, s);
        for (dvec2& corner : piece.polygons[0]) corner = turned_by(corner, third / 3.0);
        layouts["triangle"].push_back(piece);
    }
    constexpr int segments = 24;
    layouts["round"] = {{{}, 0, t}, {{}, 0, t}};
    for (int i = 0; i < segments; ++i) {
        const dvec2 from = turned_by({1, 0}, i / double{segments});
        const dvec2 to = turned_by({1, 0}, (i + 1) % segments / double{segments});
        std::vector<dvec2>& polygon = layouts["round"][2 * i / segments].polygons.emplace_back();
        polygon = {h * from, s * from, s * to};
        if (h > 0) polygon.push_back(h * to);
    }
    // Each side of this gap is five edges long, and ends in the middle of another edge.
    for (const double side : {-1.0, 1.0}) {
        for (const bool is_turned : {false, true}) {
            WallPiece& strips = layouts["finely divided"].emplace_back(WallPiece{{}, 0, t});
            const auto cut = [&](int i) { return std::abs(i) == 9 ? s * i / 9 : 0.2 * i; };
            for (int i = -9; i < 9; ++i) {
                const auto [low, high] = std::minmax({side * h, side * s});
                strips.polygons.push_back(is_turned ? wall_rectangle(low, cut(i), high, cut(i + 1))
                                                    : wall_rectangle(cut(i), low, cut(i + 1), high));
            }
        }
    }
    return layouts;
}

}  // namespace gnomon::test
