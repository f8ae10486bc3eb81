#include "scene/light/sky_sun.h"

#include <algorithm>
#include <functional>
#include <iterator>

namespace gnomon {
namespace {

constexpr double min_peak_over_mean = 20;
constexpr double min_share = 0.03;  // Of all the image's light. A weaker spot's shadows would hardly show.
constexpr double max_degrees = 8;   // A wider source is a window, a soft box or a bright cloud.

using SkyImage = Image<vec4>;

float brightness_at(const SkyImage& image, ivec2 pixel) {
    return luminance(image.at(pixel.x, pixel.y));
}

dvec3 direction_of(const SkyImage& image, ivec2 pixel) {
    return glm::normalize(dvec3(sky_direction((vec2(pixel) + 0.5F) / vec2(image.size()))));
}

/// Radiance, summed over the sphere.
dvec3 total_light(const SkyImage& image) {
    dvec3 total(0);
    for (int y = 0; y < image.height; ++y) {
        dvec3 row(0);
        for (int x = 0; x < image.width; ++x) row += dvec3(image.at(x, y));
        total += row * sky_pixel_solid_angle(image.size(), y);
    }
    return total;
}

/// The brightest pixel in each of the few places that have most light above `floor`. Ranking the pixels themselves
/// would let glints hide a wider sun.
std::vector<ivec2> find_peaks(const SkyImage& image, double floor) {
    struct Cell {
        double light = 0;
        float brightest = 0;
        ivec2 peak{0};
    };
    // A grid round the unit sphere has neither seam nor poles. Its cells are about 4 degrees wide.
    constexpr int half = 16;
    constexpr size_t side = 2 * half + 1, most_peaks = 16;
    std::vector<Cell> cells(side * side * side);
    for (int y = 0; y < image.height; ++y) {
        const double solid_angle = sky_pixel_solid_angle(image.size(), y);
        for (int x = 0; x < image.width; ++x) {
            const float brightness = brightness_at(image, {x, y});
            if (brightness <= floor) continue;
            const uvec3 place(glm::round((direction_of(image, {x, y}) + 1.0) * double{half}));
            Cell& cell = cells[(place.z * side + place.y) * side + place.x];
            cell.light += brightness * solid_angle;
            if (brightness > cell.brightest) cell = {cell.light, brightness, {x, y}};
        }
    }
    std::erase_if(cells, [](const Cell& cell) { return cell.light == 0; });
    std::ranges::stable_sort(cells, std::greater(), &Cell::light);
    std::vector<ivec2> peaks(std::min(cells.size(), most_peaks));
    for (size_t index = 0; index < peaks.size(); ++index) peaks[index] = cells[index].peak;
    return peaks;
}

struct Spot {
    std::vector<ivec2> pixels;
    std::vector<ivec2> ringing;  // Black pixels on its border, which only its glare hid. They are filled.
    vec3 background{0};          // The sky behind it, taken from its border.

