#include "render/scene/gpu_lighting.h"

#include <algorithm>
#include <glm/gtc/packing.hpp>

#include "core/parallel.h"
#include "render/scene/baked_textures.h"
#include "render/uniforms.h"
#include "scene/light/lights.h"

namespace gnomon {
namespace {

AmbientCube ambient_cube_of(const Image<vec4>& sky, const Sky& placement) {
    constexpr int most_rows = 256;  // Six averages need no more.
    const int step = std::max(sky.height / most_rows, 1);
    std::array<dvec4, 6> sums{};
    for (int y = step / 2; y < sky.height; y += step) {
        for (int x = step / 2; x < sky.width; x += step) {
            const vec2 uv = (vec2(x, y) + 0.5F) / vec2(sky.size());
            const vec3 weights = placement.turned(sky_direction(uv)) * std::sin(uv.y * pi);
            for (int axis = 0; axis < 3; ++axis) {
                sums[2 * axis + (weights[axis] < 0 ? 1 : 0)] += vec4(vec3(sky.at(x, y)), 1) * std::abs(weights[axis]);
            }
        }
    }
    AmbientCube cube{};
    for (size_t face = 0; face < cube.size(); ++face) {
        cube[face] = sums[face].w > 0 ? vec3(sums[face] / sums[face].w) : vec3(sky.at(0, 0));
    }
    return cube;
}

/// Clamps first, since a brighter value would become infinity, which filtering turns into NaN. The rounding is done
/// here so that it matches an exported EXR: a driver may truncate instead.
void upload_as_halves(const gl::Texture& texture, const std::vector<vec4>& texels, int layer) {
    std::vector<uint64_t> halves(texels.size());
    parallel_for(texels.size(), [&](size_t i) { halves[i] = glm::packHalf4x16(glm::min(texels[i], largest_half)); });
    texture.upload(halves.data(), GL_HALF_FLOAT, layer);
}

}  // namespace

void GpuLighting::update(const Frame& frame) {
    // Each source is forgotten first, so that an upload that runs out of memory is done again.
    if (const Sky& sky = frame.sky;
        sky.image && (sky.image != sky_source_.image || sky.rotation != sky_source_.rotation)) {
        if (std::exchange(sky_source_, {}).image != sky.image) upload_sky(*sky.image);
        sky_image_light_ = ambient_cube_of(*sky.image, sky);
        sky_source_ = sky;
    }
    if (const auto& dome = frame.scene->sky_dome; dome && dome != dome_source_) {
        dome_source_.reset();
        sky_dome_.reshape({.format = GL_RGBA16F, .size = {dome->picture->size(), 1}}, "sky dome");
        upload_as_halves(sky_dome_, dome->picture->pixels, 0);
        dome_source_ = dome;
    }
    if (frame.baked && frame.baked != baked_) {
        baked_.reset();
        upload_baked(*frame.baked);
        baked_ = frame.baked;
    }
    if (frame.traced && frame.traced != std::exchange(traced_source_, {})) {
        traced_.reshape({.format = GL_RGBA16F, .size = {frame.traced->size(), 1}}, "traced visibility");
        upload_as_halves(traced_, frame.traced->pixels, 0);
    }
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

void GpuLighting::upload_sky(const Image<vec4>& image) {
    sky_image_.reshape({.format = GL_RGBA16F, .size = {image.size(), 1}, .mipmaps = true}, "sky");
    upload_as_halves(sky_image_, image.pixels, 0);
    glGenerateTextureMipmap(sky_image_.id());
}

void GpuLighting::upload_baked(const BakedLighting& baked) {
    if (!baked.pages.empty()) {
        lightmap_.reshape({GL_TEXTURE_2D_ARRAY, GL_RGBA16F, {baked.pages.front().size(), baked.pages.size()}},
                          "lightmap");
        for (int layer = 0; const Image<vec4>& page : baked.pages) upload_as_halves(lightmap_, page.pixels, layer++);
    }
    fine_mask_ = fine_mask_texture(baked);
    mask_tint_ = mask_tint_texture(baked);
    direction_ = direction_texture(baked);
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

void GpuLighting::bind(const Frame& frame, gl::Samplers& samplers) const {
    block_.bind(GL_UNIFORM_BUFFER, glsl::lighting_block);
    if (frame.sky.image) sky_image_.bind(glsl::sky_unit, samplers.get({GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_REPEAT}));
    sky_dome_.bind(glsl::sky_dome_unit, samplers.get({GL_LINEAR, GL_LINEAR, GL_REPEAT}));
    lightmap_.bind(glsl::lightmap_unit, samplers.get({}));
    (fine_mask_.id() != 0 ? fine_mask_ : lightmap_).bind(glsl::shadowmask_unit, samplers.get({}));
    if (has_mask_tint()) mask_tint_.bind(glsl::shadowmask_tint_unit, samplers.get({GL_LINEAR_MIPMAP_LINEAR}));
    if (frame.traced) traced_.bind(glsl::traced_unit, samplers.get(gl::unfiltered));
    direction_.bind(glsl::direction_unit, samplers.get({}));
    if (lamp_masks_.id() != 0) lamp_masks_.bind_as_image(glsl::lamp_masks_image, GL_READ_ONLY);
    reflections_.bind(glsl::reflections_unit, samplers.get({GL_LINEAR_MIPMAP_LINEAR}));
    probes_.bind(glsl::probes_unit, samplers.get({}));
}

}  // namespace gnomon
