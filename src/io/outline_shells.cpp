#include "io/outline_shells.h"

#include <algorithm>
#include <set>

#include "core/disjoint_sets.h"
#include "scene/model/weld.h"
#include "scene/motion/animation.h"
#include "trace/ray_scene.h"
#include "trace/sampling.h"
#include "trace/surface_point.h"

namespace gnomon {
namespace {

/// Only a mesh whose backs are culled can be an outline. OBJ cannot ask for that, so a black one may be one too.
bool may_be_outline(const Material& material) {
    constexpr float black = 0.05F;
    const bool is_black = luminance(material.base_color) < black && !material.base_color_texture.image;
    return !material.is_blended() && (!material.double_sided || is_black);
}

double area_of(const Primitive& primitive, const uvec3& corners) {
    const std::vector<dvec3>& p = primitive.positions;
    return glm::length(glm::cross(p[corners.y] - p[corners.x], p[corners.z] - p[corners.x])) / 2;
}

/// Per triangle: how far inside it the model may lie, if its connected part is a shell, or else 0. That is the part's
/// volume over its area: less than the height of a hall, and more than the gap round a plate, a rod or a ball.
std::vector<double> widest_gaps(const Primitive& primitive) {
    const std::vector<uvec3> triangles = welded_triangles(primitive, std::vector<vec2>());
    DisjointSets sets(primitive.positions.size());
    for (const uvec3& corners : triangles) {
        sets.join(corners.y, corners.x);
        sets.join(corners.z, corners.x);
    }
    struct Part {
        dvec3 moment{0};
        double area = 0;
        double volume = 0;
        Bounds bounds;
    };
    const std::vector<dvec3>& p = primitive.positions;
    std::vector<Part> parts(p.size());
    for (const uvec3& corners : triangles) {
        Part& part = parts[sets.find(corners.x)];
        part.area += area_of(primitive, corners);
        part.moment += area_of(primitive, corners) * (p[corners.x] + p[corners.y] + p[corners.z]) / 3.0;
    }
    for (const uvec3& corners : triangles) {
        Part& part = parts[sets.find(corners.x)];
        const dvec3 centre = part.moment / std::max(part.area, 1e-300);
        const dmat3 offsets(p[corners.x] - centre, p[corners.y] - centre, p[corners.z] - centre);
        part.volume += glm::determinant(offsets) / 6;
        for (int corner = 0; corner < 3; ++corner) part.bounds.add(vec3(offsets[corner]));
    }
    constexpr double widest_share = 0.05;  // Of the part's size.
    constexpr double flat_share = 1e-5;    // With less, the volume is rounding.
    std::vector<double> gaps;
    for (const uvec3& corners : triangles) {
        const Part& part = parts[sets.find(corners.x)];
        const double gap = part.area > 0 ? -part.volume / part.area : 0;
        const double size = part.bounds.diagonal();
        gaps.push_back(gap > flat_share * size ? std::min(gap, widest_share * size) : 0);
    }
    return gaps;
}

struct ShellProbe {
    uint32_t triangle;
    double gap;
};

/// Triangles that are spread evenly by area. Empty unless most of them belong to parts that are inside out.
std::vector<ShellProbe> probes_of(const Primitive& primitive) {
    constexpr size_t count = 128;
    const std::vector<uvec3>& triangles = primitive.mesh.triangles;
    const std::vector<double> gaps = widest_gaps(primitive);
    double total = 0, passed = 0;
    for (const uvec3& corners : triangles) total += area_of(primitive, corners);
    std::vector<ShellProbe> probes;
    for (uint32_t triangle = 0; triangle < triangles.size(); ++triangle) {
        passed += area_of(primitive, triangles[triangle]);
        while ((static_cast<double>(probes.size()) + 0.5) * total < passed * count)
            probes.push_back({triangle, gaps[triangle]});
    }
    if (2 * std::ranges::count(probes, 0.0, &ShellProbe::gap) > std::ssize(probes)) probes.clear();
    return probes;
}

/// Whether most probes face the outside of another mesh across a narrow gap. Where the model's parts run into each
/// other, a probe starts inside one, and has no vote.
bool clings(const RayScene& rays, int own, double scale, std::span<const ShellProbe> probes) {
    int facing = 0, votes = 0;
    for (uint32_t index = 0; index < probes.size(); ++index) {
        vec2 barycentric = r2_point(index, 0);
        if (barycentric.x + barycentric.y > 1) barycentric = 1.0F - barycentric;
        const SurfacePoint point = surface_point(rays.mesh(own), probes[index].triangle, barycentric, false);
        const Hit hit = rays.closest_hit({point.position, point.face_normal}, RayKind::any_caster);
        votes += hit.back ? 0 : 1;
        facing += hit && !hit.back && hit.mesh != own && hit.distance < scale * probes[index].gap ? 1 : 0;
    }
    constexpr double most = 0.6;
    return facing > most * votes && 4 * votes > std::ssize(probes);
}

std::set<const Primitive*> find_shells(const Model& model) {
    constexpr size_t most_triangles = 2'000'000;  // Bounds the work in a model of many instances.
    const std::vector<NodePrimitive> drawn = node_primitives(model);
    std::map<const Primitive*, std::vector<ShellProbe>> candidates;
    for (const NodePrimitive& each : drawn) {
        if (!candidates.contains(each.primitive) && may_be_outline(model.materials[each.primitive->mesh.material]))
            candidates[each.primitive] = probes_of(*each.primitive);
    }
    std::erase_if(candidates, [](const auto& entry) { return entry.second.empty(); });
    if (candidates.empty()) return {};

    const ModelPose pose = pose_at(model, {}, 0);
    dmat4 centred(1);
    centred[3] = dvec4(-dvec3(model_from_mesh(model, drawn[0], pose) * dvec4(drawn[0].primitive->positions[0], 1)), 1);
    std::vector<Mesh> meshes;
    for (size_t triangles = 0; meshes.size() < drawn.size() && triangles < most_triangles;) {
        const NodePrimitive& next = drawn[meshes.size()];
        triangles +=
            meshes.emplace_back(posed_mesh(*next.primitive, mesh_pose(model, next, pose, centred))).triangles.size();
    }
    const RayScene rays(mesh_pointers(meshes), model.materials);
    std::set<const Primitive*> shells;
    for (int index = 0; index < std::ssize(meshes); ++index) {
        const auto candidate = candidates.extract(drawn[index].primitive);
        const double scale = std::cbrt(std::abs(glm::determinant(model_from_mesh(model, drawn[index], pose))));
        if (candidate && clings(rays, index, scale, candidate.mapped())) shells.insert(candidate.key());
    }
    return shells;
}

}  // namespace

void mark_outline_shells(Model& model) {
    const std::set<const Primitive*> shells = find_shells(model);
    std::set<int> of_shells, of_others;  // Materials.
    for (std::vector<Primitive>& shape : model.shapes) {
        for (Primitive& primitive : shape) {
            primitive.mesh.casts_shadows = !shells.contains(&primitive);
            (primitive.mesh.casts_shadows ? of_others : of_shells).insert(primitive.mesh.material);
        }
    }
    for (const int material : of_shells) model.materials[material].double_sided &= of_others.contains(material);
}

}  // namespace gnomon
