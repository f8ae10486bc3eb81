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

/// The images of one scene, each held once however many files bring it. Safe to use from several threads.
class TextureStore {
public:
    Texture decode(std::string_view bytes, std::string_view name);

    /// `color`, or white if that is null, with the alpha of `mask`; or with its grey level if it is opaque.
    Texture with_opacity(const Texture& color, const Texture& mask);

    /// A tangent-space normal map for a grey height map.
    Texture normals_from_heights(const Texture& heights);

    /// Two grey maps, either of them null, in glTF's green and blue.
    Texture roughness_and_metallic(const Texture& roughness, const Texture& metallic);

private:
    Texture find_or_make(const std::string& key, const std::function<Image<Rgba8>()>& make);

    std::mutex mutex_;
    std::map<std::string, Texture> images_;
    uint64_t pixels_ = 0;
};

bool has_transparency(const Image<Rgba8>& image);

/// Tells a normal map, which is blue, from a height map.
bool is_normal_map(const Image<Rgba8>& image);

}  // namespace gnomon
