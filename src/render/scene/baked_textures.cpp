#include "render/scene/baked_textures.h"

#include <bit>
#include <climits>

#include "core/parallel.h"
#include "scene/baked/lamp_masks.h"

namespace gnomon {
namespace {

struct PixelFormat {
    GLenum stored, layout, type;
};

gl::Texture layer_texture(const BakedLighting& baked, const BakedLayer& layer, const PixelFormat& format,
                          const void* pixels, int planes = 1, bool mipmaps = false) {
    const ivec3 size(layer.density * baked.layout->page_size, planes * baked.layout->pages);
    gl::Texture texture;
    if (size.z == 0) return texture;
    texture.reshape({GL_TEXTURE_2D_ARRAY, format.stored, size, 1, mipmaps}, layer.name);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTextureSubImage3D(texture.id(), 0, 0, 0, 0, size.x, size.y, size.z, format.layout, format.type, pixels);
    return texture;
}

}  // namespace

gl::Texture fine_mask_texture(const BakedLighting& baked) {
    const auto mask = find_layer(baked.layers, fine_shadowmask_name);
    if (!mask) return {};
    gl::Texture texture = layer_texture(baked, *mask, {GL_R8, GL_RED, GL_UNSIGNED_BYTE}, mask->bytes.data());
    if (texture.id() != 0) glTextureParameteri(texture.id(), GL_TEXTURE_SWIZZLE_A, GL_RED);
    return texture;
}

gl::Texture mask_tint_texture(const BakedLighting& baked) {
    const auto tint = find_layer(baked.layers, shadowmask_tint_name);
    if (!tint) return {};
    gl::Texture texture =
        layer_texture(baked, *tint, {GL_SRGB8_ALPHA8, GL_RGB, GL_UNSIGNED_BYTE}, tint->bytes.data(), 1, true);
    if (texture.id() == 0) return texture;
    // Down to the lightmap's density, at which the charts still have their gutters.
    glTextureParameteri(texture.id(), GL_TEXTURE_MAX_LEVEL, std::countr_zero(static_cast<unsigned>(tint->density)));
    glGenerateTextureMipmap(texture.id());
    return texture;
}

gl::Texture reflection_texture(const ReflectionProbes& probes) {
    gl::Texture texture;
    if (probes.places.empty()) return texture;
    const int layers = 6 * static_cast<int>(probes.places.size());
    texture.reshape({GL_TEXTURE_CUBE_MAP_ARRAY, GL_RGBA16F, {probes.size, probes.size, layers}, 1, true},
                    "reflections");
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    const glm::u16vec3* texels = probes.halves.data();
    for (int level = 0, size = probes.size; size >= ReflectionProbes::last_size; ++level, size /= 2) {
        glTextureSubImage3D(texture.id(), level, 0, 0, 0, size, size, layers, GL_RGB, GL_HALF_FLOAT, texels);
        glTextureParameteri(texture.id(), GL_TEXTURE_MAX_LEVEL, level);
        texels += static_cast<ptrdiff_t>(size) * size * layers;
    }
    return texture;
}

gl::Texture direction_texture(const BakedLighting& baked) {
    const auto direction = find_layer(baked.layers, direction_name);
    if (!direction) return {};
    return layer_texture(baked, *direction, {GL_RGBA8, GL_RGB, GL_UNSIGNED_BYTE}, direction->bytes.data());
}

gl::Texture lamp_mask_texture(const BakedLighting& baked) {
    const auto masks = find_layer(baked.layers, lamp_layer_names.front());
    if (!masks) return {};
    const BakedLayers tints = lamp_tint_layers(baked.layers);
    const int planes = tints.empty() ? 1 : 2;
    const size_t count = masks->bytes.size();
    std::vector<uint32_t> words(planes * count);
    const auto add = [&](const BakedLayer& layer, size_t first, size_t byte) {
        parallel_for(count,
                     [&](size_t index) { words[first + index] |= uint32_t{layer.bytes[index]} << CHAR_BIT * byte; });
    };
    for (size_t byte = 0; byte < lamp_layer_names.size(); ++byte)
        add(*find_layer(baked.layers, lamp_layer_names[byte]), 0, byte);
    for (size_t byte = 0; byte < tints.size(); ++byte) add(*tints[byte], count, byte);
    return layer_texture(baked, *masks, {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT}, words.data(), planes);
}

}  // namespace gnomon
