#include "bake/finish/finish_layers.h"

#include "bake/finish/denoise.h"
#include "bake/finish/oidn.h"
#include "bake/finish/stitch.h"
#include "bake/finish/thin_walls.h"
#include "core/memory.h"

namespace gnomon::bake {
namespace {

/// Less than this, in a texel within a solid, has come through cracks. It is removed, since the renderer knows a hidden
/// face by its having no light at all: see shaders/forward/fill_cracks.frag.
float stray_light_of(const TexelGrid& grid, const TracedLayer& layer) {
    constexpr double share =
        0.0015;  // Of the geometric mean, which a bright outside does not raise far over a dim room.
    dvec2 sum(0);
    for (size_t texel = 0; texel < grid.texels.size(); texel += 7) {
        const float light = luminance(rgb_at(layer.values, texel));
        if (grid.texels[texel].validity == Validity::valid && light > 0) sum += dvec2(std::log(light), 1);
    }
    return sum.y > 0 ? static_cast<float>(share * std::exp(sum.x / sum.y)) : 0;
}

Plane<vec3> dilate_vectors(const TexelGrid& grid, const TracedLayer& layer, const ProgressScope& scope) {
    const auto is_valid = [&grid](size_t texel) { return grid.texels[texel].validity == Validity::valid; };
    const float stray = layer.format.quantity == Quantity::irradiance ? stray_light_of(grid, layer) : 0;
    const auto light = [&](size_t texel) {
        const vec3 value = rgb_at(layer.values, texel);
        return is_valid(texel) || luminance(value) >= stray ? value : vec3(0);
    };
    Plane<vec3> plane(grid.atlas.pages.texels(), vec3(0));
    dilate<vec3>(grid, light, is_valid, plane, scope);
    return plane;
}

Plane<vec3> finish_vectors(const TexelGeometry& texel_geometry, const TracedLayer& layer, const ProgressScope& scope) {
    Plane<vec3> plane = dilate_vectors(texel_geometry.grid, layer, scope.part(0, 0.2));
    stitch_light(texel_geometry.seams, texel_geometry.grid.atlas.pages, plane, scope.part(0.2, 0.8));
    if (layer.format.quantity == Quantity::irradiance)
        darken_light_behind_walls(texel_geometry.grid, plane, scope.part(0.8, 1));
    return plane;
}

/// The values of the cells that the grid has no texels for.
Plane<float> background_of(const Pages& pages, const TracedLayer& layer, int channel) {
    const bool is_tint = layer.format.quantity == Quantity::tint;
    Plane<float> plane(pages.texels(), is_tint ? 1 : 0);
    if (layer.coarse == nullptr) return plane;
    const size_t density = layer.format.density;
    const size_t width = pages.size.x;
    parallel_for(pages.rows, [&](size_t y) {
        for (size_t x = 0; x < width / density; ++x) {
            const size_t index = (y / density * (width / density) + x) * layer.coarse->channels + channel;
            std::fill_n(&plane[y * width + x * density], density,
                        is_tint ? linear_from_srgb(static_cast<float>(layer.coarse->bytes[index]) / UINT8_MAX)
                                : layer.coarse->floats[index]);
        }
    });
    return plane;
}

Plane<float> finish_visibility(const TexelGeometry& texel_geometry, const TracedLayer& layer, int channel,
                               const ProgressScope& scope) {
    const TexelGrid& grid = texel_geometry.grid;
    const auto traced = [&](size_t texel) { return layer.values[texel * layer.format.channels + channel]; };
    // Dilation extends the lit side a little past the terminator, which N.L darkens already.
    const auto is_valid = [&](size_t texel) {
        return layer.facing[texel * layer.format.channels + channel] != 0 &&
               grid.texels[texel].validity == Validity::valid;
    };
    // An edge is blurred twice: by averaging over the texel, and by the filter. An unsharp mask undoes the first.
    const auto sharpened = [&](size_t texel) {
        constexpr float strength = 0.08F;  // About 1/12, the variance of a box one texel wide.
        const float own = traced(texel);
        if (own == 0 || own == 1) return own;
        float excess = 0;
        for (const ivec2& side : four_sides) {
            const int32_t first = grid.neighbour(grid.texels[texel], side);
            const int32_t second = grid.neighbour(grid.texels[texel], -side);
            if (first >= 0 && second >= 0 && is_valid(first) && is_valid(second)) excess += own - traced(first);
        }
        return std::clamp(own + strength * excess, 0.0F, 1.0F);
    };
    Plane<float> mask = background_of(grid.atlas.pages, layer, channel);
    if (layer.format.quantity == Quantity::tint) {
        dilate<float>(grid, traced, is_valid, mask, scope);
        return mask;
    }
    dilate<float>(grid, sharpened, is_valid, mask, scope.part(0, 0.2));
    stitch_mask(texel_geometry.seams, grid.atlas.pages, mask, scope.part(0.2, 0.8));
    release_free_memory();  // The fine mask is where a bake's memory peaks.
    darken_mask_behind_walls(grid, mask, scope.part(0.8, 1));
    return mask;
}

/// Sets one channel of every cell to `value(cell)`.
template <typename Value>
void store_channel(BakedLayer& layer, LayerStorage storage, size_t cells, int channel, const Value& value) {
    if (storage == LayerStorage::floats) layer.floats.resize(cells * layer.channels);
    if (storage == LayerStorage::bytes) layer.bytes.resize(cells * layer.channels);
    parallel_for(layer.floats.size() / layer.channels,
                 [&](size_t cell) { layer.floats[cell * layer.channels + channel] = value(cell); });
    parallel_for(layer.bytes.size() / layer.channels, [&](size_t cell) {
        layer.bytes[cell * layer.channels + channel] =
            static_cast<uint8_t>(std::lround(std::clamp(value(cell), 0.0F, 1.0F) * UINT8_MAX));
    });
}

}  // namespace

void denoise(const TexelGrid& grid, Denoiser denoiser, std::span<TracedLayer> layers, const ProgressScope& scope) {
    std::vector<TracedLayer*> noisy;
    for (TracedLayer& layer : layers) {
        if (layer.format.denoise) noisy.push_back(&layer);
    }
    if (denoiser == Denoiser::guided) denoise_guided(grid, noisy, scope);
    if (denoiser != Denoiser::oidn) return;
    std::vector<Plane<vec3>> planes;
    for (size_t index = 0; index < noisy.size(); ++index) {
        const ProgressScope part = scope.part(1.0 * index / noisy.size(), (index + 1.0) / noisy.size());
        planes.push_back(denoise_with_oidn(grid, dilate_vectors(grid, *noisy[index], part.part(0, 0)), part));
    }
    // The network has no weights to filter the leans with, so they come from the guided filter.
    if (!noisy.empty() && !noisy.front()->leans.empty()) denoise_guided(grid, noisy, scope.part(1, 1));
    for (size_t index = 0; index < noisy.size(); ++index) {
        TracedLayer& layer = *noisy[index];
        parallel_for(grid.texels.size(), [&](size_t texel) {
            const vec3& light = planes[index][grid.texels[texel].cell];
            const float guided = luminance(rgb_at(layer.values, texel));
            if (!layer.leans.empty() && guided > 0) layer.leans[texel] *= luminance(light) / guided;
            set_rgb(layer.values, texel, light);
        });
    }
}

void add_light_of(const TracedLayer& source, TracedLayer& target) {
    parallel_for(source.values.size(), [&](size_t index) { target.values[index] += source.values[index]; });
    parallel_for(source.leans.size(), [&](size_t texel) { target.leans[texel] += source.leans[texel]; });
}

TracedLayer direction_of(const TracedLayer& light, const LayerFormat& format) {
    TracedLayer layer{format, std::vector<float>(light.values.size())};
    parallel_for(light.leans.size(), [&](size_t texel) {
        const float brightness = luminance(rgb_at(light.values, texel));
        const vec3 lean = brightness > 0 ? light.leans[texel] / brightness : vec3(0);
        const vec3 stored = (float{direction_zero} + direction_steps * lean) / float{UINT8_MAX};
        set_rgb(layer.values, texel, glm::clamp(stored, 0.0F, 1.0F));
    });
    return layer;
}

BakedLayer finish_layer(const TexelGeometry& texel_geometry, const TracedLayer& layer, const ProgressScope& scope) {
    const LayerFormat& format = layer.format;
    BakedLayer baked{std::string(format.name), format.channels, format.density};
    const size_t cells = texel_geometry.grid.atlas.pages.stored_cells();
    if (format.quantity == Quantity::irradiance || format.quantity == Quantity::direction) {
        const Plane<vec3> plane = finish_vectors(texel_geometry, layer, scope);
        for (int channel = 0; channel < 3; ++channel) {
            store_channel(baked, format.storage, cells, channel, [&](size_t cell) { return plane[cell][channel]; });
        }
        return baked;
    }
    for (int channel = 0; channel < format.channels; ++channel) {
        const ProgressScope part = scope.part(1.0 * channel / format.channels, (channel + 1.0) / format.channels);
        const Plane<float> plane = finish_visibility(texel_geometry, layer, channel, part);
        store_channel(baked, format.storage, cells, channel, [&](size_t cell) {
            return format.quantity == Quantity::tint ? srgb_from_linear(plane[cell]) : plane[cell];
        });
    }
    return baked;
}

}  // namespace gnomon::bake
