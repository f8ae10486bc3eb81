#pragma once

#include "io/loading.h"
#include "support/gltf_builder.h"

namespace gnomon::test {

/// Starts as one node with one triangle.
class Gltf : public Loading {
protected:
    Gltf() { file.add("nodes", {{"mesh", file.triangle_mesh()}}); }

    nlohmann::json& primitive() { return file.document["meshes"][0]["primitives"][0]; }
    nlohmann::json& node() { return file.document["nodes"][0]; }
    std::shared_ptr<const Scene> open(const ModelPlacement& placement = {}) {
        return load("m.glb", file.glb(), placement);
    }
    std::string message() { return refusal("m.glb", file.glb()); }

    std::vector<dvec3> still_corners() {
        const auto scene = open();
        return corners_of(*scene, placed_static_meshes(*scene).at(0));
    }

    std::vector<dvec3> corners_at(double time, const ModelPlacement& placement = {}) {
        const auto scene = open(placement);
        return corners_of(*scene, dynamic_meshes_at(*scene, time).at(0));
    }

    GltfBuilder file;
};

}  // namespace gnomon::test
