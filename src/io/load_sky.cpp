#include "io/load_sky.h"

#include "core/image_io.h"
#include "scene/light/sky_sun.h"

namespace gnomon {

Sky adjusted(Sky sky, const SkySettings& settings) {
    sky.scale = (settings.image.empty() ? settings.color : dvec3(1)) * settings.intensity;
    sky.rotation = settings.image.empty() ? 0 : static_cast<float>(glm::radians(std::fmod(settings.rotation, 360)));
    return sky;
}

Sky load_sky(const SkySettings& settings) {
    if (settings.image.empty()) return adjusted({}, settings);
    const bool linear = holds_linear_light(settings.image);
    Image<vec4> image = read_float_image(settings.image);
    for (vec4& pixel : image.pixels) {
        for (int channel = 0; channel < 3; ++channel) {
            const float value = linear ? pixel[channel] : linear_from_srgb(pixel[channel]);
            // Infinity is where a sun overflowed a half-float file.
            pixel[channel] = std::isinf(value) && value > 0 ? largest_half : std::fmax(value, 0.0F);
        }
        pixel.a = 1;
    }
    const auto shared = std::make_shared<const Image<vec4>>(std::move(image));
    return adjusted({.image = shared, .sun = find_sky_sun(shared)}, settings);
}

}  // namespace gnomon
