#include "bake/light/bounce.h"

#include <bit>
#include <glm/ext/vector_int3_sized.hpp>
#include <glm/ext/vector_uint3_sized.hpp>

#include "trace/sampling.h"
#include "trace/texture_lookup.h"

namespace gnomon::bake {
namespace {

constexpr int stored_rays = 8;        // Per texel. Their hits are stored, and every bounce reuses them.
constexpr int samples_per_point = 8;  // After this many, the rays start from another point of the texel.

constexpr float weight_steps = 127;  // Of a stored ray's weight, which may be up to 2.

constexpr int run_length = 16;  // Samples go to two halves in alternate runs of this many, each well stratified.

/// Generates the rays of a group of texels, one packet for each sample. All rays of a packet lie in the same small
/// stratum of directions, which keeps them coherent, and each texel has its own offset within the stratum.
class GroupSampler {
public:
    GroupSampler(const TexelGrid& grid, size_t first, size_t end, int planned_samples, Validity deepest)
        : grid_(grid), shape_(grid), group_bits_(random_bits(first)) {
        const int stratum_bits = static_cast<int>(std::bit_width(static_cast<unsigned>(planned_samples)) - 1) / 2;
        for (size_t index = first; index < end; ++index) {
            if (grid.texels[index].validity > deepest) continue;
            const vec2 coord = sobol_point(index - first, random_bits(~first));
            lanes_[count_++] = {index, group_bits_ ^ uvec2(dvec2(coord) * 0x1p32) >> uvec2(stratum_bits)};
        }
    }

    size_t count() const { return count_; }
    size_t texel(size_t lane) const { return lanes_[lane].texel; }

    /// Chooses the points that `samples` samples from `first` on will start from.
    void choose_points(int first, int samples) {
        first_point_ = first / samples_per_point;
        const int points = (first + samples - 1) / samples_per_point - first_point_ + 1;
        starts_.resize(points * count_);
        for (size_t lane = 0; lane < count_; ++lane) {
            shape_.clip_to(grid_.texels[texel(lane)]);
            for (int point = 0; point < points; ++point) {
                const SurfacePoint start =
                    shape_.unoccluded_point(sobol_point(first_point_ + point, random_bits(texel(lane))));
                starts_[point * count_ + lane] = {start, basis_around(start.normal)};
            }
        }
    }

    const SurfacePoint& point(size_t lane, int sample) const { return start(lane, sample).point; }

    Ray ray(size_t lane, int sample) const {
        const Start& from = start(lane, sample);
        const vec3 direction = from.basis * cosine_direction(sobol_point(sample, lanes_[lane].bits));
        // The shading normal's hemisphere dips below the triangle. Rays there are mirrored back above it.
        const float dip = std::min(glm::dot(direction, from.point.face_normal), 0.0F);
        return {from.point.position, direction - 2 * dip * from.point.face_normal};
    }

    float highlight_choice(size_t lane, int sample) const { return sobol_point(sample, lanes_[lane].bits).x; }

private:
    struct Lane {
        size_t texel;
        uvec2 bits;
    };
    struct Start {
        SurfacePoint point;
        mat3 basis;
    };

    const Start& start(size_t lane, int sample) const {
        return starts_[(sample / samples_per_point - first_point_) * count_ + lane];
    }

