#include "render/fog/fog.h"

#include <algorithm>

#include "render/culling/depth_blocks.h"
#include "render/fog/fog_slices.h"
#include "scene/light/lights.h"

namespace gnomon {
namespace {

constexpr int slices_per_cell = 2;   // The table has this many times as many slices as each has cells.
constexpr int slices_per_block = 8;  // Sets how many blocks high the picture is, at the most.
constexpr int depth_steps = 16;  // Across the fog's radius. The range moves by whole steps, so that a map can be kept.
constexpr int empty_border = 2;  // Texels round a map.
constexpr double inner_share = 0.1;  // Of the fog's radius, for the finer map.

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

/// Shadow views that hold every caster over the first `length` metres of the view rays: one, or a finer one around
/// the eye and then that one. They share a depth range, and under perspective they ignore where the camera looks.
std::vector<ShadowView> fit_fog_maps(const LightSpace& light, const Viewpoint& viewpoint, double length,
                                     int resolution) {
    const double ahead = viewpoint.orthographic ? length / 2 : 0;
    const dvec3 centre = light.light_from_world * (viewpoint.eye + ahead * viewpoint.forward);
    const double radius = viewpoint.orthographic ? glm::length(dvec3(viewpoint.half_size, ahead)) : length;

    std::vector views{view_of(shadows::fit_sphere(light, centre, radius, resolution, empty_border))};
    const ShadowView inner =
        view_of(shadows::fit_sphere(light, centre, inner_share * radius, resolution, empty_border));
    if (!viewpoint.orthographic && inner.texel_size < views.front().texel_size / 2) views.insert(views.begin(), inner);

    // The receivers are the fog, not surfaces. Nearer casters are pancaked, and still lie before all of it.
    const double step = radius / depth_steps;
    const double middle = std::round(centre.z / step) * step;
    const double margin = empty_border * views.back().texel_size;
    const auto within_fog = [&](double z) { return std::clamp(z, middle - radius - step, middle + radius + step); };
    for (ShadowView& view : views) {
        view.near_z = view.receiver_near_z = within_fog(light.bounds.min.z) - margin;
        view.far_z = within_fog(light.bounds.max.z) + margin;
    }
    return views;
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

}  // namespace

void Fog::update(PassContext& context, const Frame& frame, GpuScene& scene, const PictureTarget& target) {
    kind_ = draws_fog(frame) ? Kind::unshadowed : Kind::none;
    orthographic_ = draws_fog(frame) && frame.viewpoint.orthographic;
    if (kind_ == Kind::none) {
        if (frame.view == View::shaded && bytes() > 0) *this = {};
        return;
    }
    glsl::FogUniforms uniforms = medium_uniforms(frame.fog);
    const int resolution = frame.fog.resolution;
    const int block_side = groups_for(frame.size.y, resolution / slices_per_block);

    const Light* sun = find_sun(frame.lights);
    if (sun != nullptr && sun->cast_shadows && !scene.boxes.empty()) {
        const LightSpace light = light_space_of(*sun, scene.boxes);
        const std::vector<ShadowView> views =
            fit_fog_maps(light, frame.viewpoint, uniforms.shadowed_length, resolution);
        // Plain depth, in which a translucent caster covers its share of the texels.
        ShadowSettings plain{.technique = "hard", .layout = ShadowLayout::cascades, .resolution = resolution};
        plain.cache = frame.shadow.cache;
        maps_.update(context, scene, plain, views, false);
        gl::unbind_framebuffer();
        maps_.depth().bind(glsl::fog_map_unit);
        describe_maps(uniforms, views, frame.viewpoint.eye);

        const std::optional<glsl::FogSliceUniforms> slices =
            fit_fog_slices({light, frame.viewpoint, uniforms.shadowed_length, uniforms.weight_density, resolution,
                            static_cast<double>(frame.size.y) / block_side});
        kind_ = slices && frame.fog.technique == FogTechnique::moments ? Kind::moments : Kind::march;
        uniforms.slices = slices.value_or(glsl::FogSliceUniforms{});
    }
    if (kind_ == Kind::moments) {
        const gl::PassTimer::Scope scope(context.timer, "fog blocks");
        find_depth_blocks(context, target.depth(), block_side, 1, depth_blocks_);
        uniforms.slices.block_scale = vec2(frame.size) / vec2(depth_blocks_.shape().size * block_side);
    }
    block_.set_uniform_block(glsl::fog_block, uniforms);
    if (kind_ != Kind::moments) return;

    const gl::PassTimer::Scope scope(context.timer, "fog prefilter");
    table_.reshape({GL_TEXTURE_2D_ARRAY, GL_RGBA16, {resolution, resolution / slices_per_cell, 2}}, "the fog's table");
    table_.bind_as_image(0, GL_WRITE_ONLY);
    depth_blocks_.bind(glsl::depth_blocks_unit);
    context.programs.use({{"fog/prefilter.comp"}, added_to({})});
    gl::dispatch({groups_for(uniforms.slices.count, glsl::fog_slices_per_group), 1}, GL_TEXTURE_FETCH_BARRIER_BIT);
    table_.bind(glsl::fog_table_unit, {.wrap_u = GL_REPEAT});  // The slices may close into a circle.
}

gl::Defines Fog::added_to(gl::Defines defines) const {
    defines.set("FOG", kind_ != Kind::none).set("FOG_ORTHOGRAPHIC", orthographic_);
    return defines.set("FOG_MOMENTS", kind_ == Kind::moments).set("FOG_MARCH", marches());
}

}  // namespace gnomon
