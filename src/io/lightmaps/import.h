// Lighting that was baked elsewhere: the models' `lightmap` keys, and `bake.probes`.
#pragma once

#include "scene/baked_lighting.h"
#include "scene/scene.h"

namespace gnomon::bake {

struct ImportedLighting {
    std::vector<Image<vec4>> images;  // Linear and scaled, with the mask in alpha.
    std::vector<MeshLayout> meshes;   // One per static mesh, empty if it is baked here. Their pages are `images`.
    bool has_mask = false;
    ProbeGrid probes;
    size_t covered_texels = 0;
};

/// Null if the input names no such file.
std::shared_ptr<const ImportedLighting> import_lighting(const Scene& scene, std::span<const Light> lights,
                                                        const BakeSettings& settings, Warnings& warnings);

/// Adds the files' names, sizes and dates, and how they are used.
void add_imports(Hash& key, const Scene& scene, const BakeSettings& settings);

}  // namespace gnomon::bake