    const TexelGrid& grid_;
    TexelShape shape_;
    uvec2 group_bits_;
    std::array<Lane, Texels::group_size> lanes_{};
    size_t count_ = 0;
    int first_point_ = 0;
    std::vector<Start> starts_;
};

template <typename Value>
using PerLane = std::array<Value, Texels::group_size>;

struct HighlightSample {
    vec3 light{0};
    vec3 direction{0};
};

/// One shadow ray per lane, at one of the sky's highlights.
PerLane<HighlightSample> sample_highlights(const RayScene& scene, const SkyLight& sky, const GroupSampler& group,
                                           int sample) {
    PerLane<HighlightSample> light{};
    PerLane<Ray> rays;
    PerLane<float> shares{};
    for (size_t lane = 0; lane < group.count(); ++lane) {
        const auto choice = static_cast<size_t>(double{group.highlight_choice(lane, sample)} * sky.highlights().size());
        const SkyLight::Highlight& highlight = sky.highlights()[choice];
        const SurfacePoint& point = group.point(lane, sample);
        const float cosine = std::max(glm::dot(point.normal, highlight.direction), 0.0F);
        rays[lane] = {point.origin_towards(highlight.direction), highlight.direction, cosine > 0 ? infinity : 0};
        light[lane] = {highlight.irradiance * (cosine / pi), highlight.direction};
    }
    scene.transmittances(std::span(rays).first(group.count()), shares);
    for (size_t lane = 0; lane < group.count(); ++lane) {
        light[lane].light *= shares[lane];
        if (shares[lane] > 0) light[lane].light *= scene.tint(rays[lane]);
    }
    return light;
}

/// The texel's mean base colour, weighted by opacity.
vec3 texel_albedo(const Geometry& geometry, const TexelShape& shape, uint32_t seed) {
    constexpr uint32_t samples = 4;
    vec4 sum(0);
    for (uint32_t sample = 0; sample < samples; ++sample) {
        const auto [triangle, barycentric] = shape.sample(sobol_point(sample, random_bits(seed)));
        const Material& material = geometry.material(triangle);
        const Mesh& mesh = geometry.mesh(triangle);
        const uint32_t index = geometry.index_in_mesh(triangle);
        constexpr float hole_weight = 1e-3F;  // Not zero, so that a texel that is all hole still has a colour.
        vec3 color = base_color_at(material, mesh, index, barycentric);
        float weight = std::max(opacity_at(shadow_opacity(material), material, mesh, index, barycentric), hole_weight);
        if (material.is_glass()) {
            const GlassPoint glass = glass_at(material, mesh, index, barycentric);
            color *= glass.albedo_weight;
            weight = std::max(glass.stop_chance, hole_weight);
        }
        sum += weight * vec4(color, 1);
    }
    return glm::clamp(vec3(sum) / sum.w, 0.0F, 1.0F);
}

std::vector<vec3> find_albedos(const TexelGrid& grid, const ProgressScope& scope) {
    std::vector<vec3> albedos(grid.texels.size());
    grid.texels.for_each_group(scope, [&](size_t first, size_t end) {
        TexelShape shape(grid);
        for (size_t index = first; index < end; ++index) {
            shape.clip_to(grid.texels[index]);
            albedos[index] = texel_albedo(grid.geometry(), shape, index);
        }
    });
    return albedos;
}

}  // namespace

struct BounceTracer::StoredRays {
    std::vector<std::array<int32_t, stored_rays>> hit_texels;   // Texel indices, or -1.
    std::vector<vec3> unbounced;                                // From the sky and from emitters, summed over the rays.
    std::vector<std::array<glm::i8vec3, stored_rays>> leans;    // In `direction_steps`. Empty if none are wanted.
    std::vector<std::array<glm::u8vec3, stored_rays>> weights;  // In `weight_steps`. Empty if there is no glass.

