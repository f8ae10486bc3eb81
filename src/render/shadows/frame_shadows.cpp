#include "render/shadows/frame_shadows.h"

#include <algorithm>

#include "render/forward/forward_pass.h"
#include "render/lights/occluders.h"
#include "settings/shadow_layout.h"

namespace gnomon {
namespace {

glsl::CascadeUniforms cascade_uniforms(const Cascade& cascade) {
    const ShadowView& view = cascade.view;
    return {.corner = view.corner,
            .texel_size = static_cast<float>(view.texel_size),
            .sigma = static_cast<float>(view.sigma),
            .depth_centre = static_cast<float>((view.receiver_near_z + view.far_z) / 2),
            .depth_scale = static_cast<float>(2 / (view.far_z - view.receiver_near_z)),
            .near_depth = view.near_depth(),
            .limit = static_cast<float>(cascade.limit)};
}

/// A page is left out only if drawing it would change nothing. That is known for the built-in techniques at their own
/// biases. With others, the pages are drawn, so that their acne or their leaks show.
void set_trust(glsl::DetailUniforms& detail, const ShadowSettings& settings, const PageGrid& grid) {
    const Technique& technique = *settings.technique;
    const Biases& own = technique.biases;
    Biases now = biases_of(settings);
    if (!technique_uses_key(technique, "moment_bias")) now.moment_bias = own.moment_bias;
    if (!technique_uses_key(technique, "bleed")) now.bleed = own.bleed;
    const bool is_known = technique.file.empty() && settings.blur <= ShadowSettings().blur;
    detail.may_skip_lit = is_known && now.depth_bias >= own.depth_bias && now.normal_bias >= own.normal_bias &&
                          now.moment_bias >= own.moment_bias;
    detail.may_skip_dark = is_known && now.depth_bias <= own.depth_bias && now.normal_bias <= own.normal_bias &&
                           now.moment_bias <= own.moment_bias && now.bleed >= own.bleed;
    detail.filter_margin = static_cast<float>(grid.format.margin() + std::abs(now.normal_bias));
}

glsl::DetailUniforms detail_uniforms(const Frame& frame, const ShadowPlan& plan) {
    const Viewpoint& view = plan.viewpoint;
    const double rows = frame.size.y;
    const double size = 2 * view.half_size.y / rows / plan.settings.detail;
    // Positions are floats, and a pixel spans at least 32 of their steps.
    constexpr double finest_share = 0x1p-18;
    const double extent = glm::length(view.eye) + (view.orthographic ? frame.scene->bounds.diagonal() : 0);
    // Where the pages follow a frozen camera, they need not be far finer than a distant observer could see.
    const double observed = size * glm::distance(frame.viewpoint.eye, view.eye) / 2;
    // A small picture can afford finer texels for each pixel, and needs them. A large one's are fine enough already.
    constexpr double fine_rows = 1080, finest_rows = 1536;
    constexpr double longest_lift = 1.0 / 24;   // Of the picture's height.
    constexpr double widest_texel = 1.0 / 240;  // The same. Wider ones would reach through walls.
    return {.size_per_metre = view.orthographic ? 0 : static_cast<float>(std::max(size, finest_share)),
            .least_size = static_cast<float>(std::max(finest_share * extent, view.orthographic ? size : observed)),
            .finer_levels = static_cast<float>(std::clamp(std::log2(fine_rows / rows), 0.0, 1.0)),
            .grazing_levels = static_cast<float>(std::clamp(std::log2(finest_rows / rows), 0.0, 1.5)),
            .longest_lift = static_cast<float>(longest_lift * rows * plan.settings.detail),
            .most_widening = static_cast<float>(std::clamp(widest_texel * rows, 1.0, 8.0))};
}

vec4 sphere_round_casters(const GpuMeshes& meshes) {
    Bounds bounds;
    for (const Cluster& cluster : meshes.clusters()) {
        if (cluster.casts_shadows) bounds.add(cluster.bounds);
    }
    return bounds.empty() ? vec4(0) : vec4(bounds.centre(), bounds.diagonal() / 2);
}

/// The block that tells look-ups about the frame's cascades and pages.
glsl::ShadowUniforms shadow_uniforms(const Frame& frame, const ShadowPlan& plan, const LiveLights& lights,
                                     const GpuScene& scene) {
    const ShadowSettings settings = plan.page_settings();
    const Biases biases = biases_of(settings);
    const double scene_size = frame.scene->bounds.diagonal();
    const PageGrid sun(settings, lights.sun.pose, scene_size);
    const PageGrid cube(settings, {LampEye()}, scene_size);
    const double dynamic_distance = frame.shadow.uses_pages() ? dynamic_distance_of(frame.shadow) : 0;
    glsl::ShadowUniforms block{
        .light_from_scene = dmat4(plan.light.light_from_world),
        .eye = plan.viewpoint.eye,
        .max_distance = static_cast<float>(settings.max_distance),
        .forward = plan.viewpoint.forward,
        .fade = static_cast<float>(settings.fade),
        .cascade_blend = static_cast<float>(settings.cascade_blend),
        .cascade_count = static_cast<int>(plan.cascades.size()),
        .resolution = settings.resolution,
        .orthographic = plan.viewpoint.orthographic ? 1 : 0,
        .depth_bias = static_cast<float>(biases.depth_bias),
        .normal_bias = static_cast<float>(biases.normal_bias),
        .moment_bias = static_cast<float>(biases.moment_bias),
        .bleed = static_cast<float>(biases.bleed),
        .dynamic_distance = static_cast<float>(std::max(dynamic_distance, settings.max_distance)),
        .lamp_near_plane = lamp_near_plane(*frame.scene),
        .cube_unit = cube.uniforms.unit,
        .shown_lamp = lights.shown_lamp,
        .dynamic_sphere = sphere_round_casters(scene.dynamics),
        .cube_from_scene = dmat4(cube_from_scene()),
        .sun = lights.sun.uniforms,
        .detail = detail_uniforms(frame, plan),
        .pages = sun.uniforms,
        .lamp_pages = PageGrid(settings, {}, scene_size).uniforms,
        .base_pages = cube.base().uniforms};
    set_trust(block.detail, settings, sun);
    block.detail.mixes_casters = must_mix_casters(*settings.technique, scene.caster_kinds.dynamic_translucent);
    for (int i = 0; i < glsl::max_cascades && !plan.cascades.empty(); ++i) {
        const Cascade& cascade = plan.cascades[std::min<size_t>(i, plan.cascades.size() - 1)];
        block.cascades[i] = cascade_uniforms(cascade);
        block.distant_caster_z[i] = static_cast<float>(cascade.distant_caster_z.value_or(glsl::no_distant_casters));
    }
    return block;
}

}  // namespace

void FrameShadows::update(PassContext& context, const Frame& frame, GpuScene& scene, const VisibleSet& visible,
                          const PictureTarget& target) {
    const Viewpoint before = std::exchange(plan, plan_shadows(frame, scene.boxes)).viewpoint;
    lights = live_lights(frame, plan, scene);
    uniforms = shadow_uniforms(frame, plan, lights, scene);
    if (lights.sun.has_pages() || lights.lamps_have_pages) {
        const bool is_first = pages.bytes() == 0;
        const bool have_lights_moved = pages.update(context, frame, plan, lights, scene);
        // Pixels and levels. A moving light has all the forecast's pages drawn in each frame, so it gets few.
        if (!is_first && have_lights_moved) uniforms.detail.forecast_reach = {4, 0};
        if (!is_first && before != plan.viewpoint) uniforms.detail.forecast_reach = {24, 0.1};
        pages.drawing().describe_samples(PageGrid(plan.page_settings(), {}, 1).base().format, uniforms.detail);
    } else if (frame.view == View::shaded && pages.bytes() > 0) {
        pages = {};  // They outlast the other views, since the viewer draws one of those for its scores.
    }
    const std::vector<glsl::OccluderUniforms> occluders = occluders_in_view(frame, scene.occluders);
    has_occluders = !occluders.empty();
    glsl::CameraUniforms camera = camera_uniforms(frame, lights.lamps.size());
    camera.occluder_count = static_cast<int>(occluders.size());
    camera_block_.set_uniform_block(glsl::camera_block, camera);
    shadow_block_.set_uniform_block(glsl::shadow_block, uniforms);
    parameter_block_.set_uniform_block(glsl::parameter_block, parameter_block_of(frame.shadow));
    tile_lists.update(context, frame.viewpoint, lights, occluders, visible, target);
    std::vector<ShadowView> views(plan.cascades.size());
    std::ranges::transform(plan.cascades, views.begin(), &Cascade::view);
    cascades.update(context, scene, plan.settings, views, scene.caster_kinds.glass);
}

void FrameShadows::bind() const {
    camera_block_.bind(GL_UNIFORM_BUFFER, glsl::camera_block);
    shadow_block_.bind(GL_UNIFORM_BUFFER, glsl::shadow_block);
    parameter_block_.bind(GL_UNIFORM_BUFFER, glsl::parameter_block);
    tile_lists.bind();
    if (!plan.cascades.empty()) cascades.bind();
}

}  // namespace gnomon
