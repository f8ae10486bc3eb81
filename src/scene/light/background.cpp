#include "scene/light/background.h"

#include <algorithm>

#include "core/bilinear.h"
#include "core/parallel.h"

namespace gnomon {

vec3 background_radiance(const Sky& sky, const SkyDome* dome, const vec3& direction) {
    const vec3 open = sky.image ? sky.scale * vec3(bilinear(*sky.image, sky_uv(sky.in_image(direction)))) : sky.scale;
    if (dome == nullptr || dome->picture == sky.image) return open;
    const vec4 painted = bilinear(*dome->picture, sky_uv(direction));
    return vec3(painted) + (1 - painted.a) * open;
}

Image<vec4> background_picture(const Sky& sky, const SkyDome* dome) {
    const int source_width = std::max(sky.image ? sky.image->width : 0, dome != nullptr ? dome->picture->width : 0);
    if (source_width == 0) return {};
    const int height = std::clamp(source_width / 2, 16, 512);
    const int samples = std::clamp(source_width / (2 * height), 1, 4);  // Along each side of a pixel.
    Image<vec4> picture({2 * height, height});
    parallel_for(picture.pixels.size(), [&](size_t index) {
        const ivec2 pixel(index % picture.width, index / picture.width);
        for (int sample = 0; sample < samples * samples; ++sample) {
            const vec2 place = vec2(pixel * samples + ivec2(sample % samples, sample / samples)) + 0.5F;
            const vec3 direction = sky_direction(place / vec2(picture.size() * samples));
            picture.pixels[index] +=
                vec4(background_radiance(sky, dome, direction), 1) / static_cast<float>(samples * samples);
        }
    });
    return picture;
}

}  // namespace gnomon
