#include "io/lightmaps/layer_files.h"

#include <algorithm>
#include <utility>

#include "core/format.h"
#include "core/image_io.h"
#include "core/parallel.h"
#include "io/lightmaps/lamp_file.h"

namespace gnomon {
namespace {

Path layer_file(Path lightmap, std::string_view layer) {
    return lightmap.replace_extension(fmt::format("{}.png", layer));
}

bool has_layer_file(const Path& lightmap, std::string_view layer) {
    std::error_code absent;
    return std::filesystem::exists(layer_file(lightmap, layer), absent);
}

std::shared_ptr<const BakedLayer> read_layer(const Path& lightmap, const ivec2& size, std::string_view name,
                                             int channels, const std::vector<int>& densities) {
    const Path file = layer_file(lightmap, name);
    const Image<Rgba8> image = decode_image(read_file(file), to_utf8(file));
    const int density = image.width / size.x;
    if (std::ranges::count(densities, density) == 0 || image.size() != density * size) {
        fail("{}: is {}x{}, and must be {} times its lightmap's {}x{}", to_utf8(file), image.width, image.height,
             fmt::join(densities, " or "), size.x, size.y);
    }
    BakedLayer layer{std::string(name), channels, density};
    layer.bytes.reserve(image.pixels.size() * channels);
    for (const Rgba8& texel : image.pixels) {
        for (int channel = 0; channel < channels; ++channel) layer.bytes.push_back(texel[channel]);
    }
    return std::make_shared<const BakedLayer>(std::move(layer));
}

/// From the ids in an export's files to those of the scene's lamps, which may since have been edited.
class LampRenumbering {
public:
    LampRenumbering(const Path& file, const LayerImport& wanted) {
        const std::vector<LampPlace> stored = read_lamp_file(file, wanted.scene_origin);
        const std::vector<int> stored_ids = lamp_mask_ids(stored, wanted.lights, wanted.scene_origin);
        new_ids_.assign(stored.size(), no_lamp);
        const std::vector<const Light*> lamps = masked_lamps(wanted.lights);
        for (size_t id = 0; id < lamps.size(); ++id) {
            const int stored_id = stored_ids[lamps[id] - wanted.lights.data()];
            if (stored_id != no_mask) {
                new_ids_[stored_id] = static_cast<uint16_t>(id);
                new_bits_[stored_id % new_bits_.size()] |= LampMaskTexel::overflow_bit(id);
                continue;
            }
            never_baked_ |= LampMaskTexel::overflow_bit(id);
            const std::string warning =
                fmt::format("light.{}: the lightmaps have no mask for it as it now stands, so its shadow map stands in",
                            lamps[id]->name);
            if (std::ranges::count(wanted.warnings, warning) == 0) wanted.warnings.push_back(warning);
        }
    }

    LampMaskTexel operator()(LampMaskTexel texel) const {
        for (uint16_t& id : texel.ids) id = id < new_ids_.size() ? new_ids_[id] : no_lamp;
        const uint32_t stored = std::exchange(texel.overflow, never_baked_);
        for (size_t bit = 0; bit < new_bits_.size() && stored >> bit != 0; ++bit) {
            if ((stored >> bit & 1U) != 0) texel.overflow |= new_bits_[bit];
        }
        return texel;
    }

private:
    std::vector<uint16_t> new_ids_;
    std::array<uint32_t, std::numeric_limits<uint32_t>::digits> new_bits_{};
    uint32_t never_baked_ = 0;
};

BakedLayers read_lamp_layers(const Path& lightmap, const ivec2& size, const LayerImport& wanted) {
    BakedLayers layers;
    std::vector<int> densities{1, max_lamp_mask_density};
    for (const std::string_view name : lamp_layer_names) {
        layers.push_back(read_layer(lightmap, size, name, lamp_channels, densities));
        densities = {layers.front()->density};
    }
    if (has_layer_file(lightmap, lamp_tint_names.front())) {
        for (const std::string_view name : lamp_tint_names)
            layers.push_back(read_layer(lightmap, size, name, lamp_channels, densities));
    }
    const LampRenumbering renumbered(lightmap.parent_path() / lamp_file_name, wanted);
    std::vector<LampMaskTexel> texels = lamp_texels_of(layers);
    parallel_for(texels.size(), [&](size_t cell) { texels[cell] = renumbered(texels[cell]); });
    return lamp_layers_of(texels, densities.front());
}

}  // namespace

BakedLayers read_layer_files(const Path& lightmap, const ivec2& size, const LayerImport& wanted) {
    BakedLayers layers;
    if (wanted.settings.shadowmask && !masked_lamps(wanted.lights).empty() &&
        has_layer_file(lightmap, lamp_layer_names.front()))
        layers = read_lamp_layers(lightmap, size, wanted);
    if (wanted.settings.mask_detail > 1 && has_layer_file(lightmap, fine_shadowmask_name))
        layers.push_back(read_layer(lightmap, size, fine_shadowmask_name, 1, {2, 4}));
    if (has_layer_file(lightmap, shadowmask_tint_name))
        layers.push_back(read_layer(lightmap, size, shadowmask_tint_name, 3, {1, 2, 4}));
    if (wanted.settings.directional && has_layer_file(lightmap, direction_name))
        layers.push_back(read_layer(lightmap, size, direction_name, 3, {1}));
    return layers;
}

std::vector<Path> layer_files_of(const Path& lightmap) {
    std::vector<Path> files{layer_file(lightmap, fine_shadowmask_name), layer_file(lightmap, direction_name),
                            layer_file(lightmap, shadowmask_tint_name), lightmap.parent_path() / lamp_file_name};
    for (const std::string_view name : lamp_layer_names) files.push_back(layer_file(lightmap, name));
    for (const std::string_view name : lamp_tint_names) files.push_back(layer_file(lightmap, name));
    return files;
}

}  // namespace gnomon
