// For models with `lightmap_uv = "own"`: which meshes share a UV square, and how many texels each square gets.
#pragma once

#include <set>

#include "bake/unwrap/flatten.h"

namespace gnomon::bake {

/// The unit square of the second UV set, as some static meshes share it: all of a model's, or one node's.
struct UvSquare {
    std::vector<int> meshes;
    bool is_whole_model = false;
    int side = 0;  // In texels: a power of two, as authors expect.
    // The part of it that the atlas holds, in its texels. It includes a gutter, except where that would leave a page.
    ivec2 tile_origin{0};
    ivec2 tile_size{0};
};

struct OwnUvs {
    std::vector<UvSquare> squares;
    size_t texels = 0;  // Those that they cover.
};

/// Whether a static mesh is baked into its own UVs. Its triangles are then never cut.
bool uses_own_uvs(const Scene& scene, size_t mesh);

/// A triangle's own UVs, clamped to the unit square.
FlatTriangle own_uvs_of(const Geometry& geometry, uint32_t triangle);

/// For messages: names the first few and counts the rest.
std::string mesh_names(const Scene& scene, const std::set<int>& meshes);

struct OwnUvPlan {
    OwnUvs own;
    int page_limit = 0;  // In place of `max_atlas_size`. It is lower where that lets a square fill a page exactly.
    Warnings warnings;
};

/// `other_texels` estimates what the generated charts ask of `max_texels`.
OwnUvPlan plan_own_uvs(const Geometry& geometry, const BakeSettings& settings, double other_texels);

}  // namespace gnomon::bake
