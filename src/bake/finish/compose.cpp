#include "bake/bake_data.h"
#include "bake/keys.h"

namespace gnomon {
namespace {

constexpr float largest_half = 65504;

float to_byte_steps(float value) {
    return std::round(std::clamp(value, 0.0F, 1.0F) * 255) / 255;
}

/// The value that 8 bits store as white. The brightest texel in a thousand clips, lest one lamp crush all the rest.
float white_level(const std::vector<Image<vec4>>& pages) {
    std::vector<float> peaks;
    for (const Image<vec4>& page : pages) {
        for (const vec4& texel : page.pixels) {
            const float peak = std::max({texel.r, texel.g, texel.b});
            if (peak > 0) peaks.push_back(peak);
        }
    }
    if (peaks.empty()) return 1;
    const auto level = peaks.end() - 1 - std::ssize(peaks) / 1000;
    std::ranges::nth_element(peaks, level);
    return *level;
}

void reduce_to_bytes(std::vector<Image<vec4>>& pages) {
    const float white = white_level(pages);
    for (Image<vec4>& page : pages) {
        parallel_for(page.pixels.size(), [&](size_t index) {
            vec4& texel = page.pixels[index];
            for (int channel = 0; channel < 3; ++channel) {
                texel[channel] = white * linear_from_srgb(to_byte_steps(srgb_from_linear(texel[channel] / white)));
            }
            texel.a = to_byte_steps(texel.a);
        });
    }
}

struct Mixer {
    vec3 sun_color;
    bool in_color;

    vec3 operator()(const vec3& steady, const vec3& sun) const {
        const vec3 light = glm::min(steady + sun_color * sun, largest_half);
        return in_color ? light : vec3(luminance(light));
    }
};

}  // namespace

std::shared_ptr<const BakedLighting> compose(const Bake& bake, const BakeInput& input) {
    const Light* sun = masked_sun(input.lights);
    const Mixer mix{sun != nullptr ? vec3(sun->color * sun->intensity * sun->indirect) : vec3(0), input.settings.color};

    auto lighting = std::make_shared<BakedLighting>();
    lighting->layout = bake.layout;
    lighting->has_mask = input.settings.shadowmask && sun != nullptr && !bake.mask->empty();
    if (lighting->has_mask) lighting->mask_direction = bake.mask_direction;
    for (size_t index = 0; index < static_cast<size_t>(bake.layout->pages); ++index) {
        std::vector<vec4>& texels = lighting->pages.emplace_back(bake.layout->page_size).pixels;
        parallel_for(texels.size(), [&](size_t texel) {
            const size_t cell = index * texels.size() + texel;
            texels[texel] = {mix(bake.light->steady[cell], bake.light->sun[cell]),
                             lighting->has_mask ? (*bake.mask)[cell] : 1};
        });
    }
    if (!input.settings.hdr) reduce_to_bytes(lighting->pages);

    lighting->probes = bake.probes.steady;
    for (size_t probe = 0; probe < bake.probes.sun.size(); ++probe) {
        AmbientCube& cube = lighting->probes.cubes[probe];
        std::ranges::transform(cube, bake.probes.sun[probe], cube.begin(), mix);
    }
    if (bake.joined) bake.joined->complete(*lighting, input);
    return lighting;
}

}  // namespace gnomon
