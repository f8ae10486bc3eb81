#pragma once

#include "bake/bake.h"
#include "bake/finish/merge_imported.h"
#include "bake/light/probes.h"
#include "bake/reflections/reflections.h"
#include "bake/texels/seams.h"
#include "bake/unwrap/own_pages.h"

namespace gnomon {

struct Bake {
    Hash key;         // bake_key() of its input.
    Hash layout_key;  // Bakes with the same one have the same layout.
    bool finished = false;
    size_t covered_texels = 0;
    Warnings warnings;

    std::shared_ptr<const AtlasLayout> layout;
    std::shared_ptr<const bake::OwnPages> own_pages;  // Null unless a model has `lightmap_uv = "own"`.
    BakedLayers layers;                               // See bake/layers.h.
    dvec3 mask_direction{0};
    std::vector<LampPlace> masked_lamps;  // By id.
    bake::SplitProbes probes;
    std::shared_ptr<const bake::SplitReflections> reflections;  // Null if nothing is glossy.
    std::shared_ptr<const bake::MergedAtlas> merged;            // Null unless lighting is imported. Not cached.

    // Kept only by bakes made with previews, where a rebake is likely to follow. Not cached.
    std::shared_ptr<const bake::TexelGeometry> texel_geometry;
    Hash texel_geometry_key;
};

namespace bake {

/// Bakes from scratch, with no cache and no imports. Adds each stage's time to `seconds`.
Bake run_stages(const BakeInput& input, const BakeOptions& options, std::map<std::string, double>& seconds);

}  // namespace bake
}  // namespace gnomon
