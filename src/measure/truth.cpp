#include "measure/truth.h"

#include <algorithm>

#include "core/parallel.h"
#include "scene/lights.h"
#include "trace/ray_scene.h"
#include "trace/sampling.h"
#include "trace/surface_point.h"

namespace gnomon {
namespace {

constexpr int tile_size = 8;
constexpr int samples_everywhere = 4;  // Later ones go only where something changes nearby.
constexpr int nearby = 2;              // Pixels.
constexpr float min_sun_cosine = 0.1F;
constexpr float min_flatness = 0.97F;  // The length of a pixel's mean normal.

/// Sums over one pixel's samples.
struct Sums {
    float light = 0;
    float sun_cosine = 0;
    vec3 normal{0};
    int hits = 0;
    int samples = 0;

    float visibility() const { return light / static_cast<float>(samples); }
    bool judged() const {
        const auto count = static_cast<float>(samples);
        return hits == samples && sun_cosine > min_sun_cosine * count && glm::length(normal) > min_flatness * count;
    }
};

Ray camera_ray(const Viewpoint& view, dvec2 place) {
    const dvec2 slope = view.orthographic ? dvec2(0) : place * view.half_size;
    return {view.point_at(place, view.near_plane), view.forward + view.right * slope.x + view.up * slope.y,
            static_cast<float>(view.far_plane - view.near_plane)};
}

SurfacePoint surface_of(const RayScene& rays, const Hit& hit) {
    return surface_point(rays.mesh(hit.mesh), hit.triangle, hit.barycentric, hit.back);
}

SeenPoint seen_point(const SurfacePoint& point, const Hit& hit, const Viewpoint& view) {
    return {point.position, point.normal, hit.distance + static_cast<float>(view.near_plane)};
}

/// Van der Corput's sequence beside the golden ratio's: even at every power of two, and unrelated to the sequence
/// that places the samples in the pixel.
vec2 sun_sample(uint32_t index, uint32_t seed) {
    const uint32_t shift = mix_bits(~seed);
    return {unit_float(shift + glm::bitfieldReverse(index)), unit_float(mix_bits(shift) + index * 2654435769U)};
}

/// One picture's samples, added in rounds.
class Tracing {
public:
    Tracing(const RayScene& rays, const Frame& frame)
        : rays_(rays), view_(frame.viewpoint), sums_(frame.size), wanted_(frame.size, 1) {
        if (const Light* sun = find_sun(frame.lights)) sun_.emplace(sun->direction, sun->size);
        truth_ = {Image<float>(frame.size), Image<uint8_t>(frame.size), Image<std::optional<SeenPoint>>(frame.size)};
    }

    void sample_up_to(int samples, const std::function<void(double)>& report) {
        if (truth_.samples >= samples_everywhere) parallel_for(sums_.height, [&](size_t y) { choose_pixels(y); });
        const ivec2 tiles = (sums_.size() + tile_size - 1) / tile_size;
        constexpr int band = 8;  // Rows of tiles between reports.
        for (int top = 0; top < tiles.y; top += band) {
            report(static_cast<double>(top) / tiles.y);
            parallel_for(tiles.x * std::min(band, tiles.y - top), [&](size_t index) {
                sample_tile(ivec2(index % tiles.x, top + index / tiles.x) * tile_size, samples);
            });
        }
        truth_.samples = samples;
    }

    Truth& truth() { return truth_; }

private:
    struct Sample {
        ivec2 pixel;
        int index;
    };

    uint32_t seed_of(ivec2 pixel) const { return pixel.y * sums_.width + pixel.x; }

    Ray ray_of(const Sample& sample) const {
        const vec2 within = sample.index == 0 ? vec2(0.5F) : r2_point(sample.index, seed_of(sample.pixel));
        const dvec2 share = (dvec2(sample.pixel) + dvec2(within)) / dvec2(sums_.size());
        return camera_ray(view_, {2 * share.x - 1, 1 - 2 * share.y});
    }

    void choose_pixels(int y) {
        for (int x = 0; x < sums_.width; ++x) {
            const ivec2 low = glm::max(ivec2(x, y) - nearby, 0);
            const ivec2 high = glm::min(ivec2(x, y) + nearby, sums_.size() - 1);
            bool varies = false;
            for (int row = low.y; row <= high.y; ++row) {
                for (int column = low.x; column <= high.x; ++column) {
                    varies |= truth_.visibility.at(column, row) != truth_.visibility.at(x, y) ||
                              truth_.judged.at(column, row) != truth_.judged.at(x, y);
                }
            }
            wanted_.at(x, y) = varies;
        }
    }

    std::vector<Sample> samples_of_tile(ivec2 corner, int up_to) const {
        std::vector<Sample> samples;
        const ivec2 end = glm::min(corner + tile_size, sums_.size());
        for (int y = corner.y; y < end.y; ++y) {
            for (int x = corner.x; x < end.x; ++x) {
                if (wanted_.at(x, y) == 0) continue;
                for (int index = sums_.at(x, y).samples; index < up_to; ++index) samples.push_back({{x, y}, index});
            }
        }
        return samples;
    }

