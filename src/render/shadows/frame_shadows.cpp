#include "render/shadows/frame_shadows.h"

#include "render/forward/forward_pass.h"
#include "render/lights/occluders.h"
#include "render/shadows/shadow_uniforms.h"

namespace gnomon {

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
    camera_block_.upload_one(camera);
    shadow_block_.upload_one(uniforms);
    parameter_block_.upload_one(parameter_block_of(frame.shadow));
    bind_blocks();
    tile_lists_.update(context, frame.viewpoint, lights, occluders, visible, target);
    cascades.update(context, scene,
                    {ShadowFormat(plan.settings), plan.cascade_views(), plan.settings.cache, scene.caster_kinds.glass});
}

void FrameShadows::bind_blocks() const {
    camera_block_.bind(GL_UNIFORM_BUFFER, glsl::camera_block);
    shadow_block_.bind(GL_UNIFORM_BUFFER, glsl::shadow_block);
    parameter_block_.bind(GL_UNIFORM_BUFFER, glsl::parameter_block);
}

void FrameShadows::bind(gl::Samplers& samplers) const {
    bind_blocks();
    tile_lists_.bind();
    if (!plan.cascades.empty()) cascades.bind(samplers);
}

}  // namespace gnomon
