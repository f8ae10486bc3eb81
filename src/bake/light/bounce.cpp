#include "bake/light/bounce.h"

#include <numeric>

#include "bake/light/albedo.h"
#include "bake/light/group_sampler.h"
#include "bake/light/white_rooms.h"
#include "bake/texels/sample_points.h"

namespace gnomon::bake {
namespace {

constexpr float hidden_share = 0.2F;  // A group is hidden if more of its rays than this hit solids from within.

constexpr int texels_per_square = 4;  // Which share their rays at half density.

/// How many of a group's samples count for each texel.
int samples_per_texel(int samples, bool half_density) {
    return half_density ? stored_rays + (samples - stored_rays) / texels_per_square : samples;
}

/// How many texels the denoiser can average here without flattening the light. Light is smooth over about the harmonic
/// mean of the distances to other surfaces (Ward, Rubinstein and Clear, 1988).
float texels_to_average(const TexelGrid& grid, size_t group, float mean_nearness) {
    constexpr float most = 256;
    const auto [first, end] = grid.texels.group_range(group);
    vec3 normals(0);
    for (size_t index = first; index < end; ++index) normals += grid.texels[index].normal;
    // Over a surface that turns by a radians across the group, this is a^2 / 24.
    const float bend = 1 - glm::length(normals) / static_cast<float>(end - first);
    return std::clamp(1 / (mean_nearness * mean_nearness + 8 * bend + 1 / most), 1.0F, most);
}

/// A texel's few stored rays are noisy, and the surfaces next to it would show that as blotches. So the texels of a
/// tile share their rays, unless the surface bends or meets a wall there.
void average_within_tiles(const TexelGrid& grid, size_t first, std::span<SplitLight> light) {
    constexpr int side = 4;
    for (size_t start = 0, end = 0; start < light.size(); start = end) {
        const Texel& leader = grid.texels[first + start];
        SplitLight sum;
        bool is_open = true;
        for (end = start; end < light.size(); ++end) {
            const Texel& texel = grid.texels[first + end];
            if (texel.chart != leader.chart || (ivec2(texel.coord) - 1) / side != (ivec2(leader.coord) - 1) / side)
                break;
            is_open = is_open && texel.validity == Validity::valid && !texel.crossed_by_wall &&
                      glm::dot(texel.normal, leader.normal) > smooth_cosine;
            sum += light[end];
        }
        if (is_open) std::ranges::fill(light.subspan(start, end - start), sum * (1 / static_cast<float>(end - start)));
    }
}

}  // namespace

template <typename Take>
void BounceTracer::trace(std::span<const uint32_t> groups, int first, int count, const ProgressScope& scope,
                         const Take& take) const {
    // Buried texels are seldom seen, so they get only the first samples.
    const Validity deepest = first == 0 ? Validity::buried : Validity::valid;
    scope.for_each(groups.size(), [&](size_t listed) {
        const Guide& guide = guides_[groups[listed]];
        GroupSampler group(grid_, groups[listed], guide.empty() ? nullptr : &guide, settings_.samples, deepest,
                           half_density_[groups[listed]] != 0);
        if (group.count() == 0) return;
        scope.progress.throw_if_cancelled();
        group.choose_points(first, count);
        PerLane<Ray> rays;
        PerLane<float> weights;
        PerLane<Hit> hits;
        PerLane<int32_t> hit_texels;
        hit_texels.fill(-1);
        PerLane<SplitLight> reflected;
        for (int sample = first; sample < first + count; ++sample) {
            for (size_t lane = 0; lane < group.count(); ++lane) {
                const GatherRay next = group.ray(lane, sample);
                rays[lane] = next.ray;
                weights[lane] = next.weight;
            }
            rays_.closest_hits(std::span(rays).first(group.count()), RayKind::light, hits);
            if (settings_.bounces != 0) grid_.texels_at(std::span(hits).first(group.count()), hit_texels);
            // In a loop of its own, so that the cache misses overlap.
            for (size_t lane = 0; lane < group.count(); ++lane)
                reflected[lane] = hit_texels[lane] >= 0 ? reflected_[hit_texels[lane]] : SplitLight{};
            for (size_t lane = 0; lane < group.count(); ++lane) {
                const SampleHit met{rays[lane],
                                    hits[lane],
                                    hit_texels[lane],
                                    reflected[lane],
                                    group.point(lane, sample).normal,
                                    rays_.path_weight(rays[lane], hits[lane]),
                                    weights[lane]};
                for (const size_t texel : group.texels(lane)) take(texel, sample, met);
            }
        }
    });
}

BounceTracer::BounceTracer(const TexelGrid& grid, const BounceSources& sources, const BakeSettings& settings,
                           bool with_leans, const std::vector<SplitLight>& direct, const ProgressScope& scope)
    : grid_(grid),
      sources_(sources),
      rays_(grid.geometry().rays().meshes(), grid.geometry().scene(), Traversal::fast),
      has_emission_(std::ranges::any_of(grid.geometry().scene().materials,
                                        [](const Material& material) { return material.emission != vec3(0); })),
      settings_(settings),
      samples_(std::min(settings.samples, stored_rays)),
      reflected_(grid.texels.size()),
      sums_(grid.texels.size()),
      leans_(with_leans ? grid.texels.size() : 0),
      guides_(grid.texels.group_count()),
      surroundings_(guides_.size()),
      group_samples_(guides_.size(), samples_),
      half_density_(guides_.size()),
      unsettled_(guides_.size()) {
    std::iota(unsettled_.begin(), unsettled_.end(), 0U);
    StoredRays rays;
    rays.hit_texels.resize(sums_.size());
    rays.unbounced.resize(sums_.size());
    rays.leans.resize(leans_.size());
    rays.weights.resize(rays_.has_glass() ? sums_.size() : 0);
    rays.guide_weights.resize(guides_.size());
    rays.brightest_escapes.resize(guides_.size());
    trace_first_rays(unsettled_, rays, scope.part(0, 0.6));
    const auto bounces = static_cast<int>(settings.bounces.value_or(usual_bounces));
    const std::vector<vec3> albedos = bounces > 0 ? find_albedos(grid_, scope.part(0.6, 0.7)) : std::vector<vec3>();
    if (bounces > 0) reflect(rays, direct, albedos, 0);

    dvec2 totals(0);
    for (size_t texel = 0; texel < sums_.size(); ++texel)
        totals += reflected_[texel].luminances() + sums_[texel].luminances() / static_cast<float>(samples_);
    for (int part = 0; part < 2; ++part)
        balance_[part] =
            totals[part] > 0 ? static_cast<float>(std::min(static_cast<double>(sums_.size()) / totals[part], 1e15)) : 0;

    if (samples_ == stored_rays) guides_ = find_guides(grid_, first_look(rays), scope.part(0.7, 0.8));
    std::vector<uint32_t> guided = unsettled_;
    std::erase_if(guided, [&](uint32_t group) { return guides_[group].empty(); });
    trace_first_rays(guided, rays, scope.part(0.8, 0.9));
    for (int bounce = guided.empty() ? 1 : 0; bounce < bounces; ++bounce) {
        scope.progress.throw_if_cancelled();
        reflect(rays, direct, albedos, bounce);
    }
    if (!settings.bounces) fill_white_rooms(rays, direct, albedos, scope.progress);
    scope.part(0.9, 1).for_each(sums_.size(), [&](size_t texel) {
        for (int sample = 0; sample < stored_rays; ++sample) {
            if (rays.hit_texels[texel][sample] < 0) continue;
            const SplitLight found = rays.found(reflected_, texel, sample);
            sums_[texel].add(found, sample);
            if (with_leans) add_lean(texel, found, vec3(rays.leans[texel][sample]) / direction_steps);
        }
    });
}

void BounceTracer::trace_first_rays(std::span<const uint32_t> groups, StoredRays& rays, const ProgressScope& scope) {
    parallel_for(groups.size(), [&](size_t listed) {
        const uint32_t group = groups[listed];
        if (!guides_[group].empty()) rays.guide_weights[group].resize(Texels::group_size * stored_rays);
        for (auto [texel, end] = grid_.texels.group_range(group); texel < end; ++texel) {
            rays.hit_texels[texel].fill(-1);
            rays.unbounced[texel] = vec3(0);
            sums_[texel] = {};
            if (!leans_.empty()) leans_[texel] = {vec3(0), vec3(0)};
        }
    });
    trace(groups, 0, samples_, scope, [&](size_t texel, int sample, const SampleHit& met) {
        const size_t group = texel / Texels::group_size;
        const vec3 found = met.guide_weight * met.weight *
                           (met.hit ? emission_of(texel, met) : sources_.sky.diffuse_radiance(met.ray.direction));
        if (guides_[group].empty()) {
            constexpr float share = 1.0F / (Texels::group_size * stored_rays);
            surroundings_[group].nearness +=
                share / std::max(met.hit.distance * grid_.chart_of(grid_.texels[texel]).density, 1.0F);
            if (is_inside(grid_.atlas, met.hit)) surroundings_[group].inside += share;
            StoredRays::Escape& brightest = rays.brightest_escapes[group];
            if (!met.hit && luminance(found) > brightest.radiance) brightest = {met.ray, luminance(found)};
        } else {
            rays.guide_weights[group][texel % Texels::group_size * stored_rays + sample] = met.guide_weight;
        }
        if (!rays.weights.empty())
            rays.weights[texel][sample] = glm::round(glm::min(weight_steps * met.weight, float{UINT8_MAX}));
        rays.hit_texels[texel][sample] = met.hit_texel;
        rays.unbounced[texel] += found;
        sums_[texel].add({found}, sample);
        if (leans_.empty()) return;
        const vec3 lean = lean_of(1, met.ray.direction, met.normal);
        // A ray that was mirrored above its triangle can lean a little more than a byte holds.
        rays.leans[texel][sample] = glm::round(glm::clamp(direction_steps * lean, -float{INT8_MAX}, float{INT8_MAX}));
        add_lean(texel, {found}, lean);
    });
}

BounceTracer::GroupLight BounceTracer::reflected_by(size_t group, const StoredRays& rays,
                                                    std::span<const SplitLight> direct, std::span<const vec3> albedos,
                                                    int bounce) const {
    const auto [first, end] = grid_.texels.group_range(group);
    GroupLight light;
    for (size_t texel = first; texel < end; ++texel) {
        const SplitLight unbounced{rays.unbounced[texel]};
        light[texel - first] = bounce > 0 ? rays.with_all_found(unbounced, reflected_, texel) : unbounced;
    }
    average_within_tiles(grid_, first, std::span(light).first(end - first));
    for (size_t texel = first; texel < end; ++texel) {
        SplitLight arriving = light[texel - first] * (1.0F / static_cast<float>(samples_));
        light[texel - first] = (arriving += direct[texel]) * albedos[texel];
    }
    return light;
}

void BounceTracer::reflect(const StoredRays& rays, std::span<const SplitLight> direct, std::span<const vec3> albedos,
                           int bounce) {
    std::vector<SplitLight> next(reflected_.size());
    parallel_for(guides_.size(), [&](size_t group) {
        const auto [first, end] = grid_.texels.group_range(group);
        std::copy_n(reflected_by(group, rays, direct, albedos, bounce).begin(), end - first, &next[first]);
    });
    reflected_ = std::move(next);
}

void BounceTracer::fill_white_rooms(const StoredRays& rays, std::span<const SplitLight> direct,
                                    std::span<const vec3> albedos, const Progress& progress) {
    const WhiteRooms rooms = find_white_rooms(grid_.texels, rays, samples_, albedos);
    std::vector<GroupLight> usual(rooms.groups.size()), next(rooms.groups.size());
    const auto for_each_texel = [&](const auto& body) {
        parallel_for(next.size(), [&](size_t listed) {
            const auto [first, end] = grid_.texels.group_range(rooms.groups[listed].index);
            for (size_t texel = first; texel < end; ++texel) body(reflected_[texel], listed, texel - first);
        });
    };
    for_each_texel([&](const SplitLight& light, size_t listed, size_t i) { usual[listed][i] = light; });
    for (int bounce = usual_bounces; bounce < usual_bounces + rooms.further_bounces; ++bounce) {
        progress.throw_if_cancelled();
        parallel_for(next.size(), [&](size_t listed) {
            next[listed] = reflected_by(rooms.groups[listed].index, rays, direct, albedos, bounce);
        });
        for_each_texel([&](SplitLight& light, size_t listed, size_t i) { light = next[listed][i]; });
    }
    for_each_texel([&](SplitLight& light, size_t listed, size_t i) {
        const float share = rooms.groups[listed].share;
        (light = light * share) += usual[listed][i] * (1 - share);
    });
}

void BounceTracer::look_at_group(const StoredRays& rays, size_t group, FirstLook& look,
                                 std::vector<BrightPoint>& bright) const {
    constexpr size_t trimmed = 6;
    look.is_hidden[group] = surroundings_[group].inside > hidden_share;
    if (look.is_hidden[group] != 0) return;
    const auto [first, end] = grid_.texels.group_range(group);
    std::array<std::pair<float, int32_t>, trimmed> brightest{};  // Descending: a radiance, and its texel or -1.
    float sum = 0, squares = 0;
    const auto add = [&](float radiance, int32_t source) {
        sum += radiance;
        std::pair entry(radiance, source);
        for (size_t place = 0; place < trimmed && radiance > brightest.back().first; ++place) {
            if (entry.first > brightest[place].first) std::swap(entry, brightest[place]);
        }
    };
    for (size_t texel = first; texel < end; ++texel) {
        add(balance_.x * luminance(rays.unbounced[texel]), -1);
        squares += balance_.x * sums_[texel].squares().x * balance_.x;
        for (const int32_t source : rays.hit_texels[texel]) {
            const float radiance = source < 0 ? 0 : glm::dot(balance_, reflected_[source].luminances());
            add(radiance, source);
            squares += radiance * radiance;
        }
    }
    for (const auto& [radiance, source] : brightest) sum -= radiance;
    const auto count = static_cast<float>((end - first) * stored_rays);
    const float least = bright_ratio * (look.levels[group] = std::max(sum, 0.0F) / count);
    look.mean_squares[group] = squares / count;
    for (const auto& [radiance, source] : brightest) {
        if (source < 0 || radiance <= least) continue;
        bright.push_back({grid_.texels[source].position, radiance, 1 / grid_.chart_of(grid_.texels[source]).density});
    }
    // Sky that more than a few rays find is part of the level.
    const StoredRays::Escape& escape = rays.brightest_escapes[group];
    if (balance_.x * escape.radiance <= least) return;
    if (const std::optional<vec3> opening = find_opening(rays_, escape.ray))
        bright.push_back({*opening, balance_.x * escape.radiance, 1 / grid_.chart_of(grid_.texels[first]).density});
}

FirstLook BounceTracer::first_look(const StoredRays& rays) const {
    FirstLook look{.levels = std::vector<float>(guides_.size()), .mean_squares = std::vector<float>(guides_.size())};
    look.is_hidden.resize(guides_.size());
    std::vector<std::vector<BrightPoint>> by_group(guides_.size());
    parallel_for(by_group.size(), [&](size_t group) { look_at_group(rays, group, look, by_group[group]); });
    for (const auto& some : by_group) look.bright_points.insert(look.bright_points.end(), some.begin(), some.end());
    look.radiance_along = [this](const Ray& ray) {
        return glm::dot(balance_, radiance_along(ray, rays_.closest_hit(ray, RayKind::light)).luminances());
    };
    return look;
}

SplitLight BounceTracer::radiance_of(const SampleHit& sample_hit) const {
    if (!sample_hit.hit) return {sources_.sky.diffuse_radiance(sample_hit.ray.direction)};
    return sample_hit.reflected;
}

vec3 BounceTracer::emission_of(size_t texel, const SampleHit& sample_hit) const {
    if (!has_emission_ || !sample_hit.hit || grid_.geometry().material(sample_hit.hit).emission == vec3(0))
        return vec3(0);
    const float importance = sources_.emitter_importance.empty() ? 0 : sources_.emitter_importance[texel];
    return sources_.emitters.found_by_chance(receiver_of(grid_, grid_.texels[texel]), importance, sample_hit.normal,
                                             sample_hit.ray, sample_hit.hit);
}

void BounceTracer::add_lean(size_t texel, const SplitLight& light, const vec3& unit_lean) {
    leans_[texel][0] += luminance(light.non_sun) * unit_lean;
    leans_[texel][1] += luminance(light.sun) * unit_lean;
}

SplitLight BounceTracer::radiance_along(const Ray& ray, const Hit& hit) const {
    int32_t hit_texel = -1;
    grid_.texels_at({&hit, 1}, {&hit_texel, 1});
    return radiance_of({ray, hit, hit_texel, hit_texel >= 0 ? reflected_[hit_texel] : SplitLight{}});
}

int BounceTracer::samples_after_next_round() const {
    constexpr int shortest_round = 24;  // Each round clips the texels again.
    constexpr int longest_round = 256;  // Bounds the wait for a preview.
    return std::min(samples_ + std::clamp(samples_, shortest_round, longest_round), settings_.samples);
}

// A group is judged by all those round it. By its own rays alone, one that had missed a bright spot would stop, and
// the light would come out too dark.
void BounceTracer::drop_settled_groups() {
    // The noise that may remain after denoising, as a share of the light, is this over the root of `bake.samples`.
    constexpr float noise_scale = 0.2F;
    std::vector<float> variances(guides_.size());  // Of one sample, over the squared mean.
    std::vector<float> means(guides_.size());      // Over that of the whole scene.
    parallel_for(variances.size(), [&](size_t group) {
        vec2 light(0), squares(0);
        float count = 0;
        for (auto [texel, end] = grid_.texels.group_range(group); texel < end; ++texel) {
            if (grid_.texels[texel].validity != Validity::valid) continue;
            light += sums_[texel].luminances();
            squares += sums_[texel].squares();
            count += static_cast<float>(group_samples_[group]);
        }
        const float sum = glm::dot(balance_, light);
        if (!(sum > 0)) return;
        means[group] = sum / count;
        const vec2 shares = balance_ / sum;
        variances[group] = glm::dot(shares * glm::max(count * squares - light * light, 0.0F), shares);
    });
    const float tolerated = noise_scale * noise_scale / static_cast<float>(settings_.samples);
    std::vector<uint8_t> is_settled(guides_.size());
    parallel_for(unsettled_.size(), [&](size_t listed) {
        const uint32_t group = unsettled_[listed];
        const float texels = texels_to_average(grid_, group, surroundings_[group].nearness);
        const float variance = grid_.mean_near(group, variances);
        // The spaces within walls get only stray light through cracks, which more rays would not make smooth.
        constexpr float faint = 3e-4F, stray_variance = 8;
        const bool is_hidden = (variance > stray_variance && grid_.mean_near(group, means) < faint) ||
                               surroundings_[group].inside > hidden_share;
        const auto settles_with = [&](int samples) {
            return variance < tolerated * texels * static_cast<float>(samples);
        };
        is_settled[group] = is_hidden || settles_with(group_samples_[group]);
        if (samples_ != stored_rays || settings_.samples % texels_per_square != 0) return;
        constexpr float fewest_open_texels = 16;  // Nothing is nearer than about four texels.
        half_density_[group] = !is_settled[group] && texels >= fewest_open_texels && guides_[group].empty() &&
                               settles_with(samples_per_texel(settings_.samples, true));
    });
    std::erase_if(unsettled_, [&](uint32_t group) { return is_settled[group] != 0; });
}

void BounceTracer::add_round(const ProgressScope& scope) {
    if (settings_.denoiser != Denoiser::none) drop_settled_groups();
    const int total = samples_after_next_round();
    trace(unsettled_, samples_, total - samples_, scope, [this](size_t texel, int sample, const SampleHit& met) {
        SplitLight radiance = radiance_of(met);
        radiance.non_sun += emission_of(texel, met);
        radiance = radiance * (met.guide_weight * met.weight);
        const bool is_shared = half_density_[texel / Texels::group_size] != 0;
        const float share = is_shared ? 1.0F / texels_per_square : 1;
        if (!leans_.empty()) add_lean(texel, radiance, lean_of(share, met.ray.direction, met.normal));
        sums_[texel].add(radiance, samples_per_texel(sample, is_shared), share);
    });
    samples_ = total;
    for (const uint32_t group : unsettled_) group_samples_[group] = samples_per_texel(total, half_density_[group] != 0);
}

std::vector<TracedLayer> BounceTracer::layers() const {
    std::vector layers{TracedLayer{light_layer}, TracedLayer{sun_bounce_layer}};
    for (TracedLayer& layer : layers) {
        layer.values.resize(3 * sums_.size());
        layer.variances.resize(sums_.size());
        layer.leans.resize(leans_.size());
    }
    parallel_for(sums_.size(), [&](size_t texel) {
        const int samples = grid_.texels[texel].validity == Validity::valid ? group_samples_[texel / Texels::group_size]
                                                                            : std::min(samples_, stored_rays);
        const Estimate estimate = sums_[texel].estimate(samples);
        set_rgb(layers[0].values, texel, estimate.mean.non_sun);
        set_rgb(layers[1].values, texel, estimate.mean.sun);
        layers[0].variances[texel] = estimate.variance.x;
        layers[1].variances[texel] = estimate.variance.y;
        for (size_t part = 0; part < layers.size() && !leans_.empty(); ++part)
            layers[part].leans[texel] = leans_[texel][part] / static_cast<float>(samples);
    });
    return layers;
}

}  // namespace gnomon::bake
