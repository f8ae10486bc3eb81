#include "render/light_depth.h"

#include "render/uniforms.h"

namespace gnomon {

Projection CascadeJob::projection() const {
    const double half_width = cascade.texel_size * format.resolution / 2;
    const dvec3 origin(cascade.corner + half_width, cascade.caster_z);
    const vec3 eye = glm::transpose(light_from_scene) * origin;
    const dmat3 scale(1 / half_width, 0, 0, 0, 1 / half_width, 0, 0, 0, 1 / (cascade.farthest_z - cascade.caster_z));
    dmat4 clip_from_eye(scale * light_from_scene);
    clip_from_eye[3] = dvec4(scale * (light_from_scene * dvec3(eye) - origin), 1);  // Undoes the rounding of `eye`.
    return {clip_from_eye, eye};
}

TileSet CascadeJob::tiles_under(const GpuMeshes& meshes) const {
    TileSet tiles(format.resolution);
    for (const Cluster& cluster : meshes.clusters()) {
        const Bounds box = turned(cluster.bounds, light_from_scene);
        const vec2 pad(margin());
        if (cluster.casts_shadows) tiles.add_box(cascade.texel_of(box.min) - pad, cascade.texel_of(box.max) + pad);
    }
    return tiles;
}

Selection CascadeJob::casters(const GpuMeshes& meshes, const TileSet& tiles, bool blended) const {
    return meshes.select([&](const Cluster& cluster) {
        const float opacity = shadow_opacity(scene.materials[cluster.material]).opacity;
        if (!cluster.casts_shadows || opacity == 0 || blended != (opacity < 1 && !format.holds_raw_depth()))
            return false;
        const Bounds box = turned(cluster.bounds, light_from_scene);
        const vec2 pad(margin());
        return box.min.z < cascade.farthest_z &&
               tiles.touches_box(cascade.texel_of(box.min) - pad, cascade.texel_of(box.max) + pad);
    });
}

bool LightDepth::reshape(const ShadowFormat& format, int layers, std::string_view label) {
    const ivec3 size(format.resolution, format.resolution, layers);
    if (!texture_.reshape({GL_TEXTURE_2D_ARRAY, format.depth_format(), size, format.samples}, label)) return false;
    framebuffers_.clear();
    for (int layer = 0; layer < layers; ++layer) {
        framebuffers_.push_back(gl::make_framebuffer({{GL_DEPTH_ATTACHMENT, &texture_, layer}}, label));
    }
    return true;
}

void LightDepth::clear(int layer) const {
    gl::apply({.framebuffer = framebuffers_[layer].id(), .size = texture_.shape().size});
    const float farthest = 1;
    glClearNamedFramebufferfv(framebuffers_[layer].id(), GL_DEPTH, 0, &farthest);
}

void LightDepth::copy_from(const LightDepth& other, int layer, const gl::Rectangle& box) const {
    glCopyImageSubData(other.texture_.id(), texture_.target(), 0, box.low.x, box.low.y, layer, texture_.id(),
                       texture_.target(), 0, box.low.x, box.low.y, layer, box.size().x, box.size().y, 1);
}

void LightDepth::draw(const CascadeJob& job, const GpuMeshes& meshes, const TileSet& tiles) const {
    // Depth clamping flattens casters before the near plane onto it without bending their triangles.
    gl::apply({.framebuffer = framebuffers_[job.layer].id(),
               .size = texture_.shape().size,
               .scissor = tiles.bounds(job.margin()),
               .depth_test = GL_LESS,
               .depth_clamp = true});
    DepthPass{job.tools, job.scene.materials, job.projection(), job.format.samples}.draw(
        meshes, job.casters(meshes, tiles, false));
}

void TranslucentCasters::draw(const CascadeJob& job, std::span<const GpuMeshes* const> casting, const TileSet& tiles) {
    const ivec3 size(job.format.resolution, job.format.resolution, 1);
    optical_depth_.reshape({.format = GL_R32F, .size = size}, "translucent casters' optical depth");
    if (weighted_texels_.reshape({.format = GL_RGBA32F, .size = size}, "translucent casters' moments")) {
        framebuffer_ =
            gl::make_framebuffer({{GL_COLOR_ATTACHMENT0, &weighted_texels_}, {GL_COLOR_ATTACHMENT1, &optical_depth_}},
                                 "translucent casters");
    }
    gl::apply({.framebuffer = framebuffer_.id(),
               .size = size,
               .scissor = tiles.bounds(job.margin()),
               .depth_clamp = true,
               .blend = gl::Blend::add});
    const vec4 zero(0);
    for (const int attachment : {0, 1}) glClearNamedFramebufferfv(framebuffer_.id(), GL_COLOR, attachment, &zero[0]);

    for (const GpuMeshes* meshes : casting) {
        for_each_material(job.casters(*meshes, tiles, true), [&](ClusterSpan run) {
            const bool cut_out = shadow_opacity(job.scene.materials[run.front()->material]).cutoff > 0;
            job.tools.programs.use(
                {{"depth.vert", "translucent_casters.frag"}, job.format.defines().set("CUT_OUT", cut_out)});
            job.projection().apply();
            glUniform1i(2, job.layer);
            job.scene.materials.bind_cut_out(run.front()->material, job.tools.samplers);
            meshes->draw(run);
        });
    }
    weighted_texels_.bind(glsl::translucent_sum_unit, job.tools.samplers.get(gl::unfiltered));
    optical_depth_.bind(glsl::translucent_weight_unit, job.tools.samplers.get(gl::unfiltered));
}

}  // namespace gnomon
