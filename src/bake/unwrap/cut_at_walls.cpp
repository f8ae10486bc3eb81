#include "bake/unwrap/cut_at_walls.h"

#include <map>
#include <set>
#include <utility>

#include "bake/unwrap/own_uvs.h"
#include "bake/unwrap/raster.h"

namespace gnomon::bake {
namespace {

struct Border {
    dvec3 point;
    dvec3 normal;  // Points into the strip.

    double height(const vec3& position) const { return glm::dot(dvec3(position) - point, normal); }
};

/// The part of a chart that lies inside four borders.
struct WallStrip {
    std::array<Border, 4> borders;
    double tolerance;  // In metres. A vertex this close to a border lies on it.

    WallStrip(const ThinWall& wall, float density) {
        constexpr float width = 4;           // In texels, past the first inside: the gutters of both sides fit between.
        constexpr float overhang = 2;        // In texels. Reaches the corner at which the wall ends.
        constexpr double on_border = 0.005;  // In texels.
        borders = {Border{wall.point, wall.inwards},
                   Border{wall.point + wall.inwards * (wall.depth + width / density), -wall.inwards},
                   Border{wall.point + wall.along * (wall.start - overhang / density), wall.along},
                   Border{wall.point + wall.along * (wall.end + overhang / density), -wall.along}};
        tolerance = std::max<double>(on_border / density, ray_clearance(wall.point, wall.point, wall.point));
    }

    bool contains(const vec3& position) const {
        return std::ranges::all_of(borders, [&](const Border& border) { return border.height(position) > 0; });
    }
    bool may_overlap(const Corners& corners) const {
        return std::ranges::all_of(borders, [&](const Border& border) {
            return std::ranges::any_of(corners, [&](const vec3& corner) { return border.height(corner) > tolerance; });
        });
    }
};

/// A triangle of the geometry, or a part of one.
struct TrianglePiece {
    uint32_t whole;
    Corners corners;
    FlatTriangle barycentrics{vec2(0, 0), vec2(1, 0), vec2(0, 1)};  // Of its corners, in the whole triangle.
};

/// An edge by its ends alone, so that all triangles which share it find it, whatever their mesh.
using EdgeKey = std::array<float, 6>;

EdgeKey edge_key(const Corners& corners, int edge) {
    const vec3& a = corners[edge];
    const vec3& b = corners[(edge + 1) % 3];
    return std::min(EdgeKey{a.x, a.y, a.z, b.x, b.y, b.z}, EdgeKey{b.x, b.y, b.z, a.x, a.y, a.z});
}

class StripCutter {
public:
    explicit StripCutter(const Geometry& geometry) : geometry_(geometry) {
        for (uint32_t triangle = 0; triangle < geometry.triangle_count(); ++triangle)
            pieces_.push_back({triangle, geometry.corners(triangle)});
    }

    /// `triangles` are the chart's, sorted.
    void cut(const WallStrip& strip, std::span<const uint32_t> triangles) {
        const auto is_affected = [&](const TrianglePiece& piece) {
            return strip.may_overlap(piece.corners) && std::ranges::binary_search(triangles, piece.whole);
        };
        std::vector<size_t> nearby = pieces_around(is_affected);
        for (const Border& border : strip.borders) {
            std::set<EdgeKey> crossing;
            for (const size_t index : nearby) {
                if (!is_affected(pieces_[index])) continue;
                const Corners& corners = pieces_[index].corners;
                for (int edge = 0; edge < 3; ++edge) {
                    const double from = border.height(corners[edge]);
                    const double to = border.height(corners[(edge + 1) % 3]);
                    if (std::min(from, to) < -strip.tolerance && std::max(from, to) > strip.tolerance)
                        crossing.insert(edge_key(corners, edge));
                }
            }
            for (size_t next = 0; next < nearby.size(); ++next) {
                while (split(nearby[next], crossing, border)) nearby.push_back(pieces_.size() - 1);
            }
        }
    }

    /// In the order of their whole triangles.
    std::vector<TrianglePiece> finish() && {
        std::ranges::stable_sort(pieces_, {}, &TrianglePiece::whole);
        return std::move(pieces_);
    }

private:
    /// The pieces that may share an edge with an affected one.
    template <typename Test>
    std::vector<size_t> pieces_around(const Test& is_affected) const {
        Bounds bounds;
        for (const TrianglePiece& piece : pieces_) {
            if (!is_affected(piece)) continue;
            for (const vec3& corner : piece.corners) bounds.add(corner);
        }
        const auto is_within = [&](const vec3& corner) {
            return glm::all(glm::greaterThanEqual(corner, bounds.min)) &&
                   glm::all(glm::lessThanEqual(corner, bounds.max));
        };
        std::vector<size_t> found;
        for (size_t index = 0; index < pieces_.size(); ++index) {
            if (std::ranges::none_of(pieces_[index].corners, is_within)) continue;
            if (!uses_own_uvs(geometry_.scene(), geometry_.mesh_index(pieces_[index].whole))) found.push_back(index);
        }
        return found;
    }

