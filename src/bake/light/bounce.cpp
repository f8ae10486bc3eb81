#include "bake/light/bounce.h"

#include <bit>

#include "trace/sampling.h"
#include "trace/texture_lookup.h"

namespace gnomon::bake {
namespace {

constexpr int kept_rays = 8;          // Per texel: their landing places are stored.
constexpr int samples_per_point = 8;  // Then the rays start from another point of the texel.

constexpr int run_length = 16;

/// The rays of a group of texels. Each sample makes one packet: all its rays lie in the same small stratum of
/// directions, so they travel together, and each texel has its own place in that stratum.
class GroupSampler {
public:
    GroupSampler(const Surfaces& surfaces, size_t first, size_t end, int planned_samples, Exposure deepest)
        : surfaces_(surfaces), shape_(surfaces), group_bits_(random_bits(first)) {
        const int stratum_bits = static_cast<int>(std::bit_width(static_cast<unsigned>(planned_samples)) - 1) / 2;
        for (size_t index = first; index < end; ++index) {
            if (surfaces.texels[index].exposure > deepest) continue;
            const vec2 place = sobol_point(index - first, random_bits(~first));
            lanes_[count_++] = {index, group_bits_ ^ uvec2(dvec2(place) * 0x1p32) >> uvec2(stratum_bits)};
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
            shape_.clip_to(surfaces_.texels[texel(lane)]);
            for (int point = 0; point < points; ++point) {
                const SurfacePoint start =
                    shape_.reachable_point(sobol_point(first_point_ + point, random_bits(texel(lane))));
                starts_[point * count_ + lane] = {start, basis_around(start.normal)};
            }
        }
    }

    const SurfacePoint& point(size_t lane, int sample) const { return start(lane, sample).point; }

