// Imported lighting: the files that the models' `lightmap` keys and `bake.probes` name.
#pragma once

#include "scene/baked/baked_lighting.h"
#include "scene/scene.h"

namespace gnomon {

struct ImportedLighting {
    std::vector<Image<vec4>> images;  // Linear and scaled, with the mask in alpha.
    std::vector<MeshLayout> meshes;   // One per static mesh, empty if it is baked here. Their pages are `images`.
    std::vector<BakedLayers> layers;  // For each image: see io/lightmaps/layer_files.h.
    bool has_mask = false;
    ProbeGrid probes;
    std::vector<ProbeBox> reflection_places;  // Or none.
    size_t covered_texels = 0;
};

/// Null if the scene imports nothing.
std::shared_ptr<const ImportedLighting> import_lighting(const Scene& scene, std::span<const Light> lights,
                                                        const BakeSettings& settings, Warnings& warnings);

/// Hashes the imported files' names, sizes, dates and scales into `key`.
void add_imports(Hash& key, const Scene& scene, const BakeSettings& settings);

}  // namespace gnomon
