#include "render/scene/depth_pass.h"

#include "gl/raster_state.h"

namespace gnomon {

void Projection::apply() const {
    glUniformMatrix4fv(0, 1, GL_FALSE, &clip_from_eye[0][0]);
    glUniform3fv(1, 1, &eye[0]);
}

void DepthPass::draw(const GpuMeshes& meshes, ClusterSpan clusters) const {
    std::array<Selection, 2> solid;  // Without and with face culling: one draw each, whatever the materials.
    Selection with_holes;
    const auto is_culled = [this](const Cluster* cluster) {
        return for_camera && !materials[cluster->material].double_sided;
    };
    for (const Cluster* cluster : clusters) {
        const ShadowOpacity shadow = shadow_opacity(materials[cluster->material]);
        const bool is_solid = shadow.cutoff == 0 && (for_camera || shadow.opacity == 1);
        (is_solid ? solid[is_culled(cluster) ? 1 : 0] : with_holes).push_back(cluster);
    }

    for (const Selection& selection : solid) {
        if (selection.empty()) continue;
        use_program(false, false);
        gl::set_enabled(GL_CULL_FACE, is_culled(selection.front()));
        meshes.draw_positions(selection, tolerance);
    }
    for_each_material(with_holes, [&](ClusterSpan run) {
        const ShadowOpacity shadow = shadow_opacity(materials[run.front()->material]);
        use_program(shadow.cutoff > 0, !for_camera && shadow.opacity < 1);
        materials.bind_cut_out(run.front()->material, tools.samplers);
        gl::set_enabled(GL_CULL_FACE, is_culled(run.front()));
        meshes.draw(run);
    });
}

void DepthPass::use_program(bool cut_out, bool stochastic) const {
    gl::Defines defines;
    defines.set("CUT_OUT", cut_out).set("STOCHASTIC", stochastic).set("SAMPLES", cut_out ? samples : 1);
    defines.set("FOR_CAMERA", cut_out && for_camera).set("SOLID_TEXELS_ONLY", cut_out && solid_texels_only);
    tools.programs.use({{"scene/depth.vert", "scene/depth.frag"}, defines});
    projection.apply();
}

}  // namespace gnomon
