#pragma once

#include "core/image_io.h"
#include "scene/light/sky.h"

namespace gnomon::test {

/// An equirectangular image with discs of known light.
struct PaintedSky {
    explicit PaintedSky(int height, const vec3& radiance = {0.3, 0.4, 0.6})
        : image({2 * height, height}, vec4(radiance, 1)) {}

    /// Adds a disc `degrees` wide, whose radiance sums to `irradiance`.
    PaintedSky& disc(const vec3& towards, float degrees, const vec3& irradiance) {
        constexpr int samples = 6;  // Along each side of a pixel.
        const vec3 centre = glm::normalize(towards);
        const float radius = glm::radians(degrees) / 2;
        Image<float> covered(image.size());
        double solid_angle = 0;
        for (int y = 0; y < image.height * samples; ++y) {
            const float v = (static_cast<float>(y) + 0.5F) / static_cast<float>(image.height * samples);
            if (std::abs(v * pi - std::acos(centre.y)) > radius) continue;
            for (int x = 0; x < image.width * samples; ++x) {
                const float u = (static_cast<float>(x) + 0.5F) / static_cast<float>(image.width * samples);
                if (glm::distance(sky_direction({u, v}), centre) > 2 * std::sin(radius / 2)) continue;
                covered.at(x / samples, y / samples) += 1;
                solid_angle += sky_pixel_solid_angle(image.size(), y / samples);
            }
        }
        for (size_t index = 0; index < image.pixels.size(); ++index)
            image.pixels[index] += vec4(irradiance * static_cast<float>(covered.pixels[index] / solid_angle), 0);
        return *this;
    }

    std::string exr() const { return encode_exr(image, Channels::rgb, ExrPrecision::full); }

    Image<vec4> image;
};

}  // namespace gnomon::test
