#include "render/scene/depth_pass.h"

namespace gnomon {

void Projection::apply() const {
    gl::set_uniform(0, clip_from_eye);
    gl::set_uniform(1, eye);
    if (radial_depth) gl::set_uniform(2, *radial_depth);
}

void DepthPass::draw(const GpuMeshes& meshes, ClusterSpan clusters) const {
    std::array<ClusterList, 2> solid;  // Without and with face culling: one draw each, whatever the materials.
    ClusterList with_holes;
    const auto is_culled = [this](const Cluster* cluster) {
        return for_camera && !materials[cluster->material].double_sided;
    };
    const auto tests_transmission = [this](const Cluster* cluster) {
        return opaque_texels_only && materials[cluster->material].is_glass();
    };
    for (const Cluster* cluster : clusters) {
        const ShadowOpacity shadow = drawn_opacity(materials[cluster->material]);
        const bool is_solid = (for_camera ? !shadow.reads_alpha() : shadow.is_solid()) && !tests_transmission(cluster);
        (is_solid ? solid[is_culled(cluster) ? 1 : 0] : with_holes).push_back(cluster);
    }

    for (const ClusterList& selection : solid) {
        if (selection.empty()) continue;
        gl::set_enabled(GL_CULL_FACE, is_culled(selection.front()));
        draw_solid(meshes, selection);
    }
    for_each_material(with_holes, [&](ClusterSpan run) {
        const ShadowOpacity shadow = drawn_opacity(materials[run.front()->material]);
        const bool is_glass = tests_transmission(run.front());
        use_program(meshes, shadow.reads_alpha() || is_glass,
                    dithers && (for_camera ? !opaque_texels_only : shadow.is_translucent()), is_glass);
        if (is_glass) materials.bind(run.front()->material, 1);
        materials.bind_for_alpha_test(run.front()->material, for_camera || shows_specks);
        gl::set_enabled(GL_CULL_FACE, is_culled(run.front()));
        meshes.draw(run, culled_vertices);
    });
}

void DepthPass::draw_solid(const GpuMeshes& meshes, ClusterSpan clusters) const {
    use_program(meshes, false, false);
    meshes.draw_positions(clusters, tolerance, culled_positions);
}

void DepthPass::use_program(const GpuMeshes& meshes, bool alpha_tested, bool dithered, bool transmission_tested) const {
    context.depth_programs.use({{"INSTANCED", meshes.is_instanced()},
                                {"RADIAL_DEPTH", projection.radial_depth.has_value()},
                                {"ALPHA_TESTED", alpha_tested},
                                {"TRANSLUCENT", dithered && !for_camera},
                                {"KEEPS_COVERAGE", dithered && for_camera},
                                {"FOR_CAMERA", alpha_tested && for_camera},
                                {"OPAQUE_TEXELS_ONLY", alpha_tested && opaque_texels_only},
                                {"TRANSMISSION_TESTED", transmission_tested},
                                {"SHOWS_SPECKS", alpha_tested && shows_specks},
                                {"SAMPLES", alpha_tested ? samples : 1}});
    projection.apply();
}

}  // namespace gnomon
