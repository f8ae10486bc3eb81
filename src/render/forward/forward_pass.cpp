#include "render/forward/forward_pass.h"

#include <algorithm>

#include "gl/device.h"
#include "gl/raster_state.h"
#include "render/culling/frustum.h"
#include "render/uniforms.h"

namespace gnomon {
namespace {

using Job = ForwardPass::Job;

View drawn_view(const Frame& frame) {
    return frame.view == View::reference || frame.view == View::error ? View::visibility : frame.view;
}

vec4 background(View view) {
    if (view == View::cascades || view == View::texels) return {0.02F, 0.022F, 0.028F, 1};
    return view == View::lightmap || view == View::shaded ? vec4(0, 0, 0, 1) : vec4(1);
}

int texture_anisotropy(const RenderSettings& settings) {
    if (settings.anisotropy > 0) return settings.anisotropy;
    return gl::profile().anisotropy;
}

LightSource ambient_source(const Frame& frame, bool is_dynamic) {
    if (!frame.baked) return LightSource::nothing;
    if (is_dynamic) return frame.baked->probes.cubes.empty() ? LightSource::nothing : LightSource::probes;
    return frame.baked->pages.empty() ? LightSource::nothing : LightSource::lightmap;
}

/// Where a cluster lies: in one cascade and clear of its blend band (its index), or one of these.
enum Zone : int { before_fade = glsl::max_cascades, anywhere, past_fade };

/// A GPU branches past the work that a pixel does not need. Software renderers run both sides of a branch, so there a
/// cluster that needs only some of it gets a program without the rest.
int zone_of(const Job& job, const Cluster& cluster) {
    const Frame& frame = job.frame;
    const bool pays = gl::profile().specialised_programs && frame.view == View::shaded &&
                      job.plan.mode == MaskMode::distance && job.plan.static_mask == LightSource::lightmap &&
                      !frame.cascade_viewpoint;
    if (!pays) return anywhere;
    const double depth = glm::dot(dvec3(cluster.bounds.centre()) - frame.viewpoint.eye, frame.viewpoint.forward);
    const double half_depth = glm::dot(dvec3(cluster.bounds.size()), glm::abs(frame.viewpoint.forward)) / 2;
    if (depth - half_depth > frame.shadow.max_distance) return past_fade;
    if (depth + half_depth >= frame.shadow.max_distance * (1 - frame.shadow.fade)) return anywhere;
    return only_cascade(job.plan.cascades.layout, cluster.bounds, frame.viewpoint, frame.shadow).value_or(before_fade);
}

gl::Defines sky_defines(const Frame& frame, gl::Defines defines = {}) {
    return defines.set("SKY_IMAGE", frame.sky.image != nullptr).set("TONE_MAPPED", !frame.linear);
}

gl::Defines surface_defines(const Job& job, const VisibleMeshes& visible, ClusterSpan run) {
    const Frame& frame = job.frame;
    const int zone = zone_of(job, *run.front());
    const MaskMode mode = zone == past_fade ? MaskMode::baked_only : job.plan.mode;
    const bool has_maps = mode != MaskMode::baked_only;
    gl::Defines defines = sky_defines(frame, lookup_defines(has_maps ? frame.shadow : with_technique({}, "off")));
    defines.set("VIEW", static_cast<int>(drawn_view(frame))).set("MASK_MODE", static_cast<int>(mode));
    const bool is_dynamic = &visible == &job.seen.dynamics;
    defines.set("AMBIENT", static_cast<int>(ambient_source(frame, is_dynamic)));
    const LightSource mask = is_dynamic ? job.plan.dynamic_mask : job.plan.static_mask;
    defines.set("MASK", static_cast<int>(zone <= before_fade ? LightSource::nothing : mask));
    defines.set("BEFORE_FADE", zone <= before_fade).set("ONE_CASCADE", zone < before_fade);
    defines.set("MULTISAMPLED", job.target.samples() > 1);
    defines.set("BICUBIC", frame.render.lightmap_filter == LightmapFilter::bicubic);

    // The other views ignore materials, and so share one program.
    const bool shaded = frame.view == View::shaded;
    const Material plain;
    const Material& material = shaded ? job.materials[run.front()->material] : plain;
    defines.set("LIVE_LIGHTS", shaded && job.lighting.has_live_lights());
    defines.set("VERTEX_COLORS", shaded && std::ranges::any_of(run, &Cluster::has_colors));
    defines.set("BLENDED", material.alpha_mode == AlphaMode::blend);
    defines.set("SPECULAR", material.specular > 0 || material.metallic > 0);
    defines.set("BASE_COLOR_TEXTURE", material.base_color_texture.image != nullptr);
    defines.set("EMISSION_TEXTURE", material.emission_texture.image != nullptr);
    defines.set("METALLIC_ROUGHNESS_TEXTURE", material.metallic_roughness_texture.image != nullptr);
    return defines.set("NORMAL_TEXTURE", material.normal_texture.image != nullptr);
}

void prepare_surfaces(const Job& job, const VisibleMeshes& visible, ClusterSpan run) {
    job.tools.programs.use({{"forward/forward.vert", "forward/forward.frag"}, surface_defines(job, visible, run)});
    projection_of(job.frame.viewpoint).apply();
    if (const int zone = zone_of(job, *run.front()); zone < before_fade) glUniform1i(2, zone);
    const int material = run.front()->material;
    if (job.frame.view == View::shaded)
        job.materials.bind(material, job.tools.samplers, texture_anisotropy(job.frame.render));
    gl::set_enabled(GL_CULL_FACE, !job.materials[material].double_sided);
}

gl::RasterState state_for(const Job& job, GLenum depth_test) {
    return {.framebuffer = job.target.framebuffer(),
            .size = job.frame.size,
            .depth_test = depth_test,
            .depth_write = false};
}

void draw_surfaces(const Job& job) {
    const gl::PassTimer::Scope scope(job.tools.timer, "forward");
    gl::apply(state_for(job, GL_EQUAL));
    const vec4 color = background(job.frame.view);
    glClearNamedFramebufferfv(job.target.framebuffer(), GL_COLOR, 0, &color[0]);
    for (const VisibleMeshes* visible : {&job.seen.statics, &job.seen.dynamics}) {
        std::map<int, Selection> zones;
        for (const Cluster* cluster : visible->solid) zones[zone_of(job, *cluster)].push_back(cluster);
        for (const auto& [zone, clusters] : zones) {
            for_each_material(clusters, [&](ClusterSpan run) {
                prepare_surfaces(job, *visible, run);
                visible->meshes->draw(run);
            });
        }
    }
}

void draw_sky(const Job& job, GLuint no_vertices) {
    const gl::PassTimer::Scope scope(job.tools.timer, "sky");
    gl::apply(state_for(job, GL_EQUAL));
    job.tools.programs.use({{"forward/sky.vert", "forward/sky.frag"}, sky_defines(job.frame)});
    glBindVertexArray(no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

struct BlendedCluster {
    const VisibleMeshes* visible;
    const Cluster* cluster;
};

std::vector<BlendedCluster> blended_from_far_to_near(const Job& job) {
    std::vector<BlendedCluster> blended;
    for (const VisibleMeshes* visible : {&job.seen.statics, &job.seen.dynamics}) {
        for (const Cluster* cluster : visible->blended) blended.push_back({visible, cluster});
    }
    std::ranges::stable_sort(blended, std::greater(), [&job](const BlendedCluster& entry) {
        return glm::distance(dvec3(entry.cluster->bounds.centre()), job.frame.viewpoint.eye);
    });
    return blended;
}

void draw_blended(const Job& job) {
    const std::vector<BlendedCluster> blended = blended_from_far_to_near(job);
    if (blended.empty()) return;
    const gl::PassTimer::Scope scope(job.tools.timer, "blended");

    // No order suits a crown of leaves, but their opaque texels can use the depth buffer.
    DepthPass pass = begin_camera_depth(job.tools, job.frame, job.materials, job.target);
    pass.solid_texels_only = true;
    for (const auto& [visible, cluster] : blended) {
        if (has_solid_texels(*cluster, job.materials)) pass.draw(*visible->meshes, {&cluster, 1});
    }

    gl::RasterState state = state_for(job, GL_GEQUAL);
    state.blend = gl::Blend::over;
    gl::apply(state);
    for (const auto& [visible, cluster] : blended) {
        prepare_surfaces(job, *visible, {&cluster, 1});
        glEnable(GL_CULL_FACE);
        if (job.materials[cluster->material].double_sided) {
            glCullFace(GL_FRONT);  // A closed shape's far side first.
            visible->meshes->draw({&cluster, 1});
            glCullFace(GL_BACK);
        }
        visible->meshes->draw({&cluster, 1});
    }
}

}  // namespace

void ForwardPass::draw(const Job& job) {
    const Frame& frame = job.frame;
    const Viewpoint& view = frame.viewpoint;
    camera_.upload_one(glsl::CameraUniforms{.forward = view.forward,
                                            .orthographic = view.orthographic ? 1 : 0,
                                            .right = view.right * view.half_size.x,
                                            .exposure = static_cast<float>(std::exp2(frame.render.exposure)),
                                            .up = view.up * view.half_size.y});
    camera_.bind(GL_UNIFORM_BUFFER, glsl::camera_block);
    job.lighting.bind(frame, job.tools.samplers);

    draw_surfaces(job);
    if (frame.view == View::shaded) draw_sky(job, no_vertices_.id());
    draw_blended(job);
    if (job.target.samples() > 1) {
        const gl::PassTimer::Scope scope(job.tools.timer, "antialiasing");
        job.target.resolve();
    }
}

}  // namespace gnomon