    vec3 left_of(const vec3& radiance) const { return glm::min(radiance, background); }
};

/// The pixels above `level` that are joined to `peak`. None if they spread too far for a sun, or if `peak` is only in
/// the glow of a brighter one.
std::optional<Spot> flood_fill(const SkyImage& image, ivec2 peak, float level) {
    const dvec3 centre = direction_of(image, peak);
    // The peak may lie on the rim, and a glow widens the spot.
    const double min_cosine = std::cos(glm::radians(1.5 * max_degrees));
    std::vector<bool> seen(image.pixels.size());
    std::vector<ivec2> waiting{peak}, border;
    Spot spot;
    while (!waiting.empty()) {
        const ivec2 pixel = waiting.back();
        waiting.pop_back();
        const size_t index = static_cast<size_t>(pixel.y) * image.width + pixel.x;
        if (seen[index]) continue;
        seen[index] = true;
        if (brightness_at(image, pixel) <= level) {
            border.push_back(pixel);
            continue;
        }
        if (glm::dot(direction_of(image, pixel), centre) < min_cosine) return {};
        if (brightness_at(image, pixel) > 2 * brightness_at(image, peak)) return {};
        spot.pixels.push_back(pixel);
        for (int y = std::max(pixel.y - 1, 0); y <= std::min(pixel.y + 1, image.height - 1); ++y) {
            for (const int step : {-1, 0, 1}) waiting.emplace_back((pixel.x + step + image.width) % image.width, y);
        }
    }
    if (border.empty()) return {};
    // Not the median: resizing an image leaves black ringing round its sun.
    const auto bright = border.begin() + std::ssize(border) * 9 / 10;
    std::ranges::nth_element(border, bright, {}, [&](ivec2 pixel) { return brightness_at(image, pixel); });
    spot.background = image.at(bright->x, bright->y);
    std::ranges::copy_if(border, std::back_inserter(spot.ringing),
                         [&](ivec2 pixel) { return brightness_at(image, pixel) < 0.1F * luminance(spot.background); });
    return spot;
}

/// Cut out at the lowest level that parts it from its surroundings. The fainter glow round a sun stays in the sky.
std::optional<Spot> spot_around(const SkyImage& image, ivec2 peak) {
    for (const float share : {0.004F, 0.008F, 0.016F, 0.03F, 0.06F, 0.12F, 0.25F}) {
        if (auto spot = flood_fill(image, peak, share * brightness_at(image, peak))) return spot;
    }
    return {};
}

/// The disc that has the spot's light, centroid and variance.
SkySun disc_of(const SkyImage& image, const Spot& spot) {
    SkySun sun;
    double light = 0, pixel_variance = 0;
    dvec3 moment(0);
    for (const ivec2& pixel : spot.pixels) {
        const vec3 radiance = image.at(pixel.x, pixel.y);
        const vec3 excess = radiance - spot.left_of(radiance);
        const double solid_angle = sky_pixel_solid_angle(image.size(), pixel.y);
        const double weight = luminance(excess) * solid_angle;
        const double height = double{pi} / image.height, width = solid_angle / height;
        sun.irradiance += dvec3(excess) * solid_angle;
        light += weight;
        moment += weight * direction_of(image, pixel);
        pixel_variance += weight * (width * width + height * height) / 12;
    }
    for (const ivec2& pixel : spot.ringing) {
        const dvec3 filled = spot.background - vec3(image.at(pixel.x, pixel.y));
        sun.irradiance = glm::max(sun.irradiance - filled * sky_pixel_solid_angle(image.size(), pixel.y), 0.0);
    }
    sun.to_sun = glm::normalize(moment);
    // The mean squared angle from the centroid is 2 (1 - mean cosine), and half the squared radius for a disc.
    const double variance = 2 * std::max(1 - glm::length(moment) / light, 0.0) + pixel_variance / light;
    sun.size = glm::degrees(2 * std::sqrt(2 * variance));
    return sun;
}

std::shared_ptr<const SkyImage> without_spot(const std::shared_ptr<const SkyImage>& image, const Spot& spot) {
    auto rest = std::make_shared<SkyImage>(*image);
    for (const ivec2& pixel : spot.pixels) {
        vec4& radiance = rest->at(pixel.x, pixel.y);
        radiance = vec4(spot.left_of(radiance), 1);
    }
    for (const ivec2& pixel : spot.ringing) rest->at(pixel.x, pixel.y) = vec4(spot.background, 1);
    return rest;
}

}  // namespace

std::shared_ptr<const SkySun> find_sky_sun(const std::shared_ptr<const Image<vec4>>& image) {
    const dvec3 total = total_light(*image);
    std::shared_ptr<SkySun> best;
    double to_beat = min_share * luminance(total);
    for (const ivec2& peak : find_peaks(*image, min_peak_over_mean * luminance(total) / (4 * pi))) {
        std::optional<Spot> spot = spot_around(*image, peak);
        if (!spot) continue;
        const SkySun sun = disc_of(*image, *spot);
        if (!(sun.size <= max_degrees && luminance(sun.irradiance) > to_beat)) continue;
        to_beat = luminance(sun.irradiance);
        best = std::make_shared<SkySun>(sun);
        best->mean_of_rest = glm::max(total - sun.irradiance, 0.0) / (4.0 * pi);
        best->whole = image;
        best->rest = std::async(std::launch::deferred, without_spot, image, std::move(*spot));
    }
    return best;
}

Light light_of(const SkySun& sun, const SkySettings& sky) {
    const double strongest = std::max({sun.irradiance.r, sun.irradiance.g, sun.irradiance.b});
    return {.direction = glm::angleAxis(glm::radians(sky.rotation), dvec3(0, 1, 0)) * -sun.to_sun,
            .color = sun.irradiance / strongest,
            .intensity = strongest * sky.intensity,
            .size = sun.size,
            .is_sky_sun = {true}};
}

}  // namespace gnomon
