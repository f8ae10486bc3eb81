#include "measure/fog_truth.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/parallel.h"
#include "measure/camera_ray.h"
#include "scene/light/lights.h"
#include "trace/ray_scene.h"
#include "trace/sampling.h"

namespace gnomon {
namespace {

constexpr int strata = 16;            // Rays to the sun from each view ray.
constexpr int samples_per_round = 2;  // Of TruthOptions::samples. A round is one view ray for each unfinished pixel.

/// One pixel's rounds so far.
struct FogPixel {
    float mean = 0;
    float changes = 0;  // The sum of the steps in visibility along its rays, and between them.
    bool finished = false;

    /// N even samples across k edges have an error of about 0.3 sqrt(k) / N. This stops at a third of a percent, and
    /// only at powers of two, where the rounds' samples are even.
    void end_round(uint32_t rounds) {
        const auto count = static_cast<float>(rounds);
        finished = rounds >= 4 && std::has_single_bit(rounds) && count * count >= 32 * changes / count;
    }
};

/// A view ray's stretch through the fog.
struct Stretch {
    vec3 start{0};
    vec3 direction{0};
    double length = 0;
};

class FogTracing {
public:
    FogTracing(const RayScene& rays, const Frame& frame, const Light& sun)
        : rays_(rays), frame_(frame), sun_(sun.direction, sun.size) {}

    /// Gives each unfinished pixel of a row one more view ray. Successive rounds fill each other's gaps.
    void add_round(std::span<FogPixel> row, int y, uint32_t round) const {
        std::vector<int> columns;
        for (int x = 0; x < std::ssize(row); ++x) {
            if (!row[x].finished) columns.push_back(x);
        }
        const std::vector<Stretch> stretches = stretches_of(columns, y, round);
        std::vector<Ray> to_sun(columns.size());
        std::vector<float> means(columns.size()), shares(columns.size()), before(columns.size());
        for (uint32_t stratum = 0; stratum < strata; ++stratum) {
            for (size_t i = 0; i < columns.size(); ++i) {
                const uint32_t seed = seed_of(columns[i], y);
                const float within = unit_float(mix_bits(~seed) + reversed_bits(round));
                const Stretch& stretch = stretches[i];
                const float distance = distance_at((static_cast<float>(stratum) + within) / strata, stretch.length);
                to_sun[i] = {stretch.start + distance * stretch.direction,
                             sun_.direction(r2_point(round * strata + stratum, ~seed))};
            }
            rays_.transmittances(to_sun, shares);
            for (size_t i = 0; i < columns.size(); ++i) {
                means[i] += shares[i] / strata;
                if (stratum > 0) row[columns[i]].changes += std::abs(shares[i] - before[i]);
            }
            std::swap(shares, before);
        }
        for (size_t i = 0; i < columns.size(); ++i) {
            FogPixel& pixel = row[columns[i]];
            if (round > 0) pixel.changes += strata * std::abs(means[i] - pixel.mean);
            pixel.mean += (means[i] - pixel.mean) / static_cast<float>(round + 1);
            pixel.end_round(round + 1);
        }
    }

private:
    uint32_t seed_of(int x, int y) const { return y * frame_.size.x + x; }

    /// Before which lies this share of the light that the stretch would scatter to the eye if all of it were lit.
    float distance_at(double share, double length) const {
        const double density = frame_.fog.density;
        return static_cast<float>(density > 0 ? -std::log1p(share * std::expm1(-density * length)) / density
                                              : share * length);
    }

    std::vector<Stretch> stretches_of(const std::vector<int>& columns, int y, uint32_t round) const {
        const Viewpoint& view = frame_.viewpoint;
        std::vector<Stretch> stretches;
        std::vector<Ray> rays;
        for (const int x : columns) {
            const dvec2 share = (dvec2(x, y) + dvec2(r2_point(round, seed_of(x, y)))) / dvec2(frame_.size);
            const dvec2 place(2 * share.x - 1, 1 - 2 * share.y);
            rays.push_back(camera_ray(view, place));
            stretches.push_back({view.point_at(place, 0), glm::normalize(rays.back().direction)});
        }
        std::vector<Hit> hits(rays.size());
        rays_.closest_hits(rays, RayKind::camera, hits);
        for (size_t x = 0; x < rays.size(); ++x) {
            const double to_surface = (view.near_plane + hits[x].distance) * glm::length(rays[x].direction);
            stretches[x].length = std::min(to_surface, frame_.fog.distance);
        }
        return stretches;
    }

    const RayScene& rays_;
    const Frame& frame_;
    SunDisc sun_;
};

}  // namespace

Truth trace_fog(const RayScene& rays, const Frame& frame, const TruthOptions& options) {
    Truth truth{Image<float>(frame.size, 1), Image<uint8_t>(frame.size, 1),
                Image<std::optional<SeenPoint>>(frame.size)};
    const Light* sun = find_sun(frame.lights);
    if (sun == nullptr || !sun->cast_shadows) return truth;

    const FogTracing tracing(rays, frame, *sun);
    Image<FogPixel> pixels(frame.size);
    for (int y = 0; options.region && y < pixels.height; ++y) {
        for (int x = 0; x < pixels.width; ++x) pixels.at(x, y).finished = !options.region->contains({x, y});
    }
    const int rounds = std::max(options.samples / samples_per_round, 1);
    for (int round = 0; round < rounds; ++round) {
        if (std::has_single_bit(static_cast<uint32_t>(round)) && options.on_preview) options.on_preview(truth);
        constexpr int band = 64;  // Rows between reports.
        for (int top = 0; top < frame.size.y; top += band) {
            options.progress.report("tracing the fog", (round + static_cast<double>(top) / frame.size.y) / rounds);
            parallel_for(std::min(band, frame.size.y - top), [&](size_t row) {
                const int y = top + static_cast<int>(row);
                tracing.add_round({&pixels.at(0, y), static_cast<size_t>(pixels.width)}, y, round);
                for (int x = 0; x < frame.size.x; ++x) truth.visibility.at(x, y) = pixels.at(x, y).mean;
            });
        }
        truth.samples = (round + 1) * samples_per_round;
    }
    return truth;
}

}  // namespace gnomon