    /// Adds what the camera's ray met. Returns the ray to the sun, where one decides the sample's light.
    std::optional<Ray> add_hit(const Sample& sample, const Hit& hit) {
        Sums& sums = sums_.at(sample.pixel.x, sample.pixel.y);
        ++sums.samples;
        if (!hit || !sun_) sums.light += 1;
        if (!hit) return {};
        const SurfacePoint point = surface_of(rays_, hit);
        if (sample.index == 0) truth_.surfaces.at(sample.pixel.x, sample.pixel.y) = seen_point(point, hit, view_);
        ++sums.hits;
        sums.normal += point.normal;
        if (!sun_) return {};
        sums.sun_cosine += std::max(glm::dot(point.normal, sun_->centre()), 0.0F);
        vec3 to_sun = sun_->direction(sun_sample(sample.index, seed_of(sample.pixel)));
        // The part of the disc below the surface's own horizon is N·L's business, so use the opposite part.
        if (glm::dot(point.normal, to_sun) <= 0) to_sun = -glm::reflect(to_sun, sun_->centre());
        return Ray{point.origin_towards(to_sun), to_sun};
    }

    void sample_tile(ivec2 corner, int up_to) {
        const std::vector<Sample> samples = samples_of_tile(corner, up_to);
        std::vector<Ray> rays(samples.size());
        std::ranges::transform(samples, rays.begin(), [this](const Sample& sample) { return ray_of(sample); });
        std::vector<Hit> hits(rays.size());
        rays_.closest_hits(rays, RayKind::camera, hits);

        rays.clear();
        std::vector<ivec2> owners;
        for (size_t index = 0; index < samples.size(); ++index) {
            if (const std::optional<Ray> ray = add_hit(samples[index], hits[index])) {
                rays.push_back(*ray);
                owners.push_back(samples[index].pixel);
            }
        }
        std::vector<float> shares(rays.size());
        rays_.transmittances(rays, shares);
        for (size_t index = 0; index < rays.size(); ++index)
            sums_.at(owners[index].x, owners[index].y).light += shares[index];

        for (const auto& [pixel, index] : samples) {
            if (index != up_to - 1) continue;
            truth_.visibility.at(pixel.x, pixel.y) = sums_.at(pixel.x, pixel.y).visibility();
            truth_.judged.at(pixel.x, pixel.y) = sums_.at(pixel.x, pixel.y).judged();
        }
    }

    const RayScene& rays_;
    Viewpoint view_;
    std::optional<SunDisc> sun_;
    Image<Sums> sums_;
    Image<uint8_t> wanted_;
    Truth truth_;
};

}  // namespace

struct TruthTracer::Parts {
    Parts(std::shared_ptr<const Scene> shared_scene, double moment)
        : scene(std::move(shared_scene)),
          time(moment),
          statics(placed_static_meshes(*scene)),
          posed(dynamic_meshes_at(*scene, time)),
          rays(mesh_pointers(statics, posed), scene->materials) {}

    std::shared_ptr<const Scene> scene;
    double time;
    std::vector<Mesh> statics;
    std::vector<Mesh> posed;
    RayScene rays;
};

TruthTracer::TruthTracer(std::shared_ptr<const Scene> scene, double time)
    : parts_(std::make_unique<Parts>(std::move(scene), time)) {}

TruthTracer::~TruthTracer() = default;

bool TruthTracer::fits(const Frame& frame) const {
    return frame.scene == parts_->scene && (frame.time == parts_->time || parts_->posed.empty());
}

Truth TruthTracer::trace(const Frame& frame, const TruthOptions& options) const {
    Tracing tracing(parts_->rays, frame);
    std::vector<int> rounds{options.samples};
    while (rounds.back() > 1)
        rounds.push_back(rounds.back() > samples_everywhere ? std::max(rounds.back() / 2, samples_everywhere) : 1);
    std::ranges::reverse(rounds);
    for (size_t round = 0; round < rounds.size(); ++round) {
        if (round > 0 && options.on_preview) options.on_preview(tracing.truth());
        tracing.sample_up_to(rounds[round], [&](double share) {
            options.progress.report("tracing the truth", (static_cast<double>(round) + share) / std::ssize(rounds));
        });
    }
    return std::move(tracing.truth());
}

std::optional<SeenPoint> TruthTracer::pick(const Viewpoint& viewpoint, dvec2 place) const {
    const Hit hit = parts_->rays.closest_hit(camera_ray(viewpoint, place), RayKind::camera);
    if (!hit) return {};
    return seen_point(surface_of(parts_->rays, hit), hit, viewpoint);
}

Image<vec4> reference_picture(const Truth& truth) {
    Image<vec4> picture(truth.visibility.size());
    std::ranges::transform(truth.visibility.pixels, picture.pixels.begin(), [](float v) { return vec4(v, v, v, 1); });
    return picture;
}

}  // namespace gnomon
