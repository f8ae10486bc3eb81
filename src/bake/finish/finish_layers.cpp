#include "bake/finish/finish_layers.h"

#include "bake/finish/denoise.h"
#include "bake/finish/oidn.h"
#include "bake/finish/stitch.h"
#include "bake/finish/thin_walls.h"

namespace gnomon::bake {
namespace {

Plane<vec3> dilate_light(const Surfaces& surfaces, const std::function<vec3(size_t)>& light, const Stage& stage) {
    const auto is_open = [&surfaces](size_t texel) { return surfaces.texels[texel].exposure == Exposure::open; };
    return dilate<vec3>(surfaces, light, is_open, stage);
}

Plane<vec3> finish_plane(const Surfaces& surfaces, const Seams& seams, const std::function<vec3(size_t)>& light,
                         const Stage& stage) {
    Plane<vec3> plane = dilate_light(surfaces, light, stage.part(0, 0.2));
    stitch_light(seams, surfaces.atlas.pages, plane, stage.part(0.2, 0.8));
    darken_light_behind_walls(surfaces, plane, stage.part(0.8, 1));
    plane.resize(surfaces.atlas.pages.kept_texels());
    return plane;
}

void denoise_part_with_oidn(const Surfaces& surfaces, vec3 SplitLight::*part, std::vector<Estimate>& estimates,
                            const Stage& stage) {
    const auto light = [&](size_t texel) { return estimates[texel].mean.*part; };
    const Plane<vec3> plane = denoise_with_oidn(surfaces, dilate_light(surfaces, light, stage.part(0, 0)), stage);
    parallel_for(estimates.size(),
                 [&](size_t texel) { estimates[texel].mean.*part = plane[surfaces.texels[texel].cell]; });
}

}  // namespace

Plane<float> finish_mask(const Surfaces& surfaces, const Seams& seams, const std::vector<Shade>& sun,
                         const Stage& stage) {
    // The mask runs on a little past the terminator: N.L darkens there already.
    const auto trusted = [&](size_t texel) {
        return sun[texel].facing && surfaces.texels[texel].exposure == Exposure::open;
    };
    // Averaging over the texel and then filtering blur an edge twice. Stepping away from the neighbours undoes one.
    const auto sharpened = [&](size_t texel) {
        constexpr float strength = 0.08F;
        const float own = sun[texel].visible;
        if (own == 0 || own == 1) return own;
        float excess = 0;
        for (const ivec2& side : four_sides) {
            const int32_t first = surfaces.neighbour(surfaces.texels[texel], side);
            const int32_t second = surfaces.neighbour(surfaces.texels[texel], -side);
            if (first >= 0 && second >= 0 && trusted(first) && trusted(second)) excess += own - sun[first].visible;
        }
        return std::clamp(own + strength * excess, 0.0F, 1.0F);
    };
    Plane<float> mask = dilate<float>(surfaces, sharpened, trusted, stage.part(0, 0.2));
    stitch_mask(seams, surfaces.atlas.pages, mask, stage.part(0.2, 0.8));
    darken_mask_behind_walls(surfaces, mask, stage.part(0.8, 1));
    mask.resize(surfaces.atlas.pages.kept_texels());
    return mask;
}

void denoise(const Surfaces& surfaces, Denoiser denoiser, std::vector<Estimate>& estimates, const Stage& stage) {
    if (denoiser == Denoiser::guided) denoise_guided(surfaces, estimates, stage);
    if (denoiser == Denoiser::oidn) {
        denoise_part_with_oidn(surfaces, &SplitLight::steady, estimates, stage.part(0, 0.5));
        denoise_part_with_oidn(surfaces, &SplitLight::sun, estimates, stage.part(0.5, 1));
    }
}

LightPlanes finish_light(const Surfaces& surfaces, const Seams& seams, const std::vector<Estimate>& estimates,
                         const std::vector<vec3>& direct, const Stage& stage) {
    const auto steady = [&](size_t texel) {
        return estimates[texel].mean.steady + (direct.empty() ? vec3(0) : direct[texel]);
    };
    const auto sun = [&](size_t texel) { return estimates[texel].mean.sun; };
    return {finish_plane(surfaces, seams, steady, stage.part(0, 0.5)),
            finish_plane(surfaces, seams, sun, stage.part(0.5, 1))};
}

}  // namespace gnomon::bake
