#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "core/files.h"
#include "core/image.h"

namespace gnomon {

using Texture = std::shared_ptr<const Image<Rgba8>>;

/// The decoded images of one scene. Equal files share one image. Safe to use from several threads.
class TextureStore {
public:
    Texture decode(std::string_view bytes, std::string_view name);

    /// Mixes two images pixel by pixel, at the larger size. One that is null is white. `recipe` identifies `mix`.
    Texture combine(std::string_view recipe, const Texture& first, const Texture& second,
                    const std::function<Rgba8(Rgba8, Rgba8)>& mix);

    /// `color` (white if null) with its alpha taken from `mask`: from the mask's alpha, or its grey level if it has
    /// none.
    Texture with_opacity(const Texture& color, const Texture& mask);

    /// A tangent-space normal map for a grey height map.
    Texture normals_from_heights(const Texture& heights);

    /// Packs two grey maps into green and blue, as glTF does. Either may be null.
    Texture roughness_and_metallic(const Texture& roughness, const Texture& metallic);

private:
    Texture find_or_make(const std::string& key, const std::function<Image<Rgba8>()>& make);
    void count_pixels(ivec2 size, std::string_view name);

    std::mutex mutex_;
    std::map<std::string, Texture> images_;
    uint64_t pixels_ = 0;
};

bool has_transparency(const Image<Rgba8>& image);

/// Whether an alpha test at one half leaves every part of the image about as opaque as it was. That is so for foliage,
/// whose alpha lies between 0 and 1 only along edges, but not for a veil or a gradient.
bool has_crisp_alpha(const Image<Rgba8>& image, bool is_interpolated);

/// Tells a normal map, which is blue, from a height map.
bool is_normal_map(const Image<Rgba8>& image);

}  // namespace gnomon
