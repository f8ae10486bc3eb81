#include "bake/reflections/reflections.h"

#include <bit>
#include <glm/gtc/packing.hpp>

#include "bake/reflections/place_probes.h"
#include "bake/reflections/prefilter.h"
#include "core/parallel.h"
#include "scene/light/lights.h"

namespace gnomon::bake {
namespace {

constexpr int least_size = 32;

glm::u16vec3 as_halves(const vec3& color) {
    return glm::packHalf(glm::min(color, largest_half));
}

int wanted_size(const Material& material) {
    if (!material.is_glossy()) return 0;
    // A dielectric reflects a few percent, so its reflections hide their texels.
    const bool is_mirror = material.metallic > 0 && material.roughness < 0.1F;
    const float most = is_mirror ? 512 : (material.metallic > 0 || material.clearcoat > 0 ? 256 : 128);
    constexpr float smoothest_texel = 0.3F;  // Assumed of a roughness texture.
    float roughness = material.roughness * (material.metallic_roughness_texture.image ? smoothest_texel : 1);
    if (material.clearcoat > 0) roughness = std::min(roughness, material.clearcoat_roughness);
    const float size = ReflectionProbes::last_size / std::max(roughness * roughness, 1e-6F);
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::clamp<float>(size, least_size, most))));
}

/// Where a ray from the outdoor probe starts: past the things that reflect that probe, or just above the ground.
float clear_distance(const ProbeBox& probe, const vec3& direction) {
    if (probe.unseen.empty()) return 0;
    const vec3 exits = glm::mix(probe.unseen.min, probe.unseen.max, glm::greaterThan(direction, vec3(0)));
    const vec3 distances = glm::abs(exits - probe.position) / glm::max(glm::abs(direction), 1e-20F);
    return std::min({distances.x, distances.y, distances.z});
}

Cube trace_cube(const LitScene& scene, const ProbeBox& probe, int size, const ProgressScope& scope) {
    Cube cube(size);
    const std::vector<const LitScene::Lamp*> lamps = scene.lamps_near(probe.position);
    constexpr int side = 4;  // The rays of a square this wide are traced as one packet.
    const int squares = size / side;
    scope.for_each(Cube::faces * squares * squares, [&](size_t square) {
        const auto index = static_cast<int>(square);
        const ivec3 corner(index % squares * side, index / squares % squares * side, index / squares / squares);
        const auto texel = [&](size_t lane) { return corner + ivec3(lane % side, lane / side, 0); };
        std::array<Ray, size_t{side} * side> rays;
        std::array<Hit, rays.size()> hits;
        for (size_t lane = 0; lane < rays.size(); ++lane) {
            const vec3 direction = cube.direction(texel(lane));
            rays[lane] = {probe.position + clear_distance(probe, direction) * direction, direction};
        }
        scene.geometry().rays().closest_hits(rays, RayKind::camera, hits);
        for (size_t lane = 0; lane < rays.size(); ++lane)
            cube.at(texel(lane)) = scene.radiance(rays[lane], hits[lane], lamps);
    });
    return cube;
}

}  // namespace

int wanted_reflection_size(const BakeInput& input) {
    int size = 0;
    for (const auto* instances : {&input.scene->static_instances, &input.scene->dynamic_instances}) {
        for (const MeshInstance& instance : *instances)
            size = std::max(size, wanted_size(input.scene->materials[instance.material]));
    }
    return input.settings.reflections ? size : 0;
}

SplitReflections bake_reflections(const Bake& bake, const BakeInput& input, std::vector<ProbeBox> places,
                                  const Progress& progress) {
    const ProgressScope scope{progress, "reflections", reflections_start, 1};
    const LitScene scene(bake, input);
    const std::vector<ProbeBox> probes = places.empty() ? place_probes(scene, scope.part(0, 0.1)) : std::move(places);

    constexpr size_t most_rays = 1'600'000;  // Bounds the time and the memory.
    int size = wanted_reflection_size(input);
    while (size > least_size && probes.size() * Cube::faces * size * size > most_rays) size /= 2;

    SplitReflections result{{.size = size}};
    std::vector<std::vector<Cube>> levels;
    for (const ProbeBox& probe : probes) {
        const double share = 0.9 / static_cast<double>(probes.size());
        const double start = 0.1 + share * static_cast<double>(levels.size());
        levels.push_back(prefiltered(trace_cube(scene, probe, size, scope.part(start, start + share))));
        result.non_sun.places.push_back(probe);
    }
    const bool has_sun = masked_sun(input.lights) != nullptr;
    for (size_t level = 0; level < levels.front().size(); ++level) {
        for (const std::vector<Cube>& chain : levels) {
            for (const SplitLight& texel : chain[level].texels) {
                result.non_sun.halves.push_back(as_halves(texel.non_sun));
                if (has_sun) result.sun.push_back(as_halves(texel.sun));
            }
        }
    }
    return result;
}

ReflectionProbes mixed_reflections(const SplitReflections& split, const vec3& sun_color) {
    ReflectionProbes mixed = split.non_sun;
    parallel_for(split.sun.size(), [&](size_t texel) {
        mixed.halves[texel] =
            as_halves(glm::unpackHalf(mixed.halves[texel]) + sun_color * glm::unpackHalf(split.sun[texel]));
    });
    return mixed;
}

}  // namespace gnomon::bake
