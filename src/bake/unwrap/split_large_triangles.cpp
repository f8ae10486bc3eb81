#include "bake/unwrap/split_large_triangles.h"

#include <map>
#include <utility>

#include "bake/unwrap/add_vertex.h"
#include "bake/unwrap/own_uvs.h"

namespace gnomon::bake {
namespace {

class EdgeSplitter {
public:
    EdgeSplitter(const Mesh& whole, const EdgeTest& too_long) : mesh_(whole), too_long_(too_long) {
        mesh_.triangles.clear();
    }

    /// The longest of the edges that are too long, or -1.
    static int edge_to_split(const Mesh& mesh, const uvec3& triangle, const EdgeTest& too_long) {
        int chosen = -1;
        float longest = 0;
        for (int edge = 0; edge < 3; ++edge) {
            const vec3& from = mesh.positions[triangle[edge]];
            const vec3& to = mesh.positions[triangle[(edge + 1) % 3]];
            const vec3 middle = 0.5F * (from + to);
            const float length = glm::distance(from, to);
            if (length > longest && middle != from && middle != to && too_long(middle, length)) {
                chosen = edge;
                longest = length;
            }
        }
        return chosen;
    }

    /// Adds the triangle's pieces and returns their number. Stops early once that exceeds `limit`.
    size_t add(const uvec3& whole, size_t limit) {
        size_t pieces = 0;
        std::vector<uvec3> pending{whole};
        while (!pending.empty() && pieces + pending.size() <= limit) {
            const uvec3 triangle = pending.back();
            pending.pop_back();
            const int edge = edge_to_split(mesh_, triangle, too_long_);
            if (edge < 0) {
                mesh_.triangles.push_back(triangle);
                ++pieces;
                continue;
            }
            const uvec3 turned(triangle[edge], triangle[(edge + 1) % 3], triangle[(edge + 2) % 3]);
            const uint32_t middle = middle_vertex(turned.x, turned.y);
            pending.emplace_back(turned.x, middle, turned.z);
            pending.emplace_back(middle, turned.y, turned.z);
        }
        return pieces + pending.size();
    }

    std::shared_ptr<const Mesh> finish() { return std::make_shared<const Mesh>(std::move(mesh_)); }

private:
    uint32_t middle_vertex(uint32_t from, uint32_t to) {
        const auto [entry, is_new] = middles_.try_emplace(std::minmax(from, to), mesh_.positions.size());
        if (is_new) add_vertex(mesh_, {from, to, to}, 0.5F * (mesh_.positions[from] + mesh_.positions[to]), {0.5F, 0});
        return entry->second;
    }

    Mesh mesh_;
    const EdgeTest& too_long_;
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> middles_;
};

}  // namespace

void inherit_charts(const ChartedGeometry& whole, const std::vector<uint32_t>& first_piece, ChartedGeometry& cut) {
    for (size_t triangle = 0; triangle < whole.back_side.size(); ++triangle) {
        cut.back_side.resize(first_piece[triangle + 1], whole.back_side[triangle]);
    }
    cut.charts = whole.charts;
    for (Chart& chart : cut.charts) {
        for (const uint32_t triangle : std::exchange(chart.triangles, {})) {
            for (uint32_t piece = first_piece[triangle]; piece < first_piece[triangle + 1]; ++piece) {
                chart.triangles.push_back(piece);
            }
        }
    }
}

std::optional<ChartedGeometry> split_long_edges(const ChartedGeometry& whole, const EdgeTest& too_long,
                                                size_t max_added) {
    const Geometry& geometry = *whole.geometry;
    std::vector<std::shared_ptr<const Mesh>> meshes(geometry.mesh_count());
    std::vector<uint32_t> first_piece{0};
    first_piece.reserve(geometry.triangle_count() + 1);
    size_t added = 0;
    for (size_t index = 0; index < meshes.size(); ++index) {
        const Mesh& mesh = geometry.rays().mesh(index);
        const auto needs_split = [&](const uvec3& corners) {
            return EdgeSplitter::edge_to_split(mesh, corners, too_long) >= 0;
        };
        std::optional<EdgeSplitter> splitter;
        if (!uses_own_uvs(geometry.scene(), index) && std::ranges::any_of(mesh.triangles, needs_split))
            splitter.emplace(mesh, too_long);
        for (const uvec3& triangle : mesh.triangles) {
            const size_t pieces = splitter ? splitter->add(triangle, max_added - added + 1) : 1;
            added += pieces - 1;
            if (added > max_added) return std::nullopt;
            first_piece.push_back(first_piece.back() + pieces);
        }
        meshes[index] = splitter ? splitter->finish() : geometry.cut(index);
    }
    if (added == 0) return whole;
    ChartedGeometry cut{std::make_shared<const Geometry>(geometry, std::move(meshes))};
    inherit_charts(whole, first_piece, cut);
    return cut;
}

}  // namespace gnomon::bake
