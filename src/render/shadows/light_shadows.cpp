#include "render/shadows/light_shadows.h"

#include "render/shadows/needed_tiles.h"

namespace gnomon {

void LightShadows::update(PassContext& context, GpuScene& scene, const MapSet& maps, const DepthGrid* visible,
                          bool occlusion_culling) {
    maps_ = maps;
    block_.upload_one(maps.uniforms());
    cascades_.update(context, scene,
                     {.format = ShadowFormat(maps.settings),
                      .views = maps.views(),
                      .needed = visible != nullptr ? needed_tiles(maps, *visible) : std::vector<TileSet>(),
                      .cache = maps.settings.cache,
                      .occlusion_culling = occlusion_culling});
}

void LightShadows::bind(gl::Samplers& samplers) const {
    block_.bind(GL_UNIFORM_BUFFER, glsl::shadow_block);
    if (maps_.cascades.empty()) return;
    gl::unbind_framebuffer();
    cascades_.depth().bind(glsl::light_depth_unit, samplers.get(gl::unfiltered));
    const ShadowFormat format(maps_.settings);
    const gl::Texture& texels = cascades_.texels();
    gl::SamplerState state = format.technique->linear_texels ? gl::SamplerState{} : gl::unfiltered;
    if (format.has_mipmaps()) state = {.minify = GL_LINEAR_MIPMAP_LINEAR, .anisotropy = format.anisotropy};
    if (format.holds_raw_depth()) {
        state = gl::unfiltered;
        texels.bind(glsl::shadow_compare_unit, samplers.get({.compare_depth = true}));
    }
    texels.bind(glsl::shadow_map_unit, samplers.get(state));
}

void LightShadows::bind_as_scene_maps(gl::Samplers& samplers) const {
    block_.bind(GL_UNIFORM_BUFFER, glsl::scene_maps_block);
    cascades_.texels().bind(glsl::scene_maps_unit, samplers.get({}));
}

}  // namespace gnomon
