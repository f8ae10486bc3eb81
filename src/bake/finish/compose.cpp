#include "bake/bake_data.h"
#include "bake/keys.h"
#include "bake/layers.h"
#include "scene/baked/lamp_masks.h"

namespace gnomon {
namespace {

float to_byte_steps(float value) {
    return std::round(std::clamp(value, 0.0F, 1.0F) * 255) / 255;
}

/// The value that 8 bits store as white. The brightest 0.1% of the texels clip, so that one lamp does not take the
/// precision from all the rest.
float white_level(const std::vector<Image<vec4>>& pages) {
    std::vector<float> peaks;
    for (const Image<vec4>& page : pages) {
        for (const vec4& texel : page.pixels) {
            const float peak = std::max({texel.r, texel.g, texel.b});
            if (peak > 0) peaks.push_back(peak);
        }
    }
    if (peaks.empty()) return 1;
    constexpr int one_clips_in = 1000;
    const auto level = peaks.end() - 1 - std::ssize(peaks) / one_clips_in;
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

/// Adds the two parts of a SplitLight for the sun's present colour.
struct Mixer {
    vec3 sun_color;
    bool in_color;

    vec3 operator()(const vec3& non_sun, const vec3& sun) const {
        const vec3 light = glm::min(non_sun + sun_color * sun, largest_half);
        return in_color ? light : vec3(luminance(light));
    }
};

/// Weights the directions of the light's two parts by their luminances. Null if the bake has none.
std::shared_ptr<const BakedLayer> mixed_direction(const BakedLayers& layers, const vec3& sun_color) {
    const auto light_direction = find_layer(layers, bake::light_direction_layer.name);
    if (!light_direction) return nullptr;
    auto mixed = std::make_shared<BakedLayer>(*light_direction);
    mixed->name = direction_name;
    const auto sun_direction = find_layer(layers, bake::sun_bounce_direction_layer.name);
    if (!sun_direction) return mixed;
    const auto light = find_layer(layers, bake::light_layer.name);
    const auto sun_bounce = find_layer(layers, bake::sun_bounce_layer.name);
    parallel_for(mixed->bytes.size() / 3, [&](size_t cell) {
        const float from_sun = luminance(sun_color * bake::rgb_at(sun_bounce->floats, cell));
        if (from_sun <= 0) return;
        const float share = from_sun / (from_sun + luminance(bake::rgb_at(light->floats, cell)));
        for (size_t index = 3 * cell; index < 3 * cell + 3; ++index) {
            const float byte = glm::mix<float>(mixed->bytes[index], sun_direction->bytes[index], share);
            mixed->bytes[index] = static_cast<uint8_t>(std::lround(byte));
        }
    });
    return mixed;
}

vec3 direct_sun_color(const BakeInput& input) {
    const Light* sun = masked_sun(input.lights);
    return sun != nullptr ? vec3(sun->color * sun->intensity) : vec3(0);
}

/// Empty without a sun that has the mask.
std::optional<vec3> sun_bounce_color(const BakeInput& input) {
    const Light* sun = masked_sun(input.lights);
    return sun != nullptr ? std::optional<vec3>(sun->color * sun->intensity * sun->indirect) : std::nullopt;
}

}  // namespace

bool composes_alike(const BakeInput& first, const BakeInput& second) {
    const auto inputs_of = [](const BakeInput& input) {
        const BakeSettings& settings = input.settings;
        return std::tuple(sun_bounce_color(input), direct_sun_color(input), settings.hdr, settings.color,
                          settings.shadowmask, settings.sun_direction);
    };
    return inputs_of(first) == inputs_of(second);
}

std::shared_ptr<const BakedLighting> compose(const Bake& bake, const BakeInput& input) {
    const std::optional<vec3> sun = sun_bounce_color(input);
    const Mixer mix{sun.value_or(vec3(0)), input.settings.color};

    auto lighting = std::make_shared<BakedLighting>();
    lighting->layout = bake.layout;
    const auto light = find_layer(bake.layers, bake::light_layer.name);
    const auto sun_bounce = find_layer(bake.layers, bake::sun_bounce_layer.name);
    const auto mask = find_layer(bake.layers, bake::shadowmask_layer.name);
    lighting->has_mask = input.settings.shadowmask && sun && mask && !mask->floats.empty();
    for (const auto& layer : bake.layers) {
        const bool is_switched_off = (belongs_to_shadowmask(layer->name) && !lighting->has_mask) ||
                                     (is_lamp_layer(layer->name) && !input.settings.shadowmask);
        const bool is_mixed =
            layer->name == bake::light_direction_layer.name || layer->name == bake::sun_bounce_direction_layer.name;
        if (!layer->bytes.empty() && !is_switched_off && !is_mixed) lighting->layers.push_back(layer);
    }
    if (auto direction = mixed_direction(bake.layers, mix.sun_color)) lighting->layers.push_back(std::move(direction));
    if (lighting->has_mask) lighting->mask_direction = bake.mask_direction;
    for (size_t index = 0; index < static_cast<size_t>(bake.layout->pages); ++index) {
        std::vector<vec4>& texels = lighting->pages.emplace_back(bake.layout->page_size).pixels;
        parallel_for(texels.size(), [&](size_t texel) {
            const size_t cell = index * texels.size() + texel;
            texels[texel] = {mix(bake::rgb_at(light->floats, cell), bake::rgb_at(sun_bounce->floats, cell)),
                             lighting->has_mask ? mask->floats[cell] : 1};
        });
    }
    if (bake.own_pages) bake::move_to_own_pages(*bake.own_pages, *lighting);
    if (!input.settings.hdr) reduce_to_bytes(lighting->pages);

    lighting->probes = bake.probes.non_sun;
    for (size_t probe = 0; probe < bake.probes.sun.size(); ++probe) {
        AmbientCube& cube = lighting->probes.cubes[probe];
        std::ranges::transform(cube, bake.probes.sun[probe], cube.begin(), mix);
    }
    if (bake.reflections) lighting->reflections = bake::mixed_reflections(*bake.reflections, direct_sun_color(input));
    if (bake.merged) bake.merged->complete(*lighting, input);
    if (find_layer(lighting->layers, lamp_layer_names.front())) lighting->masked_lamps = bake.masked_lamps;
    lighting->lamp_overflow = lamp_overflow_of(lighting->layers);
    return lighting;
}

}  // namespace gnomon
