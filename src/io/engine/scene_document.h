// What the parts of scene.glb's writer share.
#pragma once

#include <functional>
#include <map>

#include "io/engine/scene_glb.h"
#include "io/gltf/glb_document.h"
#include "io/gltf/json_value.h"

namespace gnomon::engine {

using Json = GlbDocument::Json;
using gltf::erase_extension;
using gltf::JsonValue;

inline constexpr const char* baked_light_extension = "GNOMON_baked_light";
inline constexpr const char* lightmap_extension = "MOZ_lightmap";
inline constexpr const char* lights_extension = "KHR_lights_punctual";
inline constexpr const char* specular_extension = "KHR_materials_specular";
inline constexpr const char* glossiness_extension = "KHR_materials_pbrSpecularGlossiness";
inline constexpr const char* variants_extension = "KHR_materials_variants";
inline constexpr const char* instancing_extension = "EXT_mesh_gpu_instancing";
inline constexpr const char* pointer_extension = "KHR_animation_pointer";

// How KHR_animation_pointer's paths into two lists begin.
inline constexpr std::string_view materials_pointer = "/materials/";
inline constexpr std::string_view lights_pointer = "/extensions/KHR_lights_punctual/lights/";

struct SceneDocument : GlbDocument {
    NotKept not_kept;
    std::vector<int> scene_roots;        // The default scene's nodes.
    std::vector<int> lightmap_textures;  // MOZ_lightmap's, one for each page.
    float lightmap_intensity = 1;        // The value that they store as white.

    /// The length of a top-level array.
    int count(const char* array) const { return static_cast<int>(JsonValue(root)[array].size()); }

    /// Adds a node to the default scene, which follows `transform_at` over a loop of `period` seconds, if that is not
    /// 0.
    int add_root(const std::string& name, double period, const std::function<Transform(double time)>& transform_at);

    /// Records that an element of a list, such as `materials_pointer`, is a copy of another.
    void record_copy(std::string_view list, int original, int copy);

    /// Gives each copy the animation channels that point into its original.
    void animate_copies();

private:
    std::multimap<std::string, std::string> copies_;  // By the original's pointer.
};

/// Adds `offset` to the index at `key`, if there is one.
void shift_index(Json& owner, const char* key, int offset);

/// The same for an array of indices.
void shift_indices(Json& owner, const char* key, int offset);

/// Null if the object lacks it.
Json* find_extension(Json& owner, const char* extension);

}  // namespace gnomon::engine
