#include "scene/geometry/pinholes.h"

#include <atomic>
#include <bit>
#include <deque>
#include <map>

#include "core/parallel.h"
#include "scene/geometry/box_maths.h"
#include "scene/geometry/gaps.h"
#include "scene/geometry/rims.h"
#include "scene/model/weld.h"
#include "scene/motion/dynamic_poses.h"

namespace gnomon {
namespace {

constexpr size_t most_pinholes = 1024;  // Each dark page is tested against all of them.

/// What all copies of a mesh share, in its local space.
struct CasterShape {
    std::vector<const MeshInstance*> copies;
    std::vector<Bounds> rims;
    SectionMesh surface;  // These two are empty unless a copy is opaque.
    std::vector<OutlineEdge> edges;
};

bool is_opaque_caster(const Scene& scene, const MeshInstance& instance) {
    const Material& material = scene.materials[instance.material];
    return !material.is_glass() && shadow_opacity(material).is_solid();
}

/// Of copies in one place, it keeps one.
void drop_repeats(std::vector<const MeshInstance*>& copies) {
    const auto key = [](const MeshInstance* copy) {
        return std::pair(std::bit_cast<std::array<double, 16>>(copy->pose.scene_from_mesh), copy->material);
    };
    std::ranges::sort(copies, {}, key);
    const auto is_same = [&](const MeshInstance* first, const MeshInstance* second) {
        return key(first) == key(second);
    };
    copies.erase(std::unique(copies.begin(), copies.end(), is_same), copies.end());
}

std::vector<CasterShape> caster_shapes(const Scene& scene) {
    std::vector<CasterShape> shapes(scene.meshes.size());
    for (const MeshInstance& instance : scene.static_instances) {
        if (!instance.casts_shadows) continue;
        if (instance.deforms) shapes.emplace_back();  // Each has a shape of its own.
        (instance.deforms ? shapes.back() : shapes[instance.mesh]).copies.push_back(&instance);
    }
    std::erase_if(shapes, [](const CasterShape& shape) { return shape.copies.empty(); });
    parallel_for(shapes.size(), [&](size_t index) {
        CasterShape& shape = shapes[index];
        drop_repeats(shape.copies);
        const MeshInstance& first = *shape.copies.front();
        const Primitive& primitive = *scene.meshes[first.mesh].primitive;
        std::vector<vec3> points =
            first.deforms ? posed_vertices(primitive, first.pose).positions : local_mesh(scene, first).positions;
        std::vector<uvec3> triangles = welded_triangles(primitive, std::vector<vec2>());
        shape.rims = small_rims(points, triangles);
        if (std::ranges::none_of(shape.copies, [&](const auto* copy) { return is_opaque_caster(scene, *copy); }))
            return;
        shape.edges = outline_edges(points, triangles);
        shape.surface = SectionMesh(std::move(points), std::move(triangles));
    });
    return shapes;
}

dmat4 scene_from_shape(const Scene& scene, const MeshInstance& copy) {
    return copy.deforms ? dmat4(1) : rigid_pose(scene.meshes[copy.mesh], copy.pose).scene_from_mesh;
}

/// Where solids are welded face to face, the corners have angle to spare, as those of a rim have.
bool is_filled(const Sections& sections, const Bounds& rim) {
    constexpr double middle_share = 0.01;
    const dvec2 reach(middle_share * rim.diagonal());
    const dmat3 axes(1);
    std::vector<SectionLine> lines;
    int64_t steps = 1000;
    for (int i = 0; i < 3 && lines.empty(); ++i)
        sections.cut({rim.centre(), axes[i], axes[(i + 1) % 3], -reach, reach}, lines, steps);
    return !lines.empty();
}

void add_rims(const Scene& scene, const Sections& sections, const CasterShape& shape, std::vector<Bounds>& holes) {
    const size_t count = shape.copies.size() * shape.rims.size();
    for (size_t index = 0; index < count; index += count / (4 * most_pinholes) + 1) {
        const dmat4 pose = scene_from_shape(scene, *shape.copies[index / shape.rims.size()]);
        const Bounds rim = transformed_bounds(shape.rims[index % shape.rims.size()], dmat3(pose), pose[3]);
        if (!is_filled(sections, rim)) holes.push_back(rim);
    }
}

std::vector<SectionPiece> opaque_pieces(const Scene& scene, std::span<const CasterShape> shapes) {
    std::vector<SectionPiece> pieces;
    for (const CasterShape& shape : shapes) {
        for (const MeshInstance* copy : shape.copies) {
            if (is_opaque_caster(scene, *copy))
                pieces.push_back({&shape.surface, scene_from_shape(scene, *copy), copy->bounds});
        }
    }
    return pieces;
}

/// Some edges of one piece.
struct EdgeBatch {
    size_t piece = 0;
    std::span<const OutlineEdge> edges;
    bool is_plain = false;  // Its mesh has few edges, as a brick has, so it may be no larger than a gap beside it.
};

/// Returns the steps that it took.
int64_t search_batches(const Sections& sections, std::span<const EdgeBatch> batches, double widest,
                       std::vector<Bounds>& gaps) {
    constexpr double spare_steps = 3e5;  // Shared out by length, since a long edge passes many triangles.
    constexpr double plain_share = 2, other_share = 1.0 / 8;
    const auto length_of = [&](const EdgeBatch& batch, const OutlineEdge& edge) {
        return glm::length(dmat3(sections.pieces()[batch.piece].scene_from_mesh) * dvec3(edge.to - edge.from));
    };
    double total_length = std::numeric_limits<double>::min();
    for (const EdgeBatch& batch : batches) {
        for (const OutlineEdge& edge : batch.edges) total_length += length_of(batch, edge);
    }
    std::vector<std::vector<Bounds>> found(batches.size());
    std::atomic<int64_t> steps = 0;
    parallel_for(batches.size(), [&](size_t index) {
        const EdgeBatch& batch = batches[index];
        for (const OutlineEdge& edge : batch.edges) {
            const GapLimits limits{widest, batch.is_plain ? plain_share : other_share,
                                   static_cast<int64_t>(spare_steps * (length_of(batch, edge) / total_length))};
            steps += add_gaps_beside(sections, sections.pieces()[batch.piece], edge, limits, found[index]);
        }
    });
    for (const std::vector<Bounds>& some : found) gaps.insert(gaps.end(), some.begin(), some.end());
    return steps;
}

/// The pieces take turns until the steps run out, so an ornament cannot use up a wall's share. The plain ones start,
/// and then the large ones.
std::vector<Bounds> gaps_among(const Sections& sections, std::span<const CasterShape> shapes, double widest) {
    constexpr size_t batch_size = 16, batches_at_once = 64, most_plain_edges = 64;
    constexpr int64_t steps_a_triangle = 4, steps_a_first_turn = 6000, most_for_first_turns = 60'000'000;
    int64_t budget = 3'000'000;
    std::map<const SectionMesh*, std::span<const OutlineEdge>> edges_of;
    for (const CasterShape& shape : shapes) {
        budget += steps_a_triangle * std::ssize(shape.surface.triangles);
        edges_of[&shape.surface] = shape.edges;
    }
    std::deque<EdgeBatch> waiting;
    for (const SectionPiece& piece : sections.pieces()) {
        const std::span<const OutlineEdge> edges = edges_of[piece.mesh];
        waiting.push_back({waiting.size(), edges, edges.size() <= most_plain_edges});
    }
    std::ranges::stable_sort(waiting, std::greater(), [&](const EdgeBatch& all) {
        return std::pair(all.is_plain, sections.pieces()[all.piece].bounds.diagonal());
    });
    const int64_t count = std::ssize(waiting);
    std::vector<Bounds> gaps;
    for (int64_t steps = 0, turns = 0;
         !waiting.empty() &&
         steps < budget + (turns < count ? std::min(steps_a_first_turn * count, most_for_first_turns) : 0);) {
        std::vector<EdgeBatch> batches;
        for (; !waiting.empty() && batches.size() < batches_at_once; waiting.pop_front(), ++turns) {
            const auto [piece, edges, is_plain] = waiting.front();
            batches.push_back({piece, edges.first(std::min(batch_size, edges.size())), is_plain});
            if (edges.size() > batch_size) waiting.push_back({piece, edges.subspan(batch_size), is_plain});
        }
        steps += search_batches(sections, batches, widest, gaps);
    }
    return gaps;
}

/// Without repeats. If there are too many, each neighbourhood gives one before any gives a second.
std::vector<Bounds> chosen_holes(std::span<const Bounds> holes) {
    constexpr int cell_octaves = 6;            // A neighbourhood is about a page wide, when its holes are a texel.
    constexpr uint32_t scatter = 0x9E3779B9U;  // Over 2^32, the golden ratio.
    std::map<std::array<float, 4>, uint32_t> counts;
    std::vector<std::array<uint32_t, 3>> order;
    for (uint32_t index = 0; index < holes.size(); ++index) {
        const float side = std::exp2(std::logb(holes[index].diagonal()) + cell_octaves);
        if (!std::isnormal(side)) continue;
        const vec3 cell = glm::floor(holes[index].centre() / side);
        order.push_back({counts[{side, cell.x, cell.y, cell.z}]++, index * scatter, index});
    }
    std::ranges::sort(order);
    std::vector<Bounds> chosen;
    for (size_t i = 0; i < order.size() && chosen.size() < most_pinholes; ++i) {
        const Bounds& hole = holes[order[i][2]];
        const auto is_same = [&, tolerance = hole.diagonal() / 3](const Bounds& other) {
            return glm::distance(hole.min, other.min) < tolerance && glm::distance(hole.max, other.max) < tolerance;
        };
        if (std::ranges::none_of(chosen, is_same)) chosen.push_back(hole);
    }
    return chosen;
}

}  // namespace

std::vector<Bounds> pinholes_of(const Scene& scene) {
    constexpr double widest_share = 1.0 / 24;  // Of the scene.
    const std::vector<CasterShape> shapes = caster_shapes(scene);
    const Sections sections(opaque_pieces(scene, shapes));
    std::vector<Bounds> holes = gaps_among(sections, shapes, widest_share * scene.bounds.diagonal());
    for (const CasterShape& shape : shapes) add_rims(scene, sections, shape, holes);
    return chosen_holes(holes);
}

}  // namespace gnomon