    /// The light that a ray which hit a texel brings back from it.
    SplitLight found(const std::vector<SplitLight>& reflected, size_t texel, int sample) const {
        const SplitLight& light = reflected[hit_texels[texel][sample]];
        return weights.empty() ? light : light * (vec3(weights[texel][sample]) / weight_steps);
    }
};

template <typename Take>
void BounceTracer::trace(int first, int count, const ProgressScope& scope, const Take& take) const {
    // Buried texels are seldom seen, so they get only the first samples.
    const Validity deepest = first == 0 ? Validity::buried : Validity::valid;
    grid_.texels.for_each_group(scope, [&](size_t first_texel, size_t end_texel) {
        GroupSampler group(grid_, first_texel, end_texel, planned_samples_, deepest);
        if (group.count() == 0) return;
        scope.progress.throw_if_cancelled();
        group.choose_points(first, count);
        PerLane<Ray> rays;
        PerLane<Hit> hits;
        PerLane<int32_t> hit_texels;
        hit_texels.fill(-1);
        PerLane<SplitLight> reflected;
        PerLane<HighlightSample> highlights;
        for (int sample = first; sample < first + count; ++sample) {
            for (size_t lane = 0; lane < group.count(); ++lane) rays[lane] = group.ray(lane, sample);
            rays_.closest_hits(std::span(rays).first(group.count()), RayKind::light, hits);
            if (bounces_ > 0) grid_.texels_at(std::span(hits).first(group.count()), hit_texels);
            // In a loop of its own, so that the cache misses overlap.
            for (size_t lane = 0; lane < group.count(); ++lane)
                reflected[lane] = hit_texels[lane] >= 0 ? reflected_[hit_texels[lane]] : SplitLight{};
            if (!sources_.sky.highlights().empty())
                highlights = sample_highlights(grid_.geometry().rays(), sources_.sky, group, sample);
            for (size_t lane = 0; lane < group.count(); ++lane) {
                const SampleHit sample_hit{rays[lane],
                                           hits[lane],
                                           hit_texels[lane],
                                           reflected[lane],
                                           group.point(lane, sample).normal,
                                           rays_.path_weight(rays[lane], hits[lane])};
                take(group.texel(lane), sample, sample_hit, highlights[lane]);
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
      bounces_(settings.bounces),
      planned_samples_(settings.samples),
      samples_(std::min(settings.samples, stored_rays)),
      reflected_(grid.texels.size()),
      sums_(grid.texels.size()),
      leans_(with_leans ? grid.texels.size() : 0, {vec3(0), vec3(0)}) {
    const StoredRays rays = trace_first_rays(scope.part(0, 0.7));
    if (bounces_ > 0) propagate(rays, direct, scope.part(0.7, 0.95));
    scope.part(0.95, 1).for_each(sums_.size(), [&](size_t texel) {
        for (int sample = 0; sample < stored_rays; ++sample) {
            if (rays.hit_texels[texel][sample] < 0) continue;
            const SplitLight found = rays.found(reflected_, texel, sample);
            sums_[texel].add(found);
            if (with_leans) add_lean(texel, found, vec3(rays.leans[texel][sample]) / direction_steps);
        }
    });
}

BounceTracer::StoredRays BounceTracer::trace_first_rays(const ProgressScope& scope) {
    std::array<int32_t, stored_rays> nowhere{};
    nowhere.fill(-1);
    const size_t count = grid_.texels.size();
    StoredRays rays{std::vector(count, nowhere), std::vector<vec3>(count)};
    rays.leans.resize(leans_.size());
    if (rays_.has_glass()) rays.weights.resize(count);
    trace(0, samples_, scope,
          [&](size_t texel, int sample, const SampleHit& sample_hit, const HighlightSample& highlight) {
              const vec3 found =
                  sample_hit.weight * (sample_hit.hit ? emission_of(texel, sample_hit)
                                                      : sources_.sky.diffuse_radiance(sample_hit.ray.direction));
              if (!rays.weights.empty())
                  rays.weights[texel][sample] =
                      glm::round(glm::min(weight_steps * sample_hit.weight, float{UINT8_MAX}));
              rays.hit_texels[texel][sample] = sample_hit.hit_texel;
              rays.unbounced[texel] += found + highlight.light;
              sums_[texel].add({found + highlight.light});
              if (leans_.empty()) return;
              const vec3 lean = lean_of(1, sample_hit.ray.direction, sample_hit.normal);
              // A ray that was mirrored above its triangle can lean a little more than a byte holds.
              rays.leans[texel][sample] =
                  glm::round(glm::clamp(direction_steps * lean, -float{INT8_MAX}, float{INT8_MAX}));
              add_lean(texel, {found}, lean);
              add_lean(texel, {highlight.light}, lean_of(1, highlight.direction, sample_hit.normal));
          });
    return rays;
}

void BounceTracer::propagate(const StoredRays& rays, const std::vector<SplitLight>& direct,
                             const ProgressScope& scope) {
    const std::vector<vec3> albedos = find_albedos(grid_, scope.part(0, 0.4));
    std::vector<SplitLight> next(reflected_.size());
    for (int bounce = 0; bounce < bounces_; ++bounce) {
        const ProgressScope part = scope.part(0.4 + 0.6 * bounce / bounces_, 0.4 + 0.6 * (bounce + 1) / bounces_);
        part.for_each(next.size(), [&](size_t texel) {
            SplitLight arriving{rays.unbounced[texel]};
            if (bounce > 0) {
                for (int sample = 0; sample < stored_rays; ++sample) {
                    if (rays.hit_texels[texel][sample] >= 0) arriving += rays.found(reflected_, texel, sample);
                }
            }
            arriving = arriving * (1.0F / static_cast<float>(samples_));
            arriving += direct[texel];
            next[texel] = arriving * albedos[texel];
        });
        std::swap(reflected_, next);
    }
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

void BounceTracer::add_samples(int count, const ProgressScope& scope) {
    trace(samples_, count, scope,
          [this](size_t texel, int sample, const SampleHit& sample_hit, const HighlightSample& highlight) {
              SplitLight radiance = radiance_of(sample_hit);
              radiance.non_sun += emission_of(texel, sample_hit);
              radiance = radiance * sample_hit.weight;
              if (!leans_.empty()) {
                  add_lean(texel, radiance, lean_of(1, sample_hit.ray.direction, sample_hit.normal));
                  if (highlight.light != vec3(0))
                      leans_[texel][0] += lean_of(luminance(highlight.light), highlight.direction, sample_hit.normal);
              }
              radiance.non_sun += highlight.light;
              sums_[texel].add(radiance);
              if (sample / run_length % 2 == 1) sums_[texel].odd_runs += radiance.luminances();
          });
    samples_ += count;
}

Estimate BounceTracer::Sum::estimate(int samples) const {
    const auto count = static_cast<float>(samples);
    const SplitLight mean = light * (1 / count);
    const vec2 squared = mean.luminances() * mean.luminances();
    const vec2 if_random = samples > 1 ? glm::max(squares / count - squared, 0.0F) / (count - 1) : squared;
    // Stratified samples have less variance than random ones: typically this share, and at best `min_share`.
    constexpr float stratified_share = 0.5F;
    constexpr float min_share = 0.1F;
    if (samples < 2 * run_length) return {mean, stratified_share * if_random};
    // With enough samples, the difference between their two halves measures the true variance.
    const int pairs = samples / (2 * run_length);
    const auto odd = static_cast<float>(pairs * run_length + std::max(samples % (2 * run_length) - run_length, 0));
    const vec2 disagreement = odd_runs / odd - mean.luminances();
    return {mean, disagreement * disagreement + min_share * if_random};
}

std::vector<TracedLayer> BounceTracer::layers() const {
    std::vector layers{TracedLayer{light_layer}, TracedLayer{sun_bounce_layer}};
    for (TracedLayer& layer : layers) {
        layer.values.resize(3 * sums_.size());
        layer.variances.resize(sums_.size());
        layer.leans.resize(leans_.size());
    }
    parallel_for(sums_.size(), [&](size_t texel) {
        const int samples =
            grid_.texels[texel].validity == Validity::valid ? samples_ : std::min(samples_, stored_rays);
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
