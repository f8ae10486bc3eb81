#include "bake/geometry.h"

#include <algorithm>

#include "core/parallel.h"
#include "scene/geometry/terminator.h"
#include "trace/sampling.h"
#include "trace/texture_lookup.h"

namespace gnomon::bake {
namespace {

std::vector<const Mesh*> meshes_in_use(std::span<const Mesh> placed,
                                       const std::vector<std::shared_ptr<const Mesh>>& cut) {
    std::vector<const Mesh*> meshes = mesh_pointers(placed);
    for (size_t index = 0; index < meshes.size(); ++index) {
        if (cut[index]) meshes[index] = cut[index].get();
    }
    return meshes;
}

}  // namespace

Geometry::Geometry(const std::shared_ptr<const Scene>& scene)
    : Geometry(scene, std::vector<std::shared_ptr<const Mesh>>(scene->static_instances.size())) {}

Geometry::Geometry(const std::shared_ptr<const Scene>& scene, std::vector<std::shared_ptr<const Mesh>> cut)
    : Geometry(scene, std::make_shared<const std::vector<Mesh>>(placed_static_meshes(*scene)), std::move(cut)) {}

Geometry::Geometry(const Geometry& whole, std::vector<std::shared_ptr<const Mesh>> cut)
    : Geometry(whole.scene_, whole.placed_, std::move(cut)) {}

Geometry::Geometry(std::shared_ptr<const Scene> scene, std::shared_ptr<const std::vector<Mesh>> placed,
                   std::vector<std::shared_ptr<const Mesh>> cut)
    : scene_(std::move(scene)),
      placed_(std::move(placed)),
      cut_(std::move(cut)),
      rays_(meshes_in_use(*placed_, cut_), *scene_) {
    for (const Mesh* mesh : rays_.meshes()) first_.push_back(first_.back() + mesh->triangles.size());
    mesh_indices_.reserve(triangle_count());
    for (int index = 0; index < std::ssize(cut_); ++index) mesh_indices_.resize(first_[index + 1], index);
    normals_.resize(triangle_count());
    parallel_for(normals_.size(), [this](size_t triangle) {
        const auto [a, b, c] = corners(triangle);
        normals_[triangle] = face_normal(a, b, c);
    });
    lifts_.resize(triangle_count());
    parallel_for(cut_.size(), [this](size_t mesh) {
        std::ranges::copy(corner_lifts((*placed_)[mesh], *rays_.meshes()[mesh]), lifts_.begin() + first_[mesh]);
    });
}

float Geometry::area(uint32_t triangle) const {
    const auto [a, b, c] = corners(triangle);
    return 0.5F * std::abs(glm::dot(glm::cross(b - a, c - a), normal(triangle)));
}

vec3 Geometry::emission(const Hit& hit) const {
    const Material& surface = material(hit);
    if (surface.emission == vec3(0) || (hit.back && !surface.double_sided)) return vec3(0);
    return emission_at(surface, rays_.mesh(hit.mesh), hit.triangle, hit.barycentric);
}

float Geometry::open_share(const vec3& position, const vec3& normal, float reach) const {
    constexpr uint32_t count = 32;
    std::array<Ray, count> rays;
    std::array<float, count> shares{};
    const mat3 basis = basis_around(normal);
    for (uint32_t index = 0; index < count; ++index)
        rays[index] = {position, basis * cosine_direction(sobol_point(index, random_bits(1))), reach};
    rays_.transmittances(rays, shares);
    return 1 - static_cast<float>(std::ranges::count(shares, 0.0F)) / count;
}

bool Geometry::is_wall(const Hit& hit, const vec3& normal) const {
    constexpr float flattest_wall = 0.8F;  // The cosine of 37 degrees.
    return hit && std::abs(glm::dot(normals_[triangle_of(hit)], normal)) < flattest_wall;
}

Hit Geometry::wall_between(const vec3& from, const vec3& to, const vec3& normal) const {
    if (from == to) return {};
    const Hit hit = rays_.closest_hit({from, to - from, 1}, RayKind::solid);
    return is_wall(hit, normal) ? hit : Hit{};
}

}  // namespace gnomon::bake
