#include "io/textures.h"

#include <algorithm>

#include "core/error.h"
#include "core/hash.h"
#include "core/image_io.h"
#include "scene/model/model_limits.h"

namespace gnomon {
namespace {

/// The cache key of a derived image. The sources stay in the store, so their addresses identify them.
std::string key_of(std::string_view recipe, const Texture& first, const Texture& second = nullptr) {
    return fmt::format("{} {} {}", recipe, fmt::ptr(first.get()), fmt::ptr(second.get()));
}

/// A pixel of `texture` resized bilinearly to `size`. White if the texture is null.
Rgba8 stretched(const Texture& texture, ivec2 pixel, ivec2 size) {
    if (!texture) return Rgba8(255);
    if (texture->size() == size) return texture->at(pixel.x, pixel.y);
    const vec2 place = glm::max((vec2(pixel) + 0.5F) * vec2(texture->size()) / vec2(size) - 0.5F, 0.0F);
    const ivec2 low(place);
    const ivec2 high = glm::min(low + 1, texture->size() - 1);
    const vec2 share = place - vec2(low);
    const auto row = [&](int y) {
        return glm::mix(vec4(texture->at(low.x, y)), vec4(texture->at(high.x, y)), share.x);
    };
    return {glm::mix(row(low.y), row(high.y), share.y) + 0.5F};
}

}  // namespace

Texture TextureStore::find_or_make(const std::string& key, const std::function<Image<Rgba8>()>& make) {
    {
        const std::scoped_lock lock(mutex_);
        if (const auto found = images_.find(key); found != images_.end()) return found->second;
    }
    Texture made = std::make_shared<Image<Rgba8>>(make());
    const std::scoped_lock lock(mutex_);
    return images_.try_emplace(key, std::move(made)).first->second;
}

Texture TextureStore::decode(std::string_view bytes, std::string_view name) {
    return find_or_make(Hash().add_bytes(std::as_bytes(std::span(bytes))).hex(), [&] {
        count_pixels(image_size(bytes, name), name);
        return decode_image(bytes, name);
    });
}

void TextureStore::count_pixels(ivec2 size, std::string_view name) {
    const std::scoped_lock lock(mutex_);
    pixels_ += static_cast<uint64_t>(size.x) * size.y;
    if (pixels_ > limits::texture_pixels) {
        fail("{}: the scene's textures are over the limit of {} pixels", name, limits::texture_pixels);
    }
}

Texture TextureStore::combine(std::string_view recipe, const Texture& first, const Texture& second,
                              const std::function<Rgba8(Rgba8, Rgba8)>& mix) {
    return find_or_make(key_of(recipe, first, second), [&] {
        const ivec2 size = glm::max(first ? first->size() : ivec2(1), second ? second->size() : ivec2(1));
        count_pixels(size, "a texture made from two others");
        Image<Rgba8> image(size);
        for (int y = 0; y < size.y; ++y) {
            for (int x = 0; x < size.x; ++x) {
                image.at(x, y) = mix(stretched(first, {x, y}, size), stretched(second, {x, y}, size));
            }
        }
        return image;
    });
}

Texture TextureStore::with_opacity(const Texture& color, const Texture& mask) {
    const int channel = has_transparency(*mask) ? 3 : 1;
    if (color == mask && channel == 3) return color;
    return combine("opacity", color, mask,
                   [&](Rgba8 rgb, Rgba8 opacity) { return Rgba8(rgb.r, rgb.g, rgb.b, opacity[channel]); });
}

Texture TextureStore::normals_from_heights(const Texture& heights) {
    // The height from black to white, as a fraction of the image's width: 1.6 cm on a wall texture that spans 2 m.
    constexpr float relief = 0.008F;
    return find_or_make(key_of("normals", heights), [&] {
        const ivec2 size = heights->size();
        const auto height = [&](int x, int y) { return heights->at((x + size.x) % size.x, (y + size.y) % size.y).g; };
        const float gain = relief * static_cast<float>(size.x) / (2 * 255);
        Image<Rgba8> normals(size);
        for (int y = 0; y < size.y; ++y) {
            for (int x = 0; x < size.x; ++x) {
                const vec2 fall(height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1));
                normals.at(x, y) = Rgba8(glm::normalize(vec3(fall * gain, 1)) * 127.5F + 128.0F, 255);
            }
        }
        return normals;
    });
}

Texture TextureStore::roughness_and_metallic(const Texture& roughness, const Texture& metallic) {
    return combine("surface", roughness, metallic,
                   [](Rgba8 rough, Rgba8 metal) { return Rgba8(255, rough.g, metal.b, 255); });
}

bool has_transparency(const Image<Rgba8>& image) {
    return std::ranges::any_of(image.pixels, [](Rgba8 pixel) { return pixel.a < 255; });
}

bool has_crisp_alpha(const Image<Rgba8>& image, bool is_interpolated) {
    constexpr int fewest_texels = 64;  // In a smaller image, interpolation alone makes a wide gradient.
    if (is_interpolated && std::min(image.width, image.height) < fewest_texels) return false;
    const int side = std::clamp(std::min(image.width, image.height) / 8, 1, 8);
    for (int top = 0; top < image.height; top += side) {
        for (int left = 0; left < image.width; left += side) {
            const ivec2 size = glm::min(ivec2(side), image.size() - ivec2(left, top));
            int change = 0, least = UINT8_MAX, most = 0;
            for (int index = 0; index < size.x * size.y; ++index) {
                const int alpha = image.at(left + index % size.x, top + index / size.x).a;
                change += (2 * alpha > UINT8_MAX ? UINT8_MAX : 0) - alpha;
                least = std::min(least, alpha);
                most = std::max(most, alpha);
            }
            // An even block may change by 3%. One with an edge may change more, as the edge moves by a texel or two.
            const double allowed = 0.03 * UINT8_MAX + 0.25 * (most - least);
            if (std::abs(change) > allowed * size.x * size.y) return false;
        }
    }
    return true;
}

bool is_normal_map(const Image<Rgba8>& image) {
    // In a normal map, blue exceeds red and green by about 127 on average. In a grey height map it does not.
    constexpr int64_t min_blue_excess = 32;
    int64_t tint = 0;
    for (const Rgba8& pixel : image.pixels) tint += pixel.b - (pixel.r + pixel.g) / 2;
    return tint >= min_blue_excess * std::ssize(image.pixels);
}

}  // namespace gnomon
