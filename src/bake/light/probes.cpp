#include "bake/light/probes.h"

#include "bake/light/direct.h"
#include "bake/texels/sample_points.h"

namespace gnomon::bake {
namespace {

struct Probe {
    std::array<SplitLight, 6> faces{};
    bool buried = false;

    void add(const vec3& direction, const SplitLight& light) {
        for (int axis = 0; axis < 3; ++axis) {
            faces[2 * axis + (direction[axis] < 0 ? 1 : 0)] += light * std::abs(direction[axis]);
        }
    }
};

ProbeGrid plan_grid(const Bounds& motion, double texels_per_metre) {
    constexpr float texels_apart = 4;
    constexpr float most_probes = 16384;
    constexpr float most_along_an_axis = 128;
    const vec3 padding(1e-3F * std::max(motion.diagonal(), static_cast<float>(1 / texels_per_metre)));
    ProbeGrid grid{{motion.min - padding, motion.max + padding}};
    for (auto spacing = static_cast<float>(texels_apart / texels_per_metre);; spacing *= 1.1F) {
        const vec3 size = glm::clamp(glm::round(grid.bounds.size() / spacing) + 1.0F, 2.0F, most_along_an_axis);
        grid.size = size;
        if (size.x * size.y * size.z <= most_probes) return grid;
    }
}

ivec3 grid_place(const ivec3& size, size_t index) {
    return {index % size.x, index / size.x % size.y, index / size.x / size.y};
}

/// Drawn a little inwards, since the lowest often lie exactly on a floor.
vec3 probe_position(const ProbeGrid& grid, size_t index) {
    const vec3 last = vec3(grid.size - 1);
    return grid.bounds.min +
           grid.bounds.size() * glm::clamp(vec3(grid_place(grid.size, index)), vec3(0.05F), last - 0.05F) / last;
}

void add_surroundings(const Surfaces& surfaces, const BounceTracer& bounces, const vec3& position, int count,
                      Probe& probe) {
    int inside = 0;
    for (int index = 0; index < count; ++index) {
        const Ray ray{position, sphere_direction(index, count)};
        const Hit hit = surfaces.geometry().rays().closest_hit(ray, RayKind::light);
        probe.add(ray.direction, bounces.radiance_along(ray, hit) * (4.0F / static_cast<float>(count)));
        inside += is_inside(surfaces.atlas, hit) ? 1 : 0;
    }
    probe.buried = 4 * inside > count;
}

void add_direct_light(const Geometry& geometry, const ProbeLighting& lighting, const vec3& position, Probe& probe) {
    constexpr uint32_t lamp_samples = 16;
    constexpr uint32_t highlight_samples = 64;
    for (const Light& light : lighting.lights) {
        if (light.bake != LightBake::all) continue;
        const Source source(light, geometry.scene().origin);
        const vec3 arriving = source.arriving_at(position);
        if (arriving == vec3(0)) continue;
        float visible = 0;
        for (uint32_t sample = 0; sample < lamp_samples; ++sample) {
            visible += geometry.rays().transmittance(source.ray_from(position, even_point(sample, 0))) / lamp_samples;
        }
        probe.add(arriving, {vec3(light.color * light.intensity) * (visible / pi)});
    }
    const std::vector<SkyLight::Highlight>& highlights = lighting.sky.highlights();
    for (size_t sample = 0; sample < highlight_samples && !highlights.empty(); ++sample) {
        const SkyLight::Highlight& highlight = highlights[(2 * sample + 1) * highlights.size() / highlight_samples / 2];
        const float visible = geometry.rays().transmittance({position, highlight.direction});
        probe.add(highlight.direction, {highlight.irradiance * (visible / (pi * highlight_samples))});
    }
}

/// Probes inside walls take the mean of their sound neighbours, layer by layer. Returns whether any did.
bool repair_one_layer(const ivec3& size, std::vector<Probe>& probes) {
    const ivec3 strides(1, size.x, size.x * size.y);
    std::vector<std::pair<size_t, Probe>> repaired;
    for (size_t index = 0; index < probes.size(); ++index) {
        if (!probes[index].buried) continue;
        Probe sum;
        float count = 0;
        for (int side = 0; side < 6; ++side) {
            const int axis = side / 2;
            const int step = side % 2 == 0 ? 1 : -1;
            const int place = grid_place(size, index)[axis] + step;
            if (place < 0 || place >= size[axis]) continue;
            const Probe& other = probes[static_cast<int>(index) + step * strides[axis]];
            if (other.buried) continue;
            for (size_t face = 0; face < sum.faces.size(); ++face) sum.faces[face] += other.faces[face];
            ++count;
        }
        if (count == 0) continue;
        for (SplitLight& face : sum.faces) face = face * (1 / count);
        repaired.emplace_back(index, sum);
    }
    for (const auto& [index, probe] : repaired) probes[index] = probe;
    return !repaired.empty();
}

}  // namespace

SplitProbes bake_probes(const Surfaces& surfaces, const Bounds& motion, const ProbeLighting& lighting,
                        const BakeSettings& settings, const Stage& stage) {
    const Geometry& geometry = surfaces.geometry();
    SplitProbes result{plan_grid(motion, settings.texels_per_metre)};
    const ProbeGrid& grid = result.steady;
    std::vector<Probe> probes(static_cast<size_t>(grid.size.x) * grid.size.y * grid.size.z);
    const int rays = std::clamp(4 * lighting.bounces.samples(), 64, 4096);
    stage.for_each(probes.size(), [&](size_t index) {
        const vec3 position = probe_position(grid, index);
        add_surroundings(surfaces, lighting.bounces, position, rays, probes[index]);
        add_direct_light(geometry, lighting, position, probes[index]);
    });
    while (repair_one_layer(grid.size, probes)) {
    }
    for (const Probe& probe : probes) {
        std::ranges::transform(probe.faces, result.steady.cubes.emplace_back().begin(), &SplitLight::steady);
        std::ranges::transform(probe.faces, result.sun.emplace_back().begin(), &SplitLight::sun);
    }
    return result;
}

SplitProbes even_probes(const Bounds& bounds, const vec3& radiance) {
    AmbientCube cube;
    cube.fill(radiance);
    const vec3 padding(1e-3F * bounds.diagonal());
    return {{{bounds.min - padding, bounds.max + padding}, ivec3(2), std::vector(8, cube)},
            std::vector<AmbientCube>(8)};
}

}  // namespace gnomon::bake
