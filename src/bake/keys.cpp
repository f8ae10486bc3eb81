#include "bake/keys.h"

#include <map>
#include <mutex>
#include <utility>

#include "bake/reflections/place_probes.h"
#include "bake/reflections/reflections.h"
#include "io/lightmaps/import.h"
#include "scene/light/lights.h"

namespace gnomon {
namespace {

/// Raise this with every change to the results or to the cache's format.
constexpr uint32_t baker_version = 21;

/// Remembers the images that are still in use, which are too large to hash every frame.
Hash image_hash(const std::shared_ptr<const Image<vec4>>& image) {
    static std::mutex mutex;
    static std::map<std::weak_ptr<const Image<vec4>>, std::pair<const void*, Hash>, std::owner_less<>> known;
    const std::scoped_lock lock(mutex);
    std::erase_if(known, [](const auto& entry) { return entry.first.expired(); });
    auto& [address, hash] = known[image];
    if (std::exchange(address, image.get()) != image.get()) hash = Hash().add(image->size()).add(image->pixels);
    return hash;
}

/// Normalised and rounded to floats, so that the same direction at another length has the same key. Adding zero turns
/// -0 into 0.
vec3 unit_direction(const Light& light) {
    return vec3(glm::normalize(light.direction)) + 0.0F;
}

void add_light(Hash& hash, const Light& light, const dvec3& origin) {
    hash.add(light.type).add(light.bake).add(light.size).add(light.color).add(light.intensity).add(light.indirect);
    hash.add(light.cast_shadows);
    if (light.type != LightType::point) hash.add(unit_direction(light));
    if (light.type != LightType::directional) hash.add(vec3(light.position - origin)).add(light.range);
    if (light.type == LightType::spot) hash.add(light.angle).add(light.inner_angle);
}

/// What only the reflection probes depend on.
void add_reflected(Hash& hash, const BakeInput& input) {
    hash.add(bake::glossy_motion_boxes(*input.scene));
    if (const auto& dome = input.scene->sky_dome) hash.add(image_hash(dome->picture));
    // The probes hold the sun's direct light and its bounces as one sum.
    if (const Light* sun = masked_sun(input.lights)) hash.add(sun->indirect);
}

bool is_baked_elsewhere(const Scene& scene, const MeshInstance& mesh) {
    return !scene.models[mesh.model].lightmap.empty();
}

}  // namespace

namespace bake {

std::vector<vec3> lamp_positions(const BakeInput& input) {
    std::vector<vec3> positions;
    for (const Light& light : input.lights) {
        if (light.type != LightType::directional && light.bake != LightBake::off) {
            positions.emplace_back(light.position - input.scene->origin);
        }
    }
    return positions;
}

bool needs_probes(const BakeInput& input) {
    return !input.scene->motion_bounds.empty() && input.settings.probes.empty();
}

bool needs_directions(const BakeInput& input) {
    return input.settings.directional && std::ranges::any_of(input.scene->materials, [](const Material& material) {
               return material.normal_texture.image || material.specular > 0 || material.metallic > 0;
           });
}

bool needs_texels(const Scene& scene) {
    return std::ranges::any_of(scene.static_instances,
                               [&](const MeshInstance& mesh) { return !is_baked_elsewhere(scene, mesh); });
}

Hash texel_geometry_key(const BakeInput& input) {
    const Scene& scene = *input.scene;
    std::vector<dvec4> mesh_settings;
    for (const MeshInstance& mesh : scene.static_instances) {
        const ModelPlacement& model = scene.models[mesh.model];
        mesh_settings.emplace_back(model.texel_scale, is_baked_elsewhere(scene, mesh), mesh.casts_shadows,
                                   model.lightmap_uv == LightmapUv::own);
    }
    Hash hash = scene.content;
    hash.add(baker_version).add(mesh_settings).add(lamp_positions(input));
    return hash.add(input.settings.texels_per_metre).add(input.settings.max_atlas_size).add(input.settings.max_texels);
}

Hash layout_key(const BakeInput& input, bool follows_sun) {
    Hash hash = texel_geometry_key(input);
    const Light* sun = masked_sun(input.lights);
    return follows_sun ? hash.add(sun != nullptr ? unit_direction(*sun) : vec3(0)) : hash;
}

}  // namespace bake

Hash bake_key(const BakeInput& input) {
    Hash hash = bake::layout_key(input, true);
    const Light* sun = masked_sun(input.lights);
    for (const Light& light : input.lights) {
        if (&light == sun) {
            hash.add(light.size).add(light.cast_shadows);
        } else if (light.bake != LightBake::off) {
            add_light(hash, light, input.scene->origin);
        }
    }
    const int reflection_size = bake::wanted_reflection_size(input);
    hash.add(input.settings.mask_detail).add(bake::needs_directions(input)).add(reflection_size);
    if (reflection_size > 0) add_reflected(hash, input);
    add_imports(hash, *input.scene, input.settings);
    hash.add(input.sky.scale);
    if (input.sky.image) hash.add(image_hash(input.sky.image)).add(input.sky.rotation);
    if (bake::needs_probes(input)) hash.add(input.scene->motion_bounds);
    return hash.add(input.settings.bounces.value_or(-1)).add(input.settings.samples).add(input.settings.denoiser);
}

}  // namespace gnomon
