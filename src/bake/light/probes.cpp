#include "bake/light/probes.h"

#include "bake/light/direct.h"
#include "bake/light/probe_walls.h"
#include "bake/texels/sample_points.h"

namespace gnomon::bake {
namespace {

constexpr float bounds_padding = 1e-3F;  // Of the diagonal. Gives flat bounds a volume.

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
    constexpr float texels_apart = 4;    // Bounced light in the air is smoother than on surfaces.
    constexpr float max_probes = 16384;  // Bounds the time.
    constexpr float max_per_axis = 128;  // Six faces must stack within a 3D texture.
    constexpr float spacing_step = 1.1F;
    const vec3 padding(bounds_padding * std::max(motion.diagonal(), static_cast<float>(1 / texels_per_metre)));
    ProbeGrid probe_grid{{motion.min - padding, motion.max + padding}};
    for (auto spacing = static_cast<float>(texels_apart / texels_per_metre);; spacing *= spacing_step) {
        const vec3 size = glm::clamp(glm::round(probe_grid.bounds.size() / spacing) + 1.0F, 2.0F, max_per_axis);
        probe_grid.size = size;
        if (size.x * size.y * size.z <= max_probes) return probe_grid;
    }
}

ivec3 grid_coord(const ivec3& size, size_t index) {
    return {index % size.x, index / size.x % size.y, index / size.x / size.y};
}

/// The outermost probes are traced from slightly inside the bounds, since the lowest often lie exactly on a floor.
vec3 probe_position(const ProbeGrid& probe_grid, size_t index) {
    const vec3 last = vec3(probe_grid.size - 1);
    constexpr float inset = 0.05F;  // Of the spacing.
    return probe_grid.bounds.min + probe_grid.bounds.size() *
                                       glm::clamp(vec3(grid_coord(probe_grid.size, index)), vec3(inset), last - inset) /
                                       last;
}

void add_sampled_light(const Geometry& geometry, const LightSet& lights, const LightCut& cut, const Receiver& receiver,
                       Probe& probe) {
    constexpr uint32_t samples = 128;
    for (uint32_t index = 0; index < samples && !cut.rest.empty(); ++index) {
        const LightSample sample =
            lights.sample(cut, receiver, {receiver.position}, (index + 0.5) / samples, r2_point(index, 0));
        if (sample.arriving == vec3(0)) continue;
        const vec3 visibility = geometry.rays().light_share(sample.ray);
        probe.add(sample.ray.direction, {sample.arriving * (visibility / (pi * samples))});
    }
}

void add_surroundings(const TexelGrid& grid, const ProbeLighting& lighting, const Receiver& receiver, int count,
                      Probe& probe) {
    const Emitters& emitters = lighting.lights.emitters;
    LightCut cut;
    emitters.find_cut(receiver, cut);
    add_sampled_light(grid.geometry(), emitters, cut, receiver, probe);
    int inside = 0;
    for (int index = 0; index < count; ++index) {
        const Ray ray{receiver.position, sphere_direction(index, count)};
        const Hit hit = grid.geometry().rays().closest_hit(ray, RayKind::light);
        SplitLight radiance = lighting.bounces.radiance_along(ray, hit);
        if (hit) radiance.non_sun += emitters.found_by_chance(receiver, cut.rest_importance(), vec3(0), ray, hit);
        radiance = radiance * grid.geometry().rays().path_weight(ray, hit);
        constexpr float sphere_over_pi = 4;  // The sphere's solid angle, divided by pi as all stored light is.
        probe.add(ray.direction, radiance * (sphere_over_pi / static_cast<float>(count)));
        inside += is_inside(grid.atlas, hit) ? 1 : 0;
    }
    constexpr int buried_one_in = 4;  // The same share of rays as marks a texel as buried.
    probe.buried = buried_one_in * inside > count;
}

void add_lamps(const Geometry& geometry, const Lamps& lamps, const Receiver& receiver, Probe& probe) {
    constexpr uint32_t samples = 16;
    LightCut cut;
    lamps.tree().find_strongest(receiver, exact_baked_lamps, false, cut);
    for (const LightCut::Exact& exact : cut.exact) {
        const Lamps::Lamp& lamp = lamps[exact.light];
        vec3 visibility(0);
        for (uint32_t sample = 0; sample < samples; ++sample)
            visibility += geometry.rays().light_share(lamp.source.ray_from(receiver.position, r2_point(sample, 0)));
        probe.add(lamp.source.arriving_at(receiver.position), {lamp.color * (visibility / (pi * samples))});
    }
    add_sampled_light(geometry, lamps, cut, receiver, probe);
}

void add_sky_highlights(const Geometry& geometry, const SkyLight& sky, const vec3& position, Probe& probe) {
    constexpr uint32_t highlight_samples = 64;
    const std::vector<SkyLight::Highlight>& highlights = sky.highlights();
    for (size_t sample = 0; sample < highlight_samples && !highlights.empty(); ++sample) {
        const SkyLight::Highlight& highlight = highlights[(2 * sample + 1) * highlights.size() / highlight_samples / 2];
        const vec3 visibility = geometry.rays().light_share({position, highlight.direction});
        probe.add(highlight.direction, {highlight.irradiance * (visibility / (pi * highlight_samples))});
    }
}

/// One step of dilation: buried probes take the mean of their valid neighbours. Returns whether any did.
bool dilate_probes(const ivec3& size, std::vector<Probe>& probes) {
    const ivec3 strides(1, size.x, size.x * size.y);
    std::vector<std::pair<size_t, Probe>> repaired;
    for (size_t index = 0; index < probes.size(); ++index) {
        if (!probes[index].buried) continue;
        Probe sum;
        float count = 0;
        for (int side = 0; side < 6; ++side) {
            const int axis = side / 2;
            const int step = side % 2 == 0 ? 1 : -1;
            const int coord = grid_coord(size, index)[axis] + step;
            if (coord < 0 || coord >= size[axis]) continue;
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

SplitProbes bake_probes(const TexelGrid& grid, const Bounds& motion, const ProbeLighting& lighting,
                        const BakeSettings& settings, const ProgressScope& scope) {
    const Geometry& geometry = grid.geometry();
    SplitProbes result{plan_grid(motion, settings.texels_per_metre)};
    const ProbeGrid& probe_grid = result.non_sun;
    std::vector<Probe> probes(static_cast<size_t>(probe_grid.size.x) * probe_grid.size.y * probe_grid.size.z);
    constexpr int rays_per_sample = 4;  // Probes cover the whole sphere and are not denoised.
    constexpr int min_rays = 64;
    constexpr int max_rays = 4096;
    const int rays = std::clamp(rays_per_sample * lighting.bounces.samples(), min_rays, max_rays);
    const vec3 step = probe_grid.bounds.size() / vec3(probe_grid.size - 1);
    result.non_sun.walls.resize(probes.size());
    scope.for_each(probes.size(), [&](size_t index) {
        const Receiver receiver{.position = probe_position(probe_grid, index),
                                .radius = static_cast<float>(receiver_radius / settings.texels_per_metre)};
        const vec3 grid_point = probe_grid.bounds.min + step * vec3(grid_coord(probe_grid.size, index));
        result.non_sun.walls[index] = find_probe_walls(geometry, grid_point, receiver.position, step);
        add_surroundings(grid, lighting, receiver, rays, probes[index]);
        add_lamps(geometry, lighting.lights.baked, receiver, probes[index]);
        add_sky_highlights(geometry, lighting.sky, receiver.position, probes[index]);
    });
    while (dilate_probes(probe_grid.size, probes)) {
    }
    for (const Probe& probe : probes) {
        std::ranges::transform(probe.faces, result.non_sun.cubes.emplace_back().begin(), &SplitLight::non_sun);
        std::ranges::transform(probe.faces, result.sun.emplace_back().begin(), &SplitLight::sun);
    }
    return result;
}

SplitProbes uniform_probes(const Bounds& bounds, const vec3& radiance) {
    AmbientCube cube;
    cube.fill(radiance);
    const vec3 padding(bounds_padding * bounds.diagonal());
    return {{{bounds.min - padding, bounds.max + padding}, ivec3(2), std::vector(8, cube)},
            std::vector<AmbientCube>(8)};
}

}  // namespace gnomon::bake