    /// Splits the piece at the first of its edges that is listed, and appends one half. Returns whether there was one.
    bool split(size_t index, const std::set<EdgeKey>& edges, const Border& border) {
        for (int edge = 0; edge < 3; ++edge) {
            TrianglePiece piece = pieces_[index];
            const EdgeKey key = edge_key(piece.corners, edge);
            if (!edges.contains(key)) continue;
            // From the key, so that both of the edge's triangles get the very same point.
            const vec3 first(key[0], key[1], key[2]);
            const vec3 second(key[3], key[4], key[5]);
            const double share = border.height(first) / (border.height(first) - border.height(second));
            const vec3 point(glm::mix(dvec3(first), dvec3(second), share));
            if (point == first || point == second) continue;
            const int next = (edge + 1) % 3;
            const vec2 barycentric = glm::mix(piece.barycentrics[edge], piece.barycentrics[next],
                                              static_cast<float>(piece.corners[edge] == first ? share : 1 - share));
            pieces_[index].corners[next] = piece.corners[edge] = point;
            pieces_[index].barycentrics[next] = piece.barycentrics[edge] = barycentric;
            pieces_.push_back(piece);
            return true;
        }
        return false;
    }

    const Geometry& geometry_;
    std::vector<TrianglePiece> pieces_;
};

uint32_t add_vertex(Mesh& mesh, const uvec3& whole, const vec3& position, const vec2& barycentric) {
    const auto append = [&](auto& values) {
        if (!values.empty()) values.push_back(interpolate(values, whole, barycentric));
    };
    mesh.positions.push_back(position);
    append(mesh.normals);
    append(mesh.uvs);
    append(mesh.second_uvs);
    append(mesh.back_uvs);
    append(mesh.colors);
    vec3& normal = mesh.normals.back();
    normal = glm::dot(normal, normal) > 0 ? glm::normalize(normal) : mesh.normals[whole.x];
    return static_cast<uint32_t>(mesh.positions.size()) - 1;
}

std::shared_ptr<const Mesh> mesh_of_pieces(const Geometry& geometry, const Mesh& whole,
                                           std::span<const TrianglePiece> pieces) {
    Mesh mesh = whole;
    mesh.triangles.clear();
    for (const TrianglePiece& piece : pieces) {
        const uvec3 original = whole.triangles[geometry.index_in_mesh(piece.whole)];
        uvec3 triangle = original;
        for (int corner = 0; corner < 3; ++corner) {
            if (piece.corners[corner] == whole.positions[original[corner]]) continue;
            triangle[corner] = add_vertex(mesh, original, piece.corners[corner], piece.barycentrics[corner]);
        }
        mesh.triangles.push_back(triangle);
    }
    return std::make_shared<const Mesh>(std::move(mesh));
}

/// Splits a chart by which of the strips each triangle lies in. The first part takes the chart's place.
void regroup(ChartedGeometry& charted, size_t index, std::span<const WallStrip> strips) {
    std::map<std::vector<bool>, std::vector<uint32_t>> groups;
    for (const uint32_t triangle : std::exchange(charted.charts[index].triangles, {})) {
        const vec3 middle = centroid(charted.geometry->corners(triangle));
        std::vector<bool> inside(strips.size());
        for (size_t strip = 0; strip < strips.size(); ++strip) inside[strip] = strips[strip].contains(middle);
        groups[inside].push_back(triangle);
    }
    const Chart empty = charted.charts[index];
    for (auto& [inside, triangles] : groups) {
        Chart& part =
            charted.charts[index].triangles.empty() ? charted.charts[index] : charted.charts.emplace_back(empty);
        part.triangles = std::move(triangles);
    }
}

}  // namespace

ChartedGeometry separate_wall_strips(const std::shared_ptr<const Scene>& scene, const ChartedGeometry& whole,
                                     std::span<const ThinWall> walls, const ProgressScope& scope) {
    const Geometry& geometry = *whole.geometry;
    std::map<uint32_t, std::vector<WallStrip>> strips;  // By chart.
    for (const ThinWall& wall : walls) strips[wall.chart].emplace_back(wall, whole.charts[wall.chart].density);
    StripCutter cutter(geometry);
    for (const auto& [chart, own] : strips) {
        std::vector<uint32_t> triangles = whole.charts[chart].triangles;
        std::ranges::sort(triangles);
        for (const WallStrip& strip : own) {
            scope.progress.throw_if_cancelled();
            cutter.cut(strip, triangles);
        }
    }
    const std::vector<TrianglePiece> pieces = std::move(cutter).finish();

    std::vector<uint32_t> first_piece(geometry.triangle_count() + 1);
    for (uint32_t index = 0; index < pieces.size(); ++index) first_piece[pieces[index].whole + 1] = index + 1;
    std::vector<std::shared_ptr<const Mesh>> meshes(geometry.mesh_count());
    for (size_t index = 0; index < meshes.size(); ++index) {
        const Mesh& mesh = geometry.rays().mesh(index);
        const uint32_t first = first_piece[geometry.first_triangle(index)];
        const auto own = std::span(pieces).subspan(first, first_piece[geometry.first_triangle(index + 1)] - first);
        meshes[index] = own.size() == mesh.triangles.size() ? geometry.cut(index) : mesh_of_pieces(geometry, mesh, own);
    }
    ChartedGeometry cut{std::make_shared<const Geometry>(scene, std::move(meshes))};
    inherit_charts(whole, first_piece, cut);
    for (const auto& [chart, own] : strips) regroup(cut, chart, own);
    return cut;
}

}  // namespace gnomon::bake
