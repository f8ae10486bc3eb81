#include "render/scene/baked_textures.h"

#include <climits>

#include "core/parallel.h"
#include "scene/lamp_masks.h"

namespace gnomon {
namespace {

struct PixelFormat {
    GLenum stored, layout, type;
};

gl::Texture layer_texture(const BakedLighting& baked, const BakedLayer& layer, const PixelFormat& format,
                          const void* pixels) {
    const ivec3 size(layer.density * baked.layout->page_size, baked.layout->pages);
    gl::Texture texture;
    if (size.z == 0) return texture;
    texture.reshape({GL_TEXTURE_2D_ARRAY, format.stored, size}, layer.name);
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

gl::Texture direction_texture(const BakedLighting& baked) {
    const auto direction = find_layer(baked.layers, direction_name);
    if (!direction) return {};
    return layer_texture(baked, *direction, {GL_RGBA8, GL_RGB, GL_UNSIGNED_BYTE}, direction->bytes.data());
}

gl::Texture lamp_mask_texture(const BakedLighting& baked) {
    const auto masks = find_layer(baked.layers, lamp_layer_names.front());
    if (!masks) return {};
    std::vector<uint32_t> words(masks->bytes.size());
    for (size_t byte = 0; byte < lamp_layer_names.size(); ++byte) {
        const std::vector<uint8_t>& bytes = find_layer(baked.layers, lamp_layer_names[byte])->bytes;
        parallel_for(words.size(), [&](size_t index) { words[index] |= uint32_t{bytes[index]} << CHAR_BIT * byte; });
    }
    return layer_texture(baked, *masks, {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT}, words.data());
}

}  // namespace gnomon