    Ray ray(size_t lane, int sample) const {
        const Start& from = start(lane, sample);
        const vec3 direction = from.basis * cosine_direction(sobol_point(sample, lanes_[lane].bits));
        // A smooth normal's hemisphere dips under the facet. Those rays are mirrored back out.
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

    const Surfaces& surfaces_;
    TexelShape shape_;
    uvec2 group_bits_;
    std::array<Lane, Texels::group_size> lanes_{};
    size_t count_ = 0;
    int first_point_ = 0;
    std::vector<Start> starts_;
};

template <typename Value>
using PerLane = std::array<Value, Texels::group_size>;

/// One shadow ray per lane, at one of the sky's highlights.
PerLane<vec3> sample_highlights(const RayScene& scene, const SkyLight& sky, const GroupSampler& group, int sample) {
    PerLane<vec3> light{};
    if (sky.highlights().empty()) return light;
    PerLane<Ray> rays;
    PerLane<float> shares{};
    for (size_t lane = 0; lane < group.count(); ++lane) {
        const auto choice = static_cast<size_t>(double{group.highlight_choice(lane, sample)} * sky.highlights().size());
        const SkyLight::Highlight& highlight = sky.highlights()[choice];
        const SurfacePoint& point = group.point(lane, sample);
        const float cosine = std::max(glm::dot(point.normal, highlight.direction), 0.0F);
        rays[lane] = {point.origin_towards(highlight.direction), highlight.direction, cosine > 0 ? infinity : 0};
        light[lane] = highlight.irradiance * (cosine / pi);
    }
    scene.transmittances(std::span(rays).first(group.count()), shares);
    for (size_t lane = 0; lane < group.count(); ++lane) light[lane] *= shares[lane];
    return light;
}

/// The mean base colour, without that of a cut-out's holes.
vec3 texel_albedo(const Geometry& geometry, const TexelShape& shape, uint32_t seed) {
    constexpr uint32_t samples = 4;
    vec4 sum(0);
    for (uint32_t sample = 0; sample < samples; ++sample) {
        const auto [triangle, barycentric] = shape.sample(sobol_point(sample, random_bits(seed)));
        const Material& material = geometry.material(triangle);
        const Mesh& mesh = geometry.mesh(triangle);
        const uint32_t index = geometry.index_in_mesh(triangle);
        const TextureUse& texture = material.base_color_texture;
        const bool in_hole =
            material.alpha_is_textured && texture.image &&
            texture_alpha(texture, texture_uv(texture, mesh, index, barycentric)) < shadow_opacity(material).cutoff;
        sum += (in_hole ? 1e-3F : 1) * vec4(base_color_at(material, mesh, index, barycentric), 1);
    }
    return glm::clamp(vec3(sum) / sum.w, 0.0F, 1.0F);
}

std::vector<vec3> find_albedos(const Surfaces& surfaces, const Stage& stage) {
    std::vector<vec3> albedos(surfaces.texels.size());
    surfaces.texels.for_each_group(stage, [&](size_t first, size_t end) {
        TexelShape shape(surfaces);
        for (size_t index = first; index < end; ++index) {
            shape.clip_to(surfaces.texels[index]);
            albedos[index] = texel_albedo(surfaces.geometry(), shape, index);
        }
    });
    return albedos;
}

}  // namespace

struct BounceTracer::FirstRays {
    std::vector<std::array<int32_t, kept_rays>> landings;  // Texel indices, or -1.
    std::vector<vec3> sky;                                 // Summed over the rays, like `emission`.
    std::vector<vec3> emission;
};

template <typename Take>
void BounceTracer::trace(int first, int count, const Stage& stage, const Take& take) const {
    // Buried texels are seldom seen, so the first samples are all that they get.
    const Exposure deepest = first == 0 ? Exposure::buried : Exposure::open;
    surfaces_.texels.for_each_group(stage, [&](size_t first_texel, size_t end_texel) {
        GroupSampler group(surfaces_, first_texel, end_texel, planned_samples_, deepest);
        if (group.count() == 0) return;
        stage.progress.throw_if_cancelled();
        group.choose_points(first, count);
        PerLane<Ray> rays;
        PerLane<Hit> hits;
        PerLane<int32_t> landings;
        landings.fill(-1);
        for (int sample = first; sample < first + count; ++sample) {
            for (size_t lane = 0; lane < group.count(); ++lane) rays[lane] = group.ray(lane, sample);
            rays_.closest_hits(std::span(rays).first(group.count()), RayKind::light, hits);
            if (bounces_ > 0) surfaces_.texels_at(std::span(hits).first(group.count()), landings);
            const PerLane<vec3> highlights = sample_highlights(surfaces_.geometry().rays(), sky_, group, sample);
            for (size_t lane = 0; lane < group.count(); ++lane) {
                take(group.texel(lane), sample, Find{rays[lane], hits[lane], landings[lane]}, highlights[lane]);
            }
        }
    });
}

BounceTracer::BounceTracer(const Surfaces& surfaces, const SkyLight& sky, const BakeSettings& settings,
                           const std::vector<SplitLight>& direct, const Stage& stage)
    : surfaces_(surfaces),
      sky_(sky),
      rays_(surfaces.geometry().rays().meshes(), surfaces.geometry().scene().materials, Tuning::fast),
      bounces_(settings.bounces),
      planned_samples_(settings.samples),
      samples_(std::min(settings.samples, kept_rays)),
      reflected_(surfaces.texels.size()),
      sums_(surfaces.texels.size()) {
    const FirstRays rays = trace_first_rays(stage.part(0, 0.7));
    if (bounces_ > 0) pass_light_on(rays, direct, stage.part(0.7, 0.95));
    stage.part(0.95, 1).for_each(sums_.size(), [&](size_t texel) {
        for (const int32_t landing : rays.landings[texel]) {
            if (landing >= 0) sums_[texel].add(reflected_[landing]);
        }
    });
}

BounceTracer::FirstRays BounceTracer::trace_first_rays(const Stage& stage) {
    std::array<int32_t, kept_rays> nowhere{};
    nowhere.fill(-1);
    const size_t count = surfaces_.texels.size();
    FirstRays rays{std::vector(count, nowhere), std::vector<vec3>(count), std::vector<vec3>(count)};
    trace(0, samples_, stage, [&](size_t texel, int sample, const Find& find, const vec3& highlight) {
        const vec3 sky = find.hit ? highlight : highlight + sky_.glow(find.ray.direction);
        const vec3 emission = find.hit && bounces_ > 0 ? surfaces_.geometry().emission(find.hit) : vec3(0);
        rays.landings[texel][sample] = find.landing;
        rays.sky[texel] += sky;
        rays.emission[texel] += emission;
        sums_[texel].add({sky + emission});
    });
    return rays;
}

void BounceTracer::pass_light_on(const FirstRays& rays, const std::vector<SplitLight>& direct, const Stage& stage) {
    const std::vector<vec3> albedos = find_albedos(surfaces_, stage.part(0, 0.4));
    std::vector<SplitLight> next(reflected_.size());
    for (int bounce = 0; bounce < bounces_; ++bounce) {
        const Stage part = stage.part(0.4 + 0.6 * bounce / bounces_, 0.4 + 0.6 * (bounce + 1) / bounces_);
        part.for_each(next.size(), [&](size_t texel) {
            SplitLight arriving{rays.sky[texel]};
            if (bounce > 0) {
                arriving.steady += rays.emission[texel];
                for (const int32_t landing : rays.landings[texel]) {
                    if (landing >= 0) arriving += reflected_[landing];
                }
            }
            arriving = arriving * (1.0F / static_cast<float>(samples_));
            arriving += direct[texel];
            next[texel] = arriving * albedos[texel];
        });
        std::swap(reflected_, next);
    }
}

SplitLight BounceTracer::radiance_of(const Find& find) const {
    if (!find.hit) return {sky_.glow(find.ray.direction)};
    if (bounces_ == 0) return {};
    SplitLight radiance = find.landing >= 0 ? reflected_[find.landing] : SplitLight{};
    radiance.steady += surfaces_.geometry().emission(find.hit);
    return radiance;
}

SplitLight BounceTracer::radiance_along(const Ray& ray, const Hit& hit) const {
    int32_t landing = -1;
    surfaces_.texels_at({&hit, 1}, {&landing, 1});
    return radiance_of({ray, hit, landing});
}

void BounceTracer::add_samples(int count, const Stage& stage) {
    trace(samples_, count, stage, [this](size_t texel, int sample, const Find& find, const vec3& highlight) {
        SplitLight radiance = radiance_of(find);
        radiance.steady += highlight;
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
    if (samples < 2 * run_length) return {mean, 0.5F * if_random};
    // Stratified samples beat random ones, by far where the view is simple. Two halves of them show by how much.
    const int pairs = samples / (2 * run_length);
    const auto odd = static_cast<float>(pairs * run_length + std::max(samples % (2 * run_length) - run_length, 0));
    const vec2 disagreement = odd_runs / odd - mean.luminances();
    return {mean, disagreement * disagreement + 0.1F * if_random};
}

std::vector<Estimate> BounceTracer::estimates() const {
    std::vector<Estimate> estimates(sums_.size());
    parallel_for(sums_.size(), [&](size_t texel) {
        const int samples =
            surfaces_.texels[texel].exposure == Exposure::open ? samples_ : std::min(samples_, kept_rays);
        estimates[texel] = sums_[texel].estimate(samples);
    });
    return estimates;
}

}  // namespace gnomon::bake
