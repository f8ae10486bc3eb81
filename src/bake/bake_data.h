#pragma once

#include "bake/bake.h"
#include "bake/finish/finish_layers.h"
#include "bake/finish/merge_imported.h"
#include "bake/light/probes.h"

namespace gnomon {
namespace bake {

/// What no light's colour or place changes, and so a later bake can take over.
struct Groundwork {
    Surfaces surfaces;
    Seams seams;
};

}  // namespace bake

struct Bake {
    Hash key;         // bake_key() of its input.
    Hash layout_key;  // Bakes with the same one have the same layout.
    bool finished = false;
    size_t covered_texels = 0;
    Warnings warnings;

    std::shared_ptr<const AtlasLayout> layout;
    std::shared_ptr<const bake::LightPlanes> light;  // The pages, one below the other.
    std::shared_ptr<const bake::Plane<float>> mask;  // Empty where no light has one.
    dvec3 mask_direction{0};
    bake::SplitProbes probes;
    std::shared_ptr<const bake::JoinedAtlas> joined;  // Null unless lighting is imported. Never stored.

    // Only in bakes made with previews, where another is likely to follow. Never stored.
    std::shared_ptr<const bake::Groundwork> groundwork;
    Hash groundwork_key;
};

}  // namespace gnomon
