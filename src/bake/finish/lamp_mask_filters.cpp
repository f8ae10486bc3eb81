#include "bake/finish/lamp_mask_filters.h"

#include "bake/light/lamp_channels.h"
#include "bake/light/penumbra.h"

namespace gnomon::bake {
namespace {

/// Negative where the lamp has lost its channel.
float visibility_of(const LampMaskTexel& texel, uint16_t id) {
    const auto channel = static_cast<size_t>(std::ranges::find(texel.ids, id) - texel.ids.begin());
    if (channel < texel.ids.size()) return static_cast<float>(texel.visibilities[channel]) / UINT8_MAX;
    return texel.has_lost(id) ? -1 : 0;
}

struct SeamTap {
    LampMaskTexel* texel;
    float weight;  // Negative on the second side.
};

/// The smallest change that closes the seam at one point, with each texel as free as it is far from 0 and 1.
void close_seam(std::span<const SeamTap> footprint, uint16_t id) {
    float difference = 0, freedom = 0;
    for (const SeamTap& tap : footprint) {
        const float visibility = visibility_of(*tap.texel, id);
        if (visibility < 0) return;
        difference += tap.weight * visibility;
        freedom += tap.weight * tap.weight * 4 * visibility * (1 - visibility);
    }
    constexpr float stiffness = 0.3F;  // Keeps one free texel from taking up a sharp edge's whole difference.
    const float force = -difference / (freedom + stiffness);
    for (const SeamTap& tap : footprint) {
        const auto channel = static_cast<size_t>(std::ranges::find(tap.texel->ids, id) - tap.texel->ids.begin());
        if (channel == lamp_channels) continue;
        const float visibility = visibility_of(*tap.texel, id);
        const float change = force * tap.weight * 4 * visibility * (1 - visibility);
        tap.texel->visibilities[channel] = visibility_byte(std::clamp(visibility + change, 0.0F, 1.0F));
    }
}

}  // namespace

void smooth_lamp_masks(const TexelGrid& grid, std::vector<LampMaskTexel>& masks, uint32_t samples) {
    for (const ivec2& axis : smoothing_axes) {
        const std::vector<LampMaskTexel> before = masks;
        parallel_for(masks.size(), [&](size_t texel) {
            for (size_t channel = 0; channel < lamp_channels; ++channel) {
                const uint16_t id = before[texel].ids[channel];
                const float own = static_cast<float>(before[texel].visibilities[channel]) / UINT8_MAX;
                if (own == 0 || own == 1) continue;
                const float smooth =
                    smoothed_along(grid, grid.texels[texel], axis, own, visibility_variance(own, samples),
                                   [&](size_t other) { return visibility_of(before[other], id); });
                masks[texel].visibilities[channel] = visibility_byte(std::min(smooth, 1.0F));
            }
        });
    }
}

void follow_gentle_slopes(const Atlas& atlas, const Plane<LampMaskTexel>& coarse, const TexelGrid& fine,
                          std::span<LampMaskTexel> masks, uint32_t samples) {
    constexpr float gentle_range = 0.2F;
    constexpr float most_noise = 12;  // The squared difference, in variances.
    parallel_for(masks.size(), [&](size_t index) {
        const FlatChart& chart = atlas.charts[fine.texels[index].chart];
        const vec2 place = (vec2(fine.texels[index].coord) + 0.5F) / float{max_lamp_mask_density} - 0.5F;
        for (size_t channel = 0; channel < lamp_channels; ++channel) {
            const uint16_t id = masks[index].ids[channel];
            float smooth = 0, least = 1, most = 0;
            for (int tap = 0; tap < 4 && id != no_lamp; ++tap) {
                const ivec2 coord = ivec2(place) + ivec2(tap % 2, tap / 2);
                const float value = visibility_of(coarse[atlas.cell(chart, glm::min(coord, chart.size - 1))], id);
                const vec2 shares = 1.0F - glm::abs(place - vec2(coord));
                smooth += shares.x * shares.y * value;
                least = std::min(least, value);
                most = std::max(most, value);
            }
            const float difference = smooth - visibility_of(masks[index], id);
            if (least >= 0 && most - least < gentle_range &&
                difference * difference < most_noise * visibility_variance(smooth, samples))
                masks[index].visibilities[channel] = visibility_byte(smooth);
        }
    });
}

void stitch_lamp_masks(const Seams& seams, const Pages& pages, Plane<LampMaskTexel>& plane) {
    constexpr int sweeps = 4;
    std::vector<SeamTap> footprint;
    for (size_t step = 0; step < sweeps * seams.sides.size(); step += 2) {
        footprint.clear();
        for (int tap = 0; tap < 8; ++tap) {
            const Seams::Side& side = seams.sides[step % seams.sides.size() + tap / 4];
            const ivec2 corner(tap % 2, tap / 2 % 2);
            const vec2 shares = 1.0F - glm::abs(side.fraction - vec2(corner));
            const size_t cell = side.first_cell + size_t{1} * (corner.y + 1) * pages.size.x + corner.x + 1;
            if (shares.x * shares.y > 0 && cell < plane.size())
                footprint.push_back({&plane[cell], (tap < 4 ? 1.0F : -1.0F) * shares.x * shares.y});
        }
        if (footprint.empty()) continue;
        for (const uint16_t id : std::ranges::max(footprint, {}, &SeamTap::weight).texel->ids) {
            if (id != no_lamp) close_seam(footprint, id);
        }
    }
}

}  // namespace gnomon::bake
