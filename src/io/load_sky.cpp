#include "io/load_sky.h"

#include "core/image_io.h"

namespace gnomon {

Sky load_sky(const SkySettings& settings) {
    if (settings.image.empty()) return {vec3(settings.color * settings.intensity), nullptr};
    constexpr float largest_half = 65504;  // Replaces infinity, where a sun overflowed a half-float file.
    const bool linear = holds_linear_light(settings.image);
    Image<vec4> image = read_float_image(settings.image);
    for (vec4& pixel : image.pixels) {
        for (int channel = 0; channel < 3; ++channel) {
            const float value = linear ? pixel[channel] : linear_from_srgb(pixel[channel]);
            pixel[channel] = std::isinf(value) && value > 0 ? largest_half : std::fmax(value, 0.0F);
        }
        pixel.a = 1;
    }
    return {vec3(static_cast<float>(settings.intensity)), std::make_shared<Image<vec4>>(std::move(image))};
}

}  // namespace gnomon
