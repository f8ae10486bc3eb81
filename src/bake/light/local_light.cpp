#include "bake/light/local_light.h"

#include "bake/light/lamp_channels.h"
#include "bake/light/penumbra.h"
#include "scene/light/lights.h"

namespace gnomon::bake {
namespace {

std::vector<const Light*> baked_lamps(std::span<const Light> lights) {
    std::vector<const Light*> lamps;
    for (const Light& light : lights) {
        if (light.bake == LightBake::all) lamps.push_back(&light);
    }
    return lamps;
}

std::vector<const Light*> unmasked_lamps(std::span<const Light> lights) {
    const std::vector<const Light*> masked = masked_lamps(lights);
    const Light* sun = masked_sun(lights);
    std::vector<const Light*> lamps;
    for (const Light& light : lights) {
        if (light.bake == LightBake::indirect && &light != sun && !std::ranges::binary_search(masked, &light))
            lamps.push_back(&light);
    }
    return lamps;
}

void add_emitters(const TexelGrid& grid, const Emitters& emitters, uint32_t samples, LocalLight& result,
                  const ProgressScope& scope) {
    if (emitters.empty()) return;
    result.emitter_importance.resize(grid.texels.size());
    grid.texels.for_each_group(scope, [&](size_t first, size_t end) {
        TexelPoints points(grid);
        LightSampler sampler(grid.geometry().rays());
        LightCut cut;
        for (size_t texel = first; texel < end; ++texel) {
            if (grid.texels[texel].validity == Validity::sealed) continue;
            const Receiver receiver = receiver_of(grid, grid.texels[texel]);
            emitters.find_cut(receiver, cut);
            points.select(texel);
            const TexelLight light = sampler.estimate(emitters, cut, receiver, points, samples);
            result.emitter_importance[texel] = cut.rest_importance();
            result.to_bounce[texel] += light.to_bounce;
            add_to_layer(result.sampled, texel, light);
        }
    });
}

void add_sky_highlights(const TexelGrid& grid, const SkyLight& sky, uint32_t samples, LocalLight& result,
                        const ProgressScope& scope) {
    if (sky.highlights().empty()) return;
    const LightCut whole{.rest = {{}}};
    grid.texels.for_each_group(scope, [&](size_t first, size_t end) {
        TexelPoints points(grid);
        LightSampler sampler(grid.geometry().rays());
        for (size_t texel = first; texel < end; ++texel) {
            if (grid.texels[texel].validity == Validity::sealed) continue;
            points.select(texel);
            const TexelLight light =
                sampler.estimate(sky, whole, {.normal = grid.texels[texel].normal}, points, samples);
            result.to_bounce[texel] += light.to_bounce;
            add_to_layer(result.sampled, texel, light);
        }
    });
}

/// Smooths the noise in the penumbrae of the lamps that were traced one by one. It clears the layer's variances, which
/// nothing else reads.
void smooth_exact_light(const TexelGrid& grid, TracedLayer& layer) {
    if (layer.values.empty()) return;
    std::vector<float> brightness(grid.texels.size());
    parallel_for(brightness.size(), [&](size_t texel) { brightness[texel] = luminance(rgb_at(layer.values, texel)); });
    const std::vector<float> smooth = smooth_penumbrae(grid, brightness, std::exchange(layer.variances, {}));
    parallel_for(brightness.size(), [&](size_t texel) {
        if (!(brightness[texel] > 0)) return;
        const float factor = std::max(smooth[texel], 0.0F) / brightness[texel];
        set_rgb(layer.values, texel, factor * rgb_at(layer.values, texel));
        if (!layer.leans.empty()) layer.leans[texel] *= factor;
    });
}

}  // namespace

LocalLights::LocalLights(std::span<const Light> lights, const Atlas& atlas)
    : baked(baked_lamps(lights), *atlas.geometry),
      masked(masked_lamps(lights), *atlas.geometry),
      unmasked(unmasked_lamps(lights), *atlas.geometry),
      emitters(atlas) {}

LocalLight trace_local_light(const TexelGrid& grid, const LocalLights& lights, const SkyLight& sky, int samples,
                             bool with_leans, const ProgressScope& scope) {
    constexpr int min_samples = 16;         // With fewer, the variance that guides the denoiser is itself noise.
    constexpr uint32_t bounce_samples = 8;  // For light that is seen only after a bounce, which averages it.
    const auto seen_samples = static_cast<uint32_t>(std::max(samples, min_samples));
    const size_t texels = grid.texels.size();
    const bool samples_lamps = lights.baked.size() > exact_baked_lamps;
    const bool samples_others = !lights.emitters.empty() || !sky.highlights().empty();

    LocalLight result;
    if (lights.baked.size() + lights.masked.size() + lights.unmasked.size() == 0 && !samples_others) return result;
    result.to_bounce.assign(texels, vec3(0));
    if (lights.baked.size() > 0) result.exact = black_layer(texels, with_leans);
    if (samples_lamps || samples_others) result.sampled = black_layer(texels, with_leans);
    if (lights.masked.size() > 0) result.masks.resize(texels);

    const auto add_bounce = [&](size_t texel, const LampsAtTexel& lamps) {
        result.to_bounce[texel] += lamps.exact.to_bounce + lamps.rest.to_bounce;
    };
    trace_lamps(grid, lights.baked, {exact_baked_lamps, true, seen_samples}, scope.part(0, 0.3),
                [&](size_t texel, const LampsAtTexel& lamps) {
                    add_bounce(texel, lamps);
                    add_to_layer(result.exact, texel, lamps.exact);
                    if (samples_lamps) add_to_layer(result.sampled, texel, lamps.rest);
                });
    trace_lamps(grid, lights.masked, {channel_candidates, false, bounce_samples}, scope.part(0.3, 0.6),
                [&](size_t texel, const LampsAtTexel& lamps) {
                    add_bounce(texel, lamps);
                    result.masks[texel] = assign_channels(lamps.cut, lamps.traced);
                });
    trace_lamps(grid, lights.unmasked, {.rest_samples = bounce_samples}, scope.part(0.6, 0.6), add_bounce);
    add_emitters(grid, lights.emitters, seen_samples, result, scope.part(0.6, 0.8));
    add_sky_highlights(grid, sky, seen_samples, result, scope.part(0.8, 1));
    smooth_exact_light(grid, result.exact);
    limit_variances(grid, result.sampled);
    return result;
}

}  // namespace gnomon::bake
