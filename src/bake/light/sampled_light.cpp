#include "bake/light/sampled_light.h"

#include "trace/sampling.h"

namespace gnomon::bake {

TexelLight LightSampler::estimate(const LightSet& lights, const LightCut& cut, const Receiver& receiver,
                                  TexelPoints& points, uint32_t samples) {
    if (cut.rest.empty()) return {};
    rays_.clear();
    unshadowed_.clear();
    // Samples come in pairs that share a point of the texel. Either half is then a stratified estimate of its own, and
    // their difference measures the noise of choosing lights, not the shadow edges within the texel.
    const uint32_t count = samples + samples % 2;
    const double jitter = unit_float(mix_bits(~static_cast<uint32_t>(points.texel())));
    for (uint32_t index = 0; index < count; ++index) {
        const SurfacePoint point = points[index / 2];
        const LightSample sample =
            lights.sample(cut, receiver, point, (index + jitter) / count, r2_point(index, points.texel()));
        const float cosine = glm::dot(sample.ray.direction, point.normal);
        if (cosine <= 0 || sample.arriving == vec3(0)) continue;
        rays_.push_back(sample.ray);
        unshadowed_.push_back({sample.arriving * (cosine / (pi * count)), sample.indirect, index % 2 == 1});
    }
    shares_.resize(rays_.size());
    scene_.transmittances(rays_, shares_);

    TexelLight sum;
    float squares = 0;
    float disagreement = 0;
    for (size_t index = 0; index < rays_.size(); ++index) {
        vec3 light = shares_[index] * unshadowed_[index].light;
        if (shares_[index] > 0) light *= scene_.tint(rays_[index]);
        const float brightness = luminance(light);
        sum.light += light;
        sum.to_bounce += unshadowed_[index].indirect * light;
        sum.lean += lean_of(brightness, rays_[index].direction, receiver.normal);
        squares += brightness * brightness;
        disagreement += unshadowed_[index].is_odd ? brightness : -brightness;
    }
    constexpr float min_share = 0.1F;  // Of the variance of random samples: stratified ones seldom do better.
    const float mean = luminance(sum.light);
    sum.variance = disagreement * disagreement + min_share * std::max(squares - mean * mean / count, 0.0F);
    return sum;
}

TracedLayer black_layer(size_t texels, bool with_leans) {
    constexpr float tolerated_noise = 0.003F;
    return {.format = light_layer,
            .values = std::vector<float>(3 * texels),
            .variances = std::vector<float>(texels),
            .tolerated_noise = tolerated_noise,
            .leans = std::vector(with_leans ? texels : 0, vec3(0))};
}

void add_to_layer(TracedLayer& layer, size_t texel, const TexelLight& light) {
    set_rgb(layer.values, texel, rgb_at(layer.values, texel) + light.light);
    layer.variances[texel] += light.variance;
    if (!layer.leans.empty()) layer.leans[texel] += light.lean;
}

void limit_variances(const TexelGrid& grid, TracedLayer& layer) {
    parallel_for(layer.variances.size(), [&](size_t index) {
        float sum = 0;
        float count = 0;
        for (const ivec2& side : four_sides) {  // In opposite pairs, so that a gradient cancels.
            const int32_t other = grid.neighbour(grid.texels[index], side);
            if (other < 0 || grid.neighbour(grid.texels[index], -side) < 0) continue;
            sum += luminance(rgb_at(layer.values, other));
            ++count;
        }
        if (count == 0) return;
        const float residual = luminance(rgb_at(layer.values, index)) - sum / count;
        layer.variances[index] = std::min(layer.variances[index], residual * residual / (1 + 1 / count));
    });
}

}  // namespace gnomon::bake
