#include "measure/truth.h"

#include <algorithm>

#include "core/parallel.h"
#include "measure/camera_ray.h"
#include "measure/fog_truth.h"
#include "scene/light/lights.h"
#include "trace/lamp_walls.h"
#include "trace/sampling.h"
#include "trace/surface_point.h"

namespace gnomon {
namespace {

constexpr int tile_size = 8;
constexpr int samples_everywhere = 4;  // Later ones go only where something changes nearby.
constexpr int nearby = 2;              // Pixels.
constexpr float min_light_cosine = 0.1F;
constexpr float min_flatness = 0.97F;  // The length of a pixel's mean normal.

/// Sums over one pixel's samples.
struct Sums {
    float light = 0;
    vec3 absorbed{0};  // Of that light, by glass.
    float light_cosine = 0;
    vec3 normal{0};
    int hits = 0;
    int samples = 0;

    float visibility() const { return light / static_cast<float>(samples); }
    vec3 tint() const { return light > 0 ? glm::max(1.0F - absorbed / light, 0.0F) : vec3(1); }
    bool judged() const {
        const auto count = static_cast<float>(samples);
        return hits == samples && light_cosine > min_light_cosine * count && glm::length(normal) > min_flatness * count;
    }
};

SurfacePoint surface_of(const RayScene& rays, const Hit& hit) {
    return surface_point(rays.mesh(hit.mesh), hit.triangle, hit.barycentric, hit.back);
}

SeenPoint seen_point(const SurfacePoint& point, const Hit& hit, const Viewpoint& view) {
    return {point.position, point.normal, hit.distance + static_cast<float>(view.near_plane), point.face_normal};
}

/// Van der Corput's sequence beside the golden ratio's: even at every power of two, and unrelated to the sequence
/// that places the samples in the pixel.
vec2 light_sample(uint32_t index, uint32_t seed) {
    const uint32_t shift = mix_bits(~seed);
    return {unit_float(shift + reversed_bits(index)), unit_float(mix_bits(shift) + index * 2654435769U)};
}

/// A light as one point sees it.
struct SeenLight {
    SunDisc disc;
    double distance = infinity;  // To the centre of a lamp,
    double radius = 0;           // whose sphere has this radius.
    bool reaches = true;         // The point lies within its range and its cone.

