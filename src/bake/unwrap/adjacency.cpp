#include "bake/unwrap/adjacency.h"

#include <bit>
#include <numeric>

#include "core/parallel.h"
#include "trace/sampling.h"

namespace gnomon::bake {
namespace {

/// Welds vertices: gives each distinct position of a model one index. An open-addressing hash table.
class Welder {
public:
    explicit Welder(size_t most) : slots_(std::bit_ceil(2 * most + 1), -1) {}

    uint32_t number(const vec3& position, int model) {
        const uvec4 key(glm::floatBitsToUint(position + 0.0F), model);  // Adding zero turns -0 into 0.
        const size_t mask = slots_.size() - 1;
        size_t slot = mix_bits(key.x ^ mix_bits(key.y ^ mix_bits(key.z + key.w))) & mask;
        while (slots_[slot] >= 0 && keys_[slots_[slot]] != key) slot = (slot + 1) & mask;
        if (slots_[slot] < 0) {
            slots_[slot] = static_cast<int32_t>(keys_.size());
            keys_.push_back(key);
        }
        return slots_[slot];
    }

private:
    std::vector<int32_t> slots_;
    std::vector<uvec4> keys_;
};

/// The welded mesh, with the list of triangle corners at each vertex.
struct Topology {
    std::vector<uint32_t> vertices;      // The welded vertex of each corner, at 3 * triangle + 0, 1 or 2.
    std::vector<uint32_t> first_corner;  // Per vertex, into `corners`.
    std::vector<uint32_t> corners;

    std::span<const uint32_t> corners_at(uint32_t vertex) const {
        return {corners.data() + first_corner[vertex], corners.data() + first_corner[vertex + 1]};
    }
};

uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

Topology weld(const Geometry& geometry) {
    size_t positions = 0;
    for (size_t index = 0; index < geometry.mesh_count(); ++index) {
        positions += geometry.rays().mesh(index).positions.size();
    }
    Welder welder(positions);
    Topology topology;
    topology.vertices.reserve(3 * size_t{geometry.triangle_count()});
    for (size_t index = 0; index < geometry.mesh_count(); ++index) {
        const Mesh& mesh = geometry.rays().mesh(index);
        std::vector<uint32_t> numbers;
        numbers.reserve(mesh.positions.size());
        for (const vec3& position : mesh.positions) numbers.push_back(welder.number(position, mesh.model));
        for (const uvec3& triangle : mesh.triangles) {
            for (int corner = 0; corner < 3; ++corner) topology.vertices.push_back(numbers[triangle[corner]]);
        }
    }
    topology.first_corner.resize(positions + 1);
    for (const uint32_t vertex : topology.vertices) ++topology.first_corner[vertex];
    std::partial_sum(topology.first_corner.begin(), topology.first_corner.end(), topology.first_corner.begin());
    topology.corners.resize(topology.vertices.size());
    for (uint32_t corner = 0; corner < topology.vertices.size(); ++corner) {
        topology.corners[--topology.first_corner[topology.vertices[corner]]] = corner;
    }
    return topology;
}

/// Finds the half-edge opposite to the one that starts at `corner`. Returns its first corner, or -1.
int64_t opposite_edge(const Geometry& geometry, const Topology& topology, uint32_t corner) {
    constexpr size_t max_candidates = 256;  // Bounds the work on a heap of identical triangles.
    const uint32_t from = topology.vertices[corner];
    const uint32_t to = topology.vertices[next_corner(corner)];
    const bool search_from = topology.corners_at(from).size() < topology.corners_at(to).size();
    const std::span<const uint32_t> around = topology.corners_at(search_from ? from : to);
    int64_t best = -1;
    float best_agreement = 0;
    for (const uint32_t other : around.first(std::min(around.size(), max_candidates))) {
        const uint32_t start = search_from ? next_corner(next_corner(other)) : other;
        if (topology.vertices[start] != to || topology.vertices[next_corner(start)] != from) continue;
        const float agreement = glm::dot(geometry.normal(corner / 3), geometry.normal(start / 3));
        if (agreement > best_agreement) {
            best = start;
            best_agreement = agreement;
        }
    }
    return best;
}

bool normals_agree(const Geometry& geometry, uint32_t first_corner, uint32_t second_corner) {
    const auto normal = [&geometry](uint32_t corner) {
        const Mesh& mesh = geometry.mesh(corner / 3);
        return mesh.normals[mesh.triangles[geometry.index_in_mesh(corner / 3)][static_cast<int>(corner % 3)]];
    };
    return glm::dot(normal(first_corner), normal(second_corner)) > smooth_cosine;
}

}  // namespace

std::vector<std::array<Neighbour, 3>> find_neighbours(const Geometry& geometry) {
    const Topology topology = weld(geometry);
    std::vector<std::array<Neighbour, 3>> neighbours(geometry.triangle_count());
    parallel_for(topology.vertices.size(), [&](size_t corner) {
        const int64_t other = opposite_edge(geometry, topology, corner);
        if (other < 0) return;
        neighbours[corner / 3][corner % 3] = {
            static_cast<int32_t>(other / 3),
            normals_agree(geometry, corner, next_corner(other)) && normals_agree(geometry, next_corner(corner), other)};
    });
    return neighbours;
}

}  // namespace gnomon::bake
