#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "scene/material.h"
#include "scene/mesh.h"

namespace gnomon {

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
    camera,  // Everything that is drawn, so not the back of a single-sided material.
    light,   // Shadow casters, from both sides. Translucent ones stop rays at random, by a hash.
    solid,   // Shadow casters, from both sides. Translucent ones stop every ray.
};

enum class Traversal {
    watertight,  // No ray slips between two triangles.
    fast,        // A third less time per ray, but a slower build, and rarely a ray slips through an edge.
};

/// A BVH over meshes, built by Embree. Queries are thread-safe. The meshes and materials must outlive it.
class RayScene {
public:
    RayScene(std::vector<const Mesh*> meshes, std::span<const Material> materials,
             Traversal traversal = Traversal::watertight);
    ~RayScene();
    RayScene(const RayScene&) = delete;
    RayScene& operator=(const RayScene&) = delete;

    const std::vector<const Mesh*>& meshes() const { return meshes_; }
    const Mesh& mesh(int index) const { return *meshes_[index]; }

    Hit closest_hit(const Ray& ray, RayKind kind) const;

    /// The share of light that passes all shadow casters along the ray.
    float transmittance(const Ray& ray) const;

    // The same queries in SIMD packets: faster if consecutive rays have similar origins and directions.
    void closest_hits(std::span<const Ray> rays, RayKind kind, std::span<Hit> hits) const;
    void transmittances(std::span<const Ray> rays, std::span<float> shares) const;

private:
    struct Accelerator;

    float transmittance_of_translucent(const Ray& ray) const;

    std::vector<const Mesh*> meshes_;
    std::unique_ptr<Accelerator> accelerator_;
};

/// The meshes of one or two lists, in order, as RayScene takes them.
std::vector<const Mesh*> mesh_pointers(std::span<const Mesh> first, std::span<const Mesh> second = {});

}  // namespace gnomon
