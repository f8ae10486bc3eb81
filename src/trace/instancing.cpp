#include "trace/instancing.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <set>
#include <tuple>

#include "scene/model/model.h"

namespace gnomon {
namespace {

/// Whether the rounding of a ray on its way into the shape's space stays well within ray_clearance().
bool keeps_rays_clear(const MeshInstance& instance) {
    const dmat3 linear(instance.pose.scene_from_mesh);
    const auto norm = [](const dmat3& m) {
        return std::hypot(glm::length(m[0]), glm::length(m[1]), glm::length(m[2]));
    };
    constexpr double max_condition = 6;  // It is 3 for a rotation with a uniform scale.
    if (!(norm(linear) * norm(glm::inverse(linear)) <= max_condition)) return false;
    // Near the scene's origin the clearance shrinks, but the errors of the shape's own coordinates do not.
    const vec3 gap = glm::max(instance.bounds.min, -instance.bounds.max);
    return 2 * std::max({gap.x, gap.y, gap.z}) >= instance.bounds.diagonal();
}

bool can_be_instanced(const Primitive& primitive, const MeshInstance& instance, const Mesh& placed) {
    constexpr size_t min_triangles = 32;  // Fewer take no more memory than an instance does.
    return !instance.deforms && placed.triangles.size() >= min_triangles &&
           placed.triangles.size() == primitive.mesh.triangles.size() &&
           placed.positions.size() == primitive.positions.size() && keeps_rays_clear(instance);
}

InstancedShape make_shape(const Scene& scene, std::span<const int> members) {
    const MeshInstance& first = scene.static_instances[members.front()];
    const SharedMesh& shared = scene.meshes[first.mesh];
    // The placed triangles of mirrored copies are wound the other way, so their shape is mirrored too.
    const dvec3 flip(mirrors(first.pose.scene_from_mesh) ? -1 : 1, 1, 1);
    const dmat4 mesh_from_shape = glm::scale(glm::translate(dmat4(1), shared.centre), flip);
    InstancedShape shape;
    for (const dvec3& position : shared.primitive->positions)
        shape.positions.emplace_back(flip * (position - shared.centre));
    using MatrixBits = std::array<uint32_t, sizeof(mat4) / sizeof(uint32_t)>;
    std::set<MatrixBits> taken;
    for (const int member : members) {
        const mat4 scene_from_shape(scene.static_instances[member].pose.scene_from_mesh * mesh_from_shape);
        if (taken.insert(std::bit_cast<MatrixBits>(scene_from_shape)).second) {
            shape.copies.push_back({member, scene_from_shape});
        } else {
            shape.hidden.push_back(member);
        }
    }
    return shape;
}

}  // namespace

std::vector<InstancedShape> find_instanced_shapes(const Scene& scene, std::span<const Mesh* const> meshes) {
    std::map<std::tuple<int, int, bool, bool>, std::vector<int>> groups;
    size_t saved_triangles = 0;
    for (int index = 0; index < std::ssize(scene.static_instances); ++index) {
        const MeshInstance& instance = scene.static_instances[index];
        if (!can_be_instanced(*scene.meshes[instance.mesh].primitive, instance, *meshes[index])) continue;
        std::vector<int>& group =
            groups[{instance.mesh, instance.material, instance.casts_shadows, mirrors(instance.pose.scene_from_mesh)}];
        if (!group.empty()) saved_triangles += meshes[index]->triangles.size();
        group.push_back(index);
    }
    constexpr size_t min_saved_triangles = 250'000;  // About 25 MB.
    if (saved_triangles < min_saved_triangles) return {};
    std::vector<InstancedShape> shapes;
    for (const auto& [key, members] : groups) {
        if (members.size() > 1) shapes.push_back(make_shape(scene, members));
    }
    return shapes;
}

}  // namespace gnomon
