// The shadowmasks of the lamps: every light with `bake = "indirect"` but the sun. Channels are given out texel by
// texel, so a lamp takes none where it is blocked, and a scene may have any number of lamps.
#pragma once

#include <span>

#include "scene/baked/baked_lighting.h"
#include "settings/description.h"

namespace gnomon {

inline constexpr int lamp_channels = 4;
inline constexpr uint16_t no_lamp = UINT16_MAX;
inline constexpr int no_mask = -1;
inline constexpr int max_lamp_mask_density = 2;

/// A lamp that is not listed is blocked here, unless its bit of `overflow` is set.
struct LampMaskTexel {
    static constexpr std::array<uint8_t, 3> white{UINT8_MAX, UINT8_MAX, UINT8_MAX};

    std::array<uint8_t, lamp_channels> visibilities{};  // 255 is fully lit.
    std::array<uint16_t, lamp_channels> ids{no_lamp, no_lamp, no_lamp, no_lamp};
    uint32_t overflow = 0;  // The lamps that may shine here, but found no free channel. They use their shadow maps.
    /// The colour that glass gives each lamp's light, in sRGB. It multiplies the visibility.
    std::array<std::array<uint8_t, 3>, lamp_channels> tints{white, white, white, white};

    /// Lamps share bits. That only sends a blocked lamp to its shadow map too.
    static uint32_t overflow_bit(uint32_t id) { return 1U << id % 32; }

    bool lists(uint32_t id) const { return ids[0] == id || ids[1] == id || ids[2] == id || ids[3] == id; }
    bool has_lost(uint32_t id) const { return !lists(id) && (overflow & overflow_bit(id)) != 0; }
};

/// The texels are stored as four layers of four bytes. With every byte 255, all lamps have lost their channels.
inline constexpr std::array<std::string_view, 4> lamp_layer_names{"lamp_masks", "lamp_ids_low", "lamp_ids_high",
                                                                  "lamp_overflow"};
/// Three more, only where glass tints some lamp.
inline constexpr std::array<std::string_view, 3> lamp_tint_names{"lamp_tint_red", "lamp_tint_green", "lamp_tint_blue"};

bool is_lamp_layer(std::string_view name);
BakedLayers lamp_layers_of(std::span<const LampMaskTexel> texels, int density);
/// The three layers of the tints. Empty unless all of them are there, at the masks' density.
BakedLayers lamp_tint_layers(const BakedLayers& layers);
/// Empty if `layers` lacks them.
std::vector<LampMaskTexel> lamp_texels_of(const BakedLayers& layers);

/// The overflow bits of all texels together.
uint32_t lamp_overflow_of(const BakedLayers& layers);

/// The lamps that get a mask. A lamp's id is its index in this list.
std::vector<const Light*> masked_lamps(std::span<const Light> lights);
LampPlace place_of(const Light& lamp, const dvec3& scene_origin);

/// For each of `lights`, its index in `baked_for`. It is `no_mask` if the light gets no mask, or has since moved.
std::vector<int> lamp_mask_ids(std::span<const LampPlace> baked_for, std::span<const Light> lights,
                               const dvec3& scene_origin);

inline std::vector<int> lamp_mask_ids(const BakedLighting& baked, std::span<const Light> lights,
                                      const dvec3& scene_origin) {
    return lamp_mask_ids(baked.masked_lamps, lights, scene_origin);
}

/// Whether the lamp may have lost its channel somewhere. If not, it needs no shadow map where the masks are used.
inline bool mask_has_gaps(const BakedLighting& baked, int id) {
    return (baked.lamp_overflow & LampMaskTexel::overflow_bit(id)) != 0;
}

}  // namespace gnomon