    /// To the near side of the sphere, so that a bulb modelled inside it casts no shadow.
    float distance_along(const vec3& direction) const {
        constexpr double stop_short = 0.9999;  // Misses a shade modelled exactly on the sphere.
        const double aside = distance * glm::length(glm::cross(direction, disc.centre()));
        const double along = distance * glm::dot(direction, disc.centre());
        return static_cast<float>(stop_short * (along - std::sqrt(std::max(radius * radius - aside * aside, 0.0))));
    }
};

/// `light` is in scene space.
SeenLight light_seen_from(const Light& light, const vec3& position) {
    if (light.type == LightType::directional) return {SunDisc(light.direction, light.size)};
    const dvec3 travel = dvec3(position) - light.position;
    const double distance = glm::length(travel);
    if (distance == 0) return {SunDisc(light.direction, 0), 0, 0, false};
    constexpr double most_radius = 0.9;  // Of the distance: the sphere must not swallow the point.
    const double radius = std::min(light.size, most_radius * distance);
    const vec2 cone = cone_scale_and_offset(light);
    const bool reaches = (light.range == 0 || distance < light.range) &&
                         glm::dot(travel / distance, glm::normalize(light.direction)) * cone.x + cone.y > 0;
    return {SunDisc(travel, 2 * glm::degrees(std::asin(radius / distance))), distance, radius, reaches};
}

/// One picture's samples, added in rounds.
class Tracing {
public:
    Tracing(const RayScene& rays, const Frame& frame, const PixelRect& region)
        : rays_(rays), view_(frame.viewpoint), region_(region), sums_(frame.size), wanted_(frame.size, 1) {
        if (const Light* light = shown_light(frame)) light_.emplace(*light).position -= frame.scene->origin;
        if (light_ && light_->type != LightType::directional)
            walls_ = LampWalls(rays, light_->position, static_cast<float>(light_->size));
        truth_ = {Image<float>(frame.size), Image<uint8_t>(frame.size), Image<std::optional<SeenPoint>>(frame.size)};
        if (rays.has_glass()) truth_.tint = Image<vec3>(frame.size, vec3(1));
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

    bool tints_differ(ivec2 first, ivec2 second) const {
        constexpr float rounding = 1e-4F;
        return !truth_.tint.empty() &&
               glm::distance(truth_.tint.at(first.x, first.y), truth_.tint.at(second.x, second.y)) > rounding;
    }

    void choose_pixels(int y) {
        for (int x = 0; x < sums_.width; ++x) {
            if (!region_.contains({x, y})) continue;
            const ivec2 low = glm::max(ivec2(x, y) - nearby, 0);
            const ivec2 high = glm::min(ivec2(x, y) + nearby, sums_.size() - 1);
            bool varies = false;
            for (int row = low.y; row <= high.y; ++row) {
                for (int column = low.x; column <= high.x; ++column) {
                    varies |= truth_.visibility.at(column, row) != truth_.visibility.at(x, y) ||
                              truth_.judged.at(column, row) != truth_.judged.at(x, y) ||
                              tints_differ({column, row}, {x, y});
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
                if (wanted_.at(x, y) == 0 || !region_.contains({x, y})) continue;
                for (int index = sums_.at(x, y).samples; index < up_to; ++index) samples.push_back({{x, y}, index});
            }
        }
        return samples;
    }

    /// Adds what the camera's ray met. Returns the ray to the light, where one decides the sample's light.
    std::optional<Ray> add_hit(const Sample& sample, const Hit& hit) {
        Sums& sums = sums_.at(sample.pixel.x, sample.pixel.y);
        ++sums.samples;
        if (!hit || !light_) sums.light += 1;
        if (!hit) return {};
        const SurfacePoint point = surface_of(rays_, hit);
        if (sample.index == 0) truth_.surfaces.at(sample.pixel.x, sample.pixel.y) = seen_point(point, hit, view_);
        ++sums.hits;
        sums.normal += point.normal;
        if (!light_) return {};
        const SeenLight seen = light_seen_from(*light_, point.position);
        if (seen.reaches) sums.light_cosine += std::max(glm::dot(point.normal, seen.disc.centre()), 0.0F);
        if (!light_->cast_shadows) {
            sums.light += 1;
            return {};
        }
        // A ray would run along a face that is edge-on to the light, which the renderer leaves unlit.
        if (glm::dot(point.normal, seen.disc.centre()) == 0) return {};
        vec3 to_light = seen.disc.direction(light_sample(sample.index, seed_of(sample.pixel)));
        // The part of the disc below the surface's own horizon is N·L's business, so use the opposite part.
        if (glm::dot(point.normal, to_light) <= 0) to_light = -glm::reflect(to_light, seen.disc.centre());
        // Glass does not shadow its own back, as other surfaces do.
        if (rays_.has_glass() && glm::dot(point.normal, to_light) <= 0) return {};
        const vec3 origin = point.origin_towards(to_light);
        if (std::isinf(seen.distance)) return Ray{origin, to_light};
        if (const std::optional<Ray> stopped = walls_.stopped_ray(origin)) return stopped;
        const vec3 target = point.position + seen.distance_along(to_light) * to_light;
        return Ray{origin, target - origin, 1};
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
        for (size_t index = 0; index < rays.size(); ++index) {
            Sums& sums = sums_.at(owners[index].x, owners[index].y);
            sums.light += shares[index];
            if (shares[index] > 0) sums.absorbed += shares[index] * (1.0F - rays_.tint(rays[index]));
        }

        for (const auto& [pixel, index] : samples) {
            if (index != up_to - 1) continue;
            truth_.visibility.at(pixel.x, pixel.y) = sums_.at(pixel.x, pixel.y).visibility();
            truth_.judged.at(pixel.x, pixel.y) = sums_.at(pixel.x, pixel.y).judged();
            if (!truth_.tint.empty()) truth_.tint.at(pixel.x, pixel.y) = sums_.at(pixel.x, pixel.y).tint();
        }
    }

    const RayScene& rays_;
    Viewpoint view_;
    PixelRect region_;
    std::optional<Light> light_;  // In scene space.
    LampWalls walls_;
    Image<Sums> sums_;
    Image<uint8_t> wanted_;
    Truth truth_;
};

}  // namespace

TruthInputs::TruthInputs(const Frame& frame)
    : time(frame.scene && frame.scene->has_dynamic_instances() ? frame.time : 0),
      viewpoint(frame.viewpoint),
      size(frame.size),
      fog(shows_fog(frame.view) ? dvec2(frame.fog.density, frame.fog.distance) : dvec2(0)) {
    if (const Light* shown = shown_light(frame)) {
        light = {.type = shown->type,
                 .position = shown->position,
                 .direction = shown->direction,
                 .size = shown->size,
                 .range = shown->range,
                 .angle = shown->angle,
                 .cast_shadows = shown->cast_shadows};
    }
}

struct TruthTracer::Parts {
    Parts(std::shared_ptr<const Scene> shared_scene, double moment)
        : scene(std::move(shared_scene)),
          time(moment),
          statics(placed_static_meshes(*scene)),
          posed(dynamic_meshes_at(*scene, time)),
          rays(mesh_pointers(statics, posed), *scene) {}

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
    if (shows_fog(frame.view)) return trace_fog(parts_->rays, frame, options);
    std::vector<int> rounds{options.samples};
    while (rounds.back() > 1)
        rounds.push_back(rounds.back() > samples_everywhere ? std::max(rounds.back() / 2, samples_everywhere) : 1);
    std::ranges::reverse(rounds);
    // In each round, a pixel's samples depend on those nearby.
    const int margin = nearby * static_cast<int>(rounds.size());
    const PixelRect region = options.region.value_or(PixelRect{ivec2(0), frame.size});
    Tracing tracing(parts_->rays, frame, {region.corner - margin, region.size + 2 * margin});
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

Truth cropped(Truth truth, const std::optional<PixelRect>& rect) {
    truth.visibility = cropped(std::move(truth.visibility), rect);
    if (!truth.tint.empty()) truth.tint = cropped(std::move(truth.tint), rect);
    truth.judged = cropped(std::move(truth.judged), rect);
    if (!truth.surfaces.empty()) truth.surfaces = cropped(std::move(truth.surfaces), rect);
    return truth;
}

Image<vec4> reference_picture(const Truth& truth) {
    Image<vec4> picture(truth.visibility.size());
    for (size_t index = 0; index < picture.pixels.size(); ++index) picture.pixels[index] = vec4(truth.color(index), 1);
    return picture;
}

Image<vec4> reference_with_depth(const Truth& truth) {
    Image<vec4> picture = marked_reference(truth);
    for (size_t index = 0; index < picture.pixels.size(); ++index)
        picture.pixels[index].a *= truth.surfaces.pixels[index].value_or(SeenPoint()).depth;
    return picture;
}

Image<vec4> marked_reference(const Truth& truth) {
    Image<vec4> picture = reference_picture(truth);
    for (size_t index = 0; index < picture.pixels.size(); ++index) picture.pixels[index].a = truth.judged.pixels[index];
    return picture;
}

}  // namespace gnomon
