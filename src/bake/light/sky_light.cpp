#include "bake/light/sky_light.h"

#include <glm/gtc/bitfield.hpp>

#include "trace/sampling.h"

namespace gnomon::bake {
namespace {

/// Calls `visit(pixel, radiance, solid angle)`.
template <typename Visit>
void for_each_pixel(const Image<vec4>& image, const Visit& visit) {
    for (int y = 0; y < image.height; ++y) {
        const double solid_angle = sky_pixel_solid_angle(image.size(), y);
        for (int x = 0; x < image.width; ++x) visit(ivec2(x, y), vec3(image.at(x, y)), solid_angle);
    }
}

}  // namespace

SkyLight::SkyLight(Sky sky) : sky_(std::move(sky)), mean_(sky_.scale) {
    if (!sky_.image) return;
    dvec3 total(0);
    for_each_pixel(*sky_.image, [&](ivec2, const vec3& radiance, double angle) { total += dvec3(radiance) * angle; });
    mean_ *= vec3(total) / (4 * pi);
    find_highlights(luminance(total));
}

void SkyLight::find_highlights(double total_luminance) {
    constexpr uint32_t count = 4096;         // Enough for the shadows of a wide highlight to be smooth.
    constexpr double ceiling_over_mean = 6;  // Brighter pixels would be noisy if rays found them only by chance.
    const auto ceiling = static_cast<float>(ceiling_over_mean * total_luminance / (4 * pi));
    const auto excess = [ceiling](const vec3& radiance) { return std::max(luminance(radiance) - ceiling, 0.0F); };
    double total = 0;
    for_each_pixel(*sky_.image, [&](ivec2, const vec3& radiance, double angle) { total += excess(radiance) * angle; });
    constexpr double min_share = 0.02;  // Of all the light. Less is not worth a second ray for each sample.
    if (total <= min_share * total_luminance) return;

    ceiling_ = ceiling;
    double passed = 0;
    for_each_pixel(*sky_.image, [&](const ivec2& pixel, const vec3& radiance, double angle) {
        passed += excess(radiance) * angle;
        while ((static_cast<double>(highlights_.size()) + 0.5) * total < passed * count) {
            const vec2 uv = (vec2(pixel) + r2_point(highlights_.size(), 0)) / vec2(sky_.image->size());
            highlights_.push_back({sky_.turned(sky_direction(uv)),
                                   sky_.scale * radiance * static_cast<float>(total / luminance(radiance))});
        }
    });
    // Along a Z curve, evenly spaced choices cover a bright part in both directions.
    std::ranges::stable_sort(highlights_, {}, [](const Highlight& highlight) {
        const glm::u16vec2 place = sky_uv(highlight.direction) * vec2(UINT16_MAX, UINT16_MAX / 2);
        return glm::bitfieldInterleave(place.x, place.y);
    });
}

LightSample SkyLight::sample(const LightCut& /*cut*/, const Receiver& /*receiver*/, const SurfacePoint& point,
                             double choice, const vec2& /*square*/) const {
    const Highlight& highlight = highlights_[static_cast<size_t>(choice * static_cast<double>(highlights_.size()))];
    return {{point.origin_towards(highlight.direction), highlight.direction}, highlight.irradiance};
}

vec3 SkyLight::diffuse_radiance(const vec3& direction) const {
    if (!sky_.image) return sky_.scale;
    const ivec2 size = sky_.image->size();
    const ivec2 pixel = glm::clamp(ivec2(sky_uv(sky_.in_image(direction)) * vec2(size)), ivec2(0), size - 1);
    const vec3 radiance(sky_.image->at(pixel.x, pixel.y));
    const float brightness = luminance(radiance);
    return sky_.scale * radiance * (brightness > ceiling_ ? ceiling_ / brightness : 1);
}

}  // namespace gnomon::bake
