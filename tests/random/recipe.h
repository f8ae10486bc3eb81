// A random scene, as a short list of choices that can be taken back one at a time.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "settings/description.h"

namespace gnomon::test {

/// What is done to a shape. A prop has at most one of the first six, which are materials.
enum class Quirk {
    cut_out,
    blended,
    veiled,  // A blended texture with every alpha.
    blended_foliage,
    vertex_alpha,
    glass,
    modelled_twice,
    duplicated,
    single_sided,
    tilted,
    mirrored,
    uneven_scale,
    instanced,
    skinned,
    moving,
    outlined,  // An inside-out shell.
    painted,   // On the ground: decals.
    domed,     // On the ground: a sky round it.
    count
};

struct Prop {
    std::string shape;  // One of `shape_kinds`, "ground" or "room".
    uint32_t seed = 0;  // For all its sizes and places.
    std::set<Quirk> quirks;

    bool is_dynamic() const { return quirks.contains(Quirk::skinned) || quirks.contains(Quirk::moving); }
};

struct Recipe {
    std::vector<Prop> props;
    Light light;
    Camera camera;
    dvec3 origin{0};  // Everything stands round this point of the world.
};

Recipe random_recipe(uint32_t seed);

/// The recipes that lack one prop, one quirk or the far origin.
std::vector<Recipe> simpler_recipes(const Recipe& recipe);

std::string describe(const Recipe& recipe);

/// Writes scene.toml and its models, and returns the scene file's path. All other settings are the defaults.
Path write_scene(const Recipe& recipe, const Path& folder);

}  // namespace gnomon::test
