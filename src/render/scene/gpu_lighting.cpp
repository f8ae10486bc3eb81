#include "render/scene/gpu_lighting.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <glm/gtc/packing.hpp>

#include "core/parallel.h"
#include "scene/baked/lamp_masks.h"
#include "scene/light/lights.h"
#include "scene/light/sky_cube.h"

namespace gnomon {
namespace {

/// Clamps first, since a brighter value would become infinity, which filtering turns into NaN. The rounding is done
/// here so that it matches an exported EXR: a driver may truncate instead.
void upload_as_halves(const gl::Texture& texture, const std::vector<vec4>& texels, int layer) {
    std::vector<uint64_t> halves(texels.size());
    parallel_for(texels.size(), [&](size_t i) { halves[i] = glm::packHalf4x16(glm::min(texels[i], largest_half)); });
    texture.upload(halves.data(), GL_HALF_FLOAT, layer);
}

void upload_picture(gl::Texture& texture, const Image<vec4>& image, bool mipmaps, std::string_view label) {
    texture.reshape({.format = GL_RGBA16F, .size = {image.size(), 1}, .mipmaps = mipmaps}, label);
    upload_as_halves(texture, image.pixels, 0);
    if (mipmaps) glGenerateTextureMipmap(texture.id());
}

/// Empty if the bake lacks the layer.
gl::Texture layer_texture(const BakedLighting& baked, std::string_view name, GLenum format, bool mipmaps = false) {
    gl::Texture texture;
    const auto layer = find_layer(baked.layers, name);
    if (!layer || baked.layout->pages == 0) return texture;
    const ivec3 size(layer->density * baked.layout->page_size, baked.layout->pages);
    texture.reshape({GL_TEXTURE_2D_ARRAY, format, size, 1, mipmaps}, name);
    texture.upload_level(0, format == GL_R8 ? GL_RED : GL_RGB, GL_UNSIGNED_BYTE, layer->bytes.data());
    // A lone channel reads as alpha, so that shaders can take the fine mask in the lightmap's place.
    if (format == GL_R8) glTextureParameteri(texture.id(), GL_TEXTURE_SWIZZLE_A, GL_RED);
    if (!mipmaps) return texture;
    // Down to the lightmap's density, at which the charts still have their gutters.
    glTextureParameteri(texture.id(), GL_TEXTURE_MAX_LEVEL, std::countr_zero(static_cast<unsigned>(layer->density)));
    glGenerateTextureMipmap(texture.id());
    return texture;
}

/// Packed as shaders/forward/lamp_masks.glsl describes.
gl::Texture lamp_mask_texture(const BakedLighting& baked) {
    gl::Texture texture;
    const auto masks = find_layer(baked.layers, lamp_layer_names.front());
    if (!masks || baked.layout->pages == 0) return texture;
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
    const ivec3 size(masks->density * baked.layout->page_size, planes * baked.layout->pages);
    texture.reshape({GL_TEXTURE_2D_ARRAY, GL_RGBA32UI, size}, masks->name);
    texture.upload_level(0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, words.data());
    return texture;
}

gl::Texture reflection_texture(const ReflectionProbes& probes) {
    gl::Texture texture;
    if (probes.places.empty()) return texture;
    const int layers = 6 * static_cast<int>(probes.places.size());
    texture.reshape({GL_TEXTURE_CUBE_MAP_ARRAY, GL_RGBA16F, {probes.size, probes.size, layers}, 1, true},
                    "reflections");
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    const glm::u16vec3* texels = probes.halves.data();
    for (int level = 0, size = probes.size; size >= ReflectionProbes::last_size; ++level, size /= 2) {
        texture.upload_level(level, GL_RGB, GL_HALF_FLOAT, texels);
        glTextureParameteri(texture.id(), GL_TEXTURE_MAX_LEVEL, level);
        texels += static_cast<ptrdiff_t>(size) * size * layers;
    }
    return texture;
}

}  // namespace

void GpuLighting::update(const Frame& frame) {
    // Each source is forgotten first, so that an upload that runs out of memory is done again.
    if (const Sky& sky = frame.sky;
        sky.image && (sky.image != sky_source_.image || sky.rotation != sky_source_.rotation)) {
        if (std::exchange(sky_source_, {}).image != sky.image) upload_picture(sky_image_, *sky.image, true, "sky");
        sky_image_light_ = ambient_cube_of(sky);
        sky_source_ = sky;
    }
    if (const auto& dome = frame.scene->sky_dome; dome && dome != dome_source_) {
        dome_source_.reset();
        upload_picture(sky_dome_, *dome->picture, false, "sky dome");
        dome_source_ = dome;
    }
    if (frame.baked && frame.baked != baked_) {
        baked_.reset();
        upload_baked(*frame.baked);
        baked_ = frame.baked;
    }
    if (frame.traced && frame.traced != std::exchange(traced_source_, {}))
        upload_picture(traced_, *frame.traced, false, "traced visibility");
    traced_source_ = frame.traced;

    glsl::LightingUniforms uniforms{.to_sun = {0, 1, 0},
                                    .sky_turns = frame.sky.rotation / (2 * pi),
                                    .sky_scale = frame.sky.scale,
                                    .sky_levels = static_cast<float>(sky_image_.levels())};
    if (const Light* sun = find_sun(frame.lights)) {
        uniforms.to_sun = -glm::normalize(sun->direction);
        uniforms.sun_radius = static_cast<float>(glm::radians(sun->size / 2));
        uniforms.sun_irradiance = sun->color * sun->intensity;
        uniforms.shadow_color = sun->shadow_color;
    }
    if (frame.baked && !frame.baked->probes.cubes.empty()) {
        const ProbeGrid& grid = frame.baked->probes;
        uniforms.probe_corner = grid.bounds.min;
        uniforms.probes_per_metre = vec3(grid.size - 1) / glm::max(grid.bounds.size(), 1e-20F);
    }
    for (size_t face = 0; face < sky_image_light_.size(); ++face) {
        uniforms.open_sky[face] = vec4(frame.sky.scale * (frame.sky.image ? sky_image_light_[face] : vec3(1)), 0);
    }
    static_assert(glsl::most_reflections == max_reflection_probes);
    for (const ProbeBox& place :
         frame.baked ? std::span(frame.baked->reflections.places) : std::span<const ProbeBox>()) {
        uniforms.reflections[uniforms.reflection_count++] = {place.position, place.margin(), place.box.min,
                                                             place.across.x, place.box.max,  place.across.y,
                                                             place.headroom};
    }
    uniforms.has_baked_lamps = std::ranges::count(frame.lights, LightBake::all, &Light::bake) > 0 ? 1 : 0;
    block_.upload_one(uniforms);
}

void GpuLighting::upload_baked(const BakedLighting& baked) {
    if (!baked.pages.empty()) {
        lightmap_.reshape({GL_TEXTURE_2D_ARRAY, GL_RGBA16F, {baked.pages.front().size(), baked.pages.size()}},
                          "lightmap");
        for (int layer = 0; const Image<vec4>& page : baked.pages) upload_as_halves(lightmap_, page.pixels, layer++);
    }
    fine_mask_ = layer_texture(baked, fine_shadowmask_name, GL_R8);
    mask_tint_ = layer_texture(baked, shadowmask_tint_name, GL_SRGB8_ALPHA8, true);
    direction_ = layer_texture(baked, direction_name, GL_RGBA8);
    lamp_masks_ = lamp_mask_texture(baked);
    reflections_ = reflection_texture(baked.reflections);
    const ProbeGrid& grid = baked.probes;
    if (grid.cubes.empty()) return;
    probes_.reshape({GL_TEXTURE_3D, GL_RGBA16F, grid.size * ivec3(1, 2, 6)}, "probes");
    const size_t count = static_cast<size_t>(grid.size.x) * grid.size.y;
    std::vector<vec4> slice(2 * count);
    for (int z = 0; z < 6 * grid.size.z; ++z) {
        const size_t face = z / grid.size.z, first = (z % grid.size.z) * count;
        for (size_t i = 0; i < count; ++i) {
            const ProbeWalls walls = grid.walls.empty() ? ProbeWalls{} : grid.walls[first + i];
            slice[i] = vec4(grid.cubes[first + i][face], cuts_cells(walls[0]) ? 1 : 0);
            slice[count + i] = walls[face % walls.size()];
        }
        upload_as_halves(probes_, slice, z);
    }
}

void GpuLighting::bind(const Frame& frame) const {
    block_.bind(GL_UNIFORM_BUFFER, glsl::lighting_block);
    if (frame.sky.image) sky_image_.bind(glsl::sky_unit, {GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_REPEAT});
    sky_dome_.bind(glsl::sky_dome_unit, {GL_LINEAR, GL_LINEAR, GL_REPEAT});
    lightmap_.bind(glsl::lightmap_unit, {});
    (fine_mask_.id() != 0 ? fine_mask_ : lightmap_).bind(glsl::shadowmask_unit, {});
    if (has_mask_tint()) mask_tint_.bind(glsl::shadowmask_tint_unit, {GL_LINEAR_MIPMAP_LINEAR});
    if (frame.traced) traced_.bind(glsl::traced_unit);
    direction_.bind(glsl::direction_unit, {});
    lamp_masks_.bind_as_image(glsl::lamp_masks_image, GL_READ_ONLY);
    reflections_.bind(glsl::reflections_unit, {GL_LINEAR_MIPMAP_LINEAR});
    probes_.bind(glsl::probes_unit, {});
}

}  // namespace gnomon
