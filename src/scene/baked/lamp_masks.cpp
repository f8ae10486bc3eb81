#include "scene/baked/lamp_masks.h"

#include <algorithm>
#include <climits>
#include <map>

#include "core/parallel.h"
#include "scene/light/lights.h"

namespace gnomon {

bool is_lamp_layer(std::string_view name) {
    return std::ranges::count(lamp_layer_names, name) + std::ranges::count(lamp_tint_names, name) > 0;
}

BakedLayers lamp_layers_of(std::span<const LampMaskTexel> texels, int density) {
    BakedLayers layers;
    std::vector names(lamp_layer_names.begin(), lamp_layer_names.end());
    names.insert(names.end(), lamp_tint_names.begin(), lamp_tint_names.end());
    const auto add = [&](const auto& byte_of) {
        BakedLayer layer{std::string(names[layers.size()]), lamp_channels, density};
        layer.bytes.resize(lamp_channels * texels.size());
        parallel_for(layer.bytes.size(), [&](size_t index) {
            layer.bytes[index] = static_cast<uint8_t>(byte_of(texels[index / lamp_channels], index % lamp_channels));
        });
        layers.push_back(std::make_shared<const BakedLayer>(std::move(layer)));
    };
    add([](const LampMaskTexel& texel, size_t channel) { return texel.visibilities[channel]; });
    add([](const LampMaskTexel& texel, size_t channel) { return texel.ids[channel]; });
    add([](const LampMaskTexel& texel, size_t channel) { return texel.ids[channel] >> CHAR_BIT; });
    add([](const LampMaskTexel& texel, size_t channel) { return texel.overflow >> CHAR_BIT * channel; });
    if (std::ranges::all_of(texels, [](const LampMaskTexel& texel) { return texel.tints == LampMaskTexel().tints; }))
        return layers;
    for (size_t color = 0; color < lamp_tint_names.size(); ++color)
        add([color](const LampMaskTexel& texel, size_t channel) { return texel.tints[channel][color]; });
    return layers;
}

BakedLayers lamp_tint_layers(const BakedLayers& layers) {
    const auto masks = find_layer(layers, lamp_layer_names.front());
    BakedLayers tints;
    for (const std::string_view name : lamp_tint_names) {
        tints.push_back(find_layer(layers, name));
        if (!masks || !tints.back() || tints.back()->density != masks->density) return {};
    }
    return tints;
}

std::vector<LampMaskTexel> lamp_texels_of(const BakedLayers& layers) {
    BakedLayers found;
    for (const std::string_view name : lamp_layer_names) {
        found.push_back(find_layer(layers, name));
        if (!found.back()) return {};
    }
    const BakedLayers tints = lamp_tint_layers(layers);
    std::vector<LampMaskTexel> texels(found[0]->bytes.size() / lamp_channels);
    parallel_for(texels.size(), [&](size_t cell) {
        LampMaskTexel& texel = texels[cell];
        for (size_t channel = 0; channel < lamp_channels; ++channel) {
            const auto byte = [&](size_t layer) -> uint32_t {
                return found[layer]->bytes[cell * lamp_channels + channel];
            };
            texel.visibilities[channel] = static_cast<uint8_t>(byte(0));
            texel.ids[channel] = static_cast<uint16_t>(byte(1) | byte(2) << CHAR_BIT);
            texel.overflow |= byte(3) << CHAR_BIT * channel;
            for (size_t color = 0; color < tints.size(); ++color)
                texel.tints[channel][color] = tints[color]->bytes[cell * lamp_channels + channel];
        }
    });
    return texels;
}

uint32_t lamp_overflow_of(const BakedLayers& layers) {
    const auto layer = find_layer(layers, lamp_layer_names.back());
    uint32_t bits = 0;
    for (size_t index = 0; layer && index < layer->bytes.size(); ++index)
        bits |= uint32_t{layer->bytes[index]} << CHAR_BIT * (index % lamp_channels);
    return bits;
}

std::vector<const Light*> masked_lamps(std::span<const Light> lights) {
    const Light* sun = masked_sun(lights);
    std::vector<const Light*> lamps;
    for (const Light& light : lights) {
        if (&light != sun && light.bake == LightBake::indirect && light.cast_shadows && lamps.size() < no_lamp)
            lamps.push_back(&light);
    }
    return lamps;
}

LampPlace place_of(const Light& lamp, const dvec3& scene_origin) {
    const bool is_distant = lamp.type == LightType::directional;
    const vec3 position = is_distant ? vec3(0) : vec3(lamp.position - scene_origin);
    const vec3 direction = lamp.type == LightType::point ? vec3(0) : vec3(glm::normalize(lamp.direction));
    const vec3 shape(lamp.size, is_distant ? 0 : lamp.range, lamp.type == LightType::spot ? lamp.angle : 0);
    const auto type = static_cast<float>(lamp.type);
    return {type, position.x, position.y, position.z, direction.x, direction.y, direction.z, shape.x, shape.y, shape.z};
}

std::vector<int> lamp_mask_ids(std::span<const LampPlace> baked_for, std::span<const Light> lights,
                               const dvec3& scene_origin) {
    std::multimap<LampPlace, int> unclaimed;  // Lamps in one place take its ids in order.
    for (int id = 0; const LampPlace& place : baked_for) unclaimed.emplace(place, id++);
    std::vector<int> ids(lights.size(), no_mask);
    for (const Light* lamp : masked_lamps(lights)) {
        const LampPlace place = place_of(*lamp, scene_origin);
        const auto found = unclaimed.lower_bound(place);
        if (found == unclaimed.end() || found->first != place) continue;
        ids[lamp - lights.data()] = found->second;
        unclaimed.erase(found);
    }
    return ids;
}

}  // namespace gnomon
