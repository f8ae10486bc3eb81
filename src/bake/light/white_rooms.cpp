#include "bake/light/white_rooms.h"

#include <algorithm>

#include "core/parallel.h"

namespace gnomon::bake {
namespace {

// Shares of the light that the usual bounces lose: those of closed rooms with albedos of 0.58 and 0.77.
constexpr float tolerated_loss = 0.2F, white_loss = 0.45F;
constexpr float final_loss = 0.02F;
constexpr int most_bounces = 64;  // Enough for an albedo of 0.94.

/// For each group: what is left of an even light after the usual bounces, in its strongest channel.
std::vector<float> losses_of(const Texels& texels, const StoredRays& rays, int rays_per_texel,
                             std::span<const vec3> albedos) {
    std::vector<vec3> reflected(albedos.begin(), albedos.end()), next(albedos.size());
    std::vector<float> losses(texels.group_count());
    for (int bounce = 0; bounce < usual_bounces; ++bounce) {
        parallel_for(losses.size(), [&](size_t group) {
            const auto [first, end] = texels.group_range(group);
            vec3 left(0);
            for (size_t texel = first; texel < end; ++texel) left = rays.with_all_found(left, reflected, texel);
            left /= static_cast<float>((end - first) * rays_per_texel);
            for (size_t texel = first; texel < end; ++texel) next[texel] = left * albedos[texel];
            losses[group] = std::max({left.r, left.g, left.b});
        });
        reflected.swap(next);
    }
    return losses;
}

}  // namespace

WhiteRooms find_white_rooms(const Texels& texels, const StoredRays& rays, int rays_per_texel,
                            std::span<const vec3> albedos) {
    const std::vector<float> losses = losses_of(texels, rays, rays_per_texel, albedos);
    WhiteRooms rooms;
    float worst = tolerated_loss;
    for (uint32_t group = 0; group < losses.size(); ++group) {
        if (losses[group] <= tolerated_loss) continue;
        const float share = std::min((losses[group] - tolerated_loss) / (white_loss - tolerated_loss), 1.0F);
        rooms.groups.push_back({group, share});
        worst = std::max(worst, losses[group]);
    }
    const float kept_a_bounce = std::pow(worst, 1.0F / usual_bounces);
    int bounces = usual_bounces;
    for (; worst > final_loss && bounces < most_bounces && !rooms.groups.empty(); ++bounces) worst *= kept_a_bounce;
    rooms.further_bounces = bounces - usual_bounces;
    return rooms;
}

}  // namespace gnomon::bake
