#include "bake/unwrap/cut_at_walls.h"

#include <map>
#include <set>
#include <utility>

#include "bake/unwrap/add_vertex.h"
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
    bool is_short;

    WallStrip(const ThinWall& wall, float density) : is_short(wall.is_short) {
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

Bounds bounds_of_corners(const Corners& corners) {
    Bounds bounds;
    for (const vec3& corner : corners) bounds.add(corner);
    return bounds;
}

class StripCutter {
public:
    explicit StripCutter(const Geometry& geometry)
        : geometry_(geometry), blocks_((geometry.triangle_count() + block_size - 1) / block_size) {
        for (uint32_t triangle = 0; triangle < geometry.triangle_count(); ++triangle)
            blocks_[triangle / block_size].add(bounds_of_corners(geometry.corners(triangle)));
    }

    /// `triangles` are the chart's, sorted.
    void cut(const WallStrip& strip, std::span<const uint32_t> triangles) {
        const auto is_affected = [&](const TrianglePiece& piece) {
            return strip.may_overlap(piece.corners) && std::ranges::binary_search(triangles, piece.whole);
        };
        std::vector<size_t> nearby = pieces_touching(affected_bounds(strip, triangles));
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

    size_t piece_count(uint32_t triangle) const {
        const auto found = pieces_of_.find(triangle);
        return found == pieces_of_.end() ? 1 : found->second.size();
    }

    /// Of a range of triangles, in their order.
    std::vector<TrianglePiece> pieces(uint32_t first, uint32_t end) const {
        std::vector<TrianglePiece> listed;
        for (uint32_t triangle = first; triangle < end; ++triangle) {
            const auto found = pieces_of_.find(triangle);
            if (found == pieces_of_.end()) {
                listed.push_back({triangle, geometry_.corners(triangle)});
                continue;
            }
            for (const size_t index : found->second) listed.push_back(pieces_[index]);
        }
        return listed;
    }

private:
    static constexpr uint32_t block_size = 64;  // Consecutive triangles are mostly close together.

    /// Makes the whole triangle a piece, if it has none yet.
    const std::vector<size_t>& pieces_of(uint32_t triangle) {
        std::vector<size_t>& indices = pieces_of_[triangle];
        if (indices.empty()) {
            indices.push_back(pieces_.size());
            pieces_.push_back({triangle, geometry_.corners(triangle)});
        }
        return indices;
    }

    Bounds affected_bounds(const WallStrip& strip, std::span<const uint32_t> triangles) {
        Bounds bounds;
        for (const uint32_t triangle : triangles) {
            if (!strip.may_overlap(geometry_.corners(triangle))) continue;
            for (const size_t index : pieces_of(triangle)) {
                if (strip.may_overlap(pieces_[index].corners)) bounds.add(bounds_of_corners(pieces_[index].corners));
            }
        }
        return bounds;
    }

    /// The pieces with a corner in the bounds, which may share an edge with one that is cut.
    std::vector<size_t> pieces_touching(const Bounds& bounds) {
        const auto touches = [&](const Bounds& other) {
            return glm::all(glm::greaterThanEqual(other.max, bounds.min)) &&
                   glm::all(glm::lessThanEqual(other.min, bounds.max));
        };
        const auto is_within = [&](const vec3& corner) { return touches({corner, corner}); };
        std::vector<size_t> found;
        for (uint32_t block = 0; block < blocks_.size(); ++block) {
            if (!touches(blocks_[block])) continue;
            const uint32_t end = std::min((block + 1) * block_size, geometry_.triangle_count());
            for (uint32_t triangle = block * block_size; triangle < end; ++triangle) {
                if (!touches(bounds_of_corners(geometry_.corners(triangle))) ||
                    uses_own_uvs(geometry_.scene(), geometry_.mesh_index(triangle)))
                    continue;
                for (const size_t index : pieces_of(triangle)) {
                    if (std::ranges::any_of(pieces_[index].corners, is_within)) found.push_back(index);
                }
            }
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
            pieces_of_[piece.whole].push_back(pieces_.size());
            pieces_.push_back(piece);
            return true;
        }
        return false;
    }

    const Geometry& geometry_;
    std::vector<Bounds> blocks_;
    std::vector<TrianglePiece> pieces_;                  // Only of the triangles near a strip.
    std::map<uint32_t, std::vector<size_t>> pieces_of_;  // By whole triangle.
};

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
/// The short strips count as one. They overhang a curved wall, so only what lies indoors belongs to them.
void regroup(ChartedGeometry& charted, size_t index, std::span<const WallStrip> strips) {
    std::map<std::vector<bool>, std::vector<uint32_t>> groups;
    for (const uint32_t triangle : std::exchange(charted.charts[index].triangles, {})) {
        const vec3 middle = centroid(charted.geometry->corners(triangle));
        std::vector<bool> inside(strips.size() + 1);
        for (size_t strip = 0; strip < strips.size(); ++strip) {
            if (strips[strip].contains(middle)) inside[strips[strip].is_short ? strips.size() : strip] = true;
        }
        if (inside.back()) {
            const SurfacePoint point = charted.geometry->point(triangle, vec2(1.0F / 3), charted.charts[index].back);
            inside.back() = charted.geometry->open_share(point.position, point.face_normal) < outdoor_share;
        }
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

ChartedGeometry separate_wall_strips(const ChartedGeometry& whole, std::span<const ThinWall> walls,
                                     const ProgressScope& scope) {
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

    std::vector<uint32_t> first_piece(geometry.triangle_count() + 1);
    for (uint32_t triangle = 0; triangle < geometry.triangle_count(); ++triangle)
        first_piece[triangle + 1] = first_piece[triangle] + cutter.piece_count(triangle);
    std::vector<std::shared_ptr<const Mesh>> meshes(geometry.mesh_count());
    for (size_t index = 0; index < meshes.size(); ++index) {
        const uint32_t first = geometry.first_triangle(index);
        const uint32_t end = geometry.first_triangle(index + 1);
        meshes[index] = first_piece[end] - first_piece[first] == end - first
                            ? geometry.cut(index)
                            : mesh_of_pieces(geometry, geometry.rays().mesh(index), cutter.pieces(first, end));
    }
    ChartedGeometry cut{std::make_shared<const Geometry>(geometry, std::move(meshes))};
    inherit_charts(whole, first_piece, cut);
    for (const auto& [chart, own] : strips) regroup(cut, chart, own);
    return cut;
}

}  // namespace gnomon::bake
