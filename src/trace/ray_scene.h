#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "scene/model/material.h"
#include "scene/model/mesh.h"

namespace gnomon {

struct Scene;

struct Ray {
    vec3 origin{0};
    vec3 direction{0, 0, 1};
    float max_distance = infinity;  // In lengths of `direction`.
};

struct Hit {
    int mesh = -1;  // Index among the RayScene's meshes; -1 for a miss.
    uint32_t triangle = 0;
    vec2 barycentric{0};  // The weights of the second and third corners.
    float distance = infinity;
    bool back = false;  // The ray hit the back face.

    explicit operator bool() const { return mesh >= 0; }
};

/// What stops a ray. All kinds pass through the holes of cut-outs.
enum class RayKind {
    camera,      // What a diagnostic view draws: no faint surface, nor the back of a single-sided material.
    light,       // Shadow casters, from both sides. Translucent ones and glass stop rays at random, by a hash.
    solid,       // Shadow casters, from both sides. Translucent ones and glass stop every ray, if alpha is over a half.
    any_caster,  // The same, however faint they are.
};

enum class Traversal {
    watertight,  // No ray slips between two triangles.
    fast,        // A third less time per ray, but a slower build, and rarely a ray slips through an edge.
};

/// A BVH over meshes, built by Embree. Queries are thread-safe. The meshes and materials must outlive it.
/// Of identical triangles in one place, rays meet only the first.
class RayScene {
public:
    RayScene(std::vector<const Mesh*> meshes, std::span<const Material> materials,
             Traversal traversal = Traversal::watertight);
    /// `meshes` starts with the scene's static instances, placed or cut. Many copies of a mesh then share one BVH.
    RayScene(std::vector<const Mesh*> meshes, const Scene& scene, Traversal traversal = Traversal::watertight);
    ~RayScene();
    RayScene(const RayScene&) = delete;
    RayScene& operator=(const RayScene&) = delete;

    const std::vector<const Mesh*>& meshes() const { return meshes_; }
    const Mesh& mesh(int index) const { return *meshes_[index]; }

    Hit closest_hit(const Ray& ray, RayKind kind) const;

    /// The share of light that passes all shadow casters along the ray, but for glass.
    float transmittance(const Ray& ray) const;

    /// Whether any shadow caster is glass. If not, the next three cost nothing.
    bool has_glass() const { return glass_ != nullptr; }

    /// The share of light that passes all glass along the ray.
    vec3 tint(const Ray& ray) const { return has_glass() ? through_glass(ray, false) : vec3(1); }

    /// `transmittance` times `tint`.
    vec3 light_share(const Ray& ray) const {
        const float share = transmittance(ray);
        return share > 0 ? share * tint(ray) : vec3(0);
    }

    /// The factor on the light that a ray of RayKind::light has found: the tint of the glass before its hit, over the
    /// chance of getting past that glass.
    vec3 path_weight(const Ray& ray, const Hit& hit) const {
        constexpr float stop_short = 0.9999F;  // The hit may itself be glass.
        if (!has_glass()) return vec3(1);
        return through_glass({ray.origin, ray.direction, hit ? stop_short * hit.distance : ray.max_distance}, true);
    }

    // The same queries in SIMD packets: faster if consecutive rays have similar origins and directions.
    void closest_hits(std::span<const Ray> rays, RayKind kind, std::span<Hit> hits) const;
    void transmittances(std::span<const Ray> rays, std::span<float> shares) const;

private:
    struct Accelerator;

    RayScene(std::vector<const Mesh*> meshes, std::span<const Material> materials, const Scene* scene,
             Traversal traversal);

    float transmittance_of_translucent(const Ray& ray) const;
    vec3 through_glass(const Ray& ray, bool over_chance) const;

    std::vector<const Mesh*> meshes_;
    std::unique_ptr<Accelerator> accelerator_;
    std::unique_ptr<Accelerator> glass_;  // The glass casters alone, or null.
};

/// The meshes of one or two lists, in order, as RayScene takes them.
std::vector<const Mesh*> mesh_pointers(std::span<const Mesh> first, std::span<const Mesh> second = {});

}  // namespace gnomon
