#include "render/fog/fog.h"

#include "gl/raster_state.h"
#include "render/fog/fog_maps.h"
#include "render/fog/fog_slices.h"
#include "scene/light/lights.h"

namespace gnomon {
namespace {

constexpr int slices_per_cell = 2;   // The table has this many times as many slices as each has cells.
constexpr int slices_per_block = 8;  // Sets how many blocks high the picture is, at the most.

glsl::FogUniforms medium_uniforms(const FogSettings& fog) {
    constexpr double opaque_depth = 6;        // The optical depth that lets a quarter of a percent through.
    constexpr double thinnest_depth = 0.001;  // At which the weights along a ray are as good as even.
    const double length = fog.density * fog.distance > opaque_depth ? opaque_depth / fog.density : fog.distance;
    return {.color = fog.color,
            .density = static_cast<float>(fog.density),
            .anisotropy = static_cast<float>(fog.anisotropy),
            .ambient = static_cast<float>(fog.ambient),
            .end_distance = static_cast<float>(fog.distance),
            .shadowed_length = static_cast<float>(length),
            .weight_density = static_cast<float>(std::max(fog.density, thinnest_depth / length)),
            .steps = fog.steps};
}

void describe_maps(glsl::FogUniforms& uniforms, const std::vector<ShadowView>& views, const dvec3& scene_eye) {
    const ShadowView& outer = views.back();
    const dvec3 eye = outer.light_from_scene * scene_eye;
    const auto describe = [&](int layer) {
        const ShadowView& view = views[layer];
        return glsl::FogMapUniforms{(dvec2(eye) - view.corner) / view.texel_size,
                                    static_cast<float>(1 / view.texel_size), layer};
    };
    uniforms.light_from_scene = dmat4(outer.light_from_scene);
    // There is no bias: fog that glows behind a wall would show more than fog that is dim before it.
    uniforms.map_near_z = static_cast<float>(outer.near_z - eye.z);
    uniforms.map_depth = static_cast<float>(outer.far_z - outer.near_z);
    uniforms.inner_map = describe(0);
    uniforms.outer_map = describe(static_cast<int>(views.size()) - 1);
}

/// Plain depth, in which a translucent caster covers its share of the texels.
ShadowFormat fog_map_format(int resolution) {
    return ShadowFormat({.technique = "hard", .layout = ShadowLayout::cascades, .resolution = resolution});
}

}  // namespace

FogVariant Fog::update(PassContext& context, const Frame& frame, GpuScene& scene, const PictureTarget& target) {
    using Kind = FogVariant::Kind;
    if (!draws_fog(frame)) {
        if (frame.view == View::shaded && bytes() > 0) *this = {};
        return {};
    }
    FogVariant variant{Kind::unshadowed, frame.viewpoint.orthographic};
    glsl::FogUniforms uniforms = medium_uniforms(frame.fog);
    const int resolution = frame.fog.resolution;
    const int block_side = static_cast<int>(groups_for(frame.size.y, resolution / slices_per_block));

    const Light* sun = find_sun(frame.lights);
    if (sun != nullptr && sun->cast_shadows && !scene.boxes.empty()) {
        const LightSpace light = light_space_of(*sun, scene.boxes);
        const std::vector<ShadowView> views =
            fit_fog_maps(light, frame.viewpoint, uniforms.shadowed_length, resolution);
        maps_.update(context, scene, {fog_map_format(resolution), views, frame.shadow.cache});
        gl::unbind_framebuffer();
        maps_.depth().bind(glsl::fog_map_unit, context.samplers.get(gl::unfiltered));
        describe_maps(uniforms, views, frame.viewpoint.eye);

        const std::optional<glsl::FogSliceUniforms> slices =
            fit_fog_slices({light, frame.viewpoint, uniforms.shadowed_length, uniforms.weight_density, resolution,
                            static_cast<double>(frame.size.y) / block_side});
        variant.kind = slices && frame.fog.technique == FogTechnique::moments ? Kind::moments : Kind::march;
        uniforms.slices = slices.value_or(glsl::FogSliceUniforms{});
    }
    if (variant.kind == Kind::moments) {
        glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);  // The last frame may still be reading both images.
        find_farthest_blocks(context, target, block_side);
        uniforms.slices.block_scale = vec2(frame.size) / vec2(farthest_blocks_.shape().size * block_side);
    }
    block_.upload_one(uniforms);
    block_.bind(GL_UNIFORM_BUFFER, glsl::fog_block);
    if (variant.kind == Kind::moments) prefilter(context, variant, resolution, uniforms.slices.count);
    return variant;
}

void Fog::find_farthest_blocks(PassContext& context, const PictureTarget& target, int block_side) {
    const gl::PassTimer::Scope scope(context.timer, "fog blocks");
    const ivec2 picture = target.depth().shape().size;
    const ivec2 blocks = (picture + block_side - 1) / block_side;
    farthest_blocks_.reshape({.format = GL_R32F, .size = {blocks, 1}}, "the fog's depth blocks");
    context.programs.use({{"fog/farthest_blocks.comp"},
                          gl::Defines().set("SAMPLER", target.samples() > 1 ? "sampler2DMS" : "sampler2D")});
    glUniform3i(0, picture.x, picture.y, block_side);
    target.depth().bind(glsl::fog_blocks_unit, context.samplers.get(gl::unfiltered));
    farthest_blocks_.bind_as_image(0, GL_WRITE_ONLY);
    glDispatchCompute(groups_for(blocks.x, glsl::image_group_side), groups_for(blocks.y, glsl::image_group_side), 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    farthest_blocks_.bind(glsl::fog_blocks_unit, context.samplers.get(gl::unfiltered));
}

void Fog::prefilter(PassContext& context, const FogVariant& variant, int resolution, int slices) {
    const gl::PassTimer::Scope scope(context.timer, "fog prefilter");
    table_.reshape({GL_TEXTURE_2D_ARRAY, GL_RGBA16, {resolution, resolution / slices_per_cell, 2}}, "the fog's table");
    context.programs.use({{"fog/prefilter.comp"}, variant.added_to({})});
    table_.bind_as_image(0, GL_WRITE_ONLY);
    glDispatchCompute(groups_for(slices, glsl::fog_slices_per_group), 1, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    // The slices may close into a circle.
    table_.bind(glsl::fog_table_unit, context.samplers.get({.wrap_u = GL_REPEAT}));
}

}  // namespace gnomon
