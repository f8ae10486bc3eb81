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
    bool back = false;  // Met from behind.

    explicit operator bool() const { return mesh >= 0; }
};

/// What stops a ray. All kinds pass through the holes of cut-outs.
enum class RayKind {
    camera,  // Whatever is drawn: not the back of a single-sided material.
    light,   // Shadow casters, from both sides. A translucent one stops its share of rays, chosen by their hash.
    solid,   // Shadow casters, from both sides, translucent ones included.
};

enum class Tuning {
    watertight,  // No ray slips between two triangles.
    fast,        // A third less time per ray, after a slower build; a rare ray slips through an edge.
};

/// Meshes made ready for rays. Queries are safe from any thread. The meshes and materials must outlive it.
class RayScene {
public:
    RayScene(std::vector<const Mesh*> meshes, std::span<const Material> materials, Tuning tuning = Tuning::watertight);
    ~RayScene();
    RayScene(const RayScene&) = delete;
    RayScene& operator=(const RayScene&) = delete;

    const std::vector<const Mesh*>& meshes() const { return meshes_; }
    const Mesh& mesh(int index) const { return *meshes_[index]; }

    Hit closest_hit(const Ray& ray, RayKind kind) const;

    /// The share of light that passes all shadow casters along the ray.
    float transmittance(const Ray& ray) const;

    // The same in packets: faster where neighbours in the list start close together and run alike.
    void closest_hits(std::span<const Ray> rays, RayKind kind, std::span<Hit> hits) const;
    void transmittances(std::span<const Ray> rays, std::span<float> shares) const;

private:
    struct Accelerator;

    float transmittance_of_panes(const Ray& ray) const;

    std::vector<const Mesh*> meshes_;
    std::unique_ptr<Accelerator> accelerator_;
};

/// The meshes of one or two lists, in order, as RayScene takes them.
std::vector<const Mesh*> mesh_pointers(std::span<const Mesh> first, std::span<const Mesh> second = {});

}  // namespace gnomon
