#include "render/shadows/light_depth.h"

#include <algorithm>

#include "render/culling/depth_blocks.h"
#include "render/uniforms.h"

namespace gnomon {
namespace {

// Texels by which a simplified caster may stray. More shows as acne; less leaves triangles that cover no sample.
constexpr double caster_tolerance = 0.15;

/// Takes out the few clusters that hide the most for their triangles; all of them if culling would not pay.
Selection take_occluders(Selection& casters, const CascadeJob& job) {
    constexpr size_t fewest_indices = 30'000;
    size_t total = 0;
    for (const Cluster* cluster : casters) total += cluster->indices.count;
    if (!job.culls_hidden || total < fewest_indices) return std::exchange(casters, {});

    std::vector<std::pair<float, const Cluster*>> ranked;
    for (const Cluster* cluster : casters) {
        const vec3 size = turned(cluster->bounds, job.light_from_scene).size();
        ranked.emplace_back(-size.x * size.y / static_cast<float>(cluster->indices.count), cluster);
    }
    std::ranges::sort(ranked);
    Selection occluders;
    casters.clear();
    size_t taken = 0;
    for (const auto& [rank, cluster] : ranked) {
        (taken < total / 8 ? occluders : casters).push_back(cluster);
        taken += cluster->indices.count;
    }
    for (Selection* selection : {&occluders, &casters}) std::ranges::sort(*selection);  // By material again.
    return occluders;
}

/// Whether a cluster lies behind all that is drawn in its part of the rectangle.
bool is_hidden(const Cluster& cluster, const CascadeJob& job, const gl::Rectangle& box,
               const Image<DepthRange>& drawn) {
    const Cascade& cascade = job.cascade;
    const Bounds bounds = turned(cluster.bounds, job.light_from_scene);
    constexpr double slack = 0.002;  // For rounding, in the rasteriser and in the buffer.
    const double nearest = (bounds.min.z - cascade.caster_z) / (cascade.farthest_z - cascade.caster_z) - slack;
    const auto block_at = [&](const vec3& point, float shift) {
        const vec2 block =
            (cascade.texel_of(point) + shift - vec2(box.low)) / static_cast<float>(glsl::depth_block_size);
        return ivec2(glm::clamp(block, vec2(0), vec2(drawn.size() - 1)));
    };
    const ivec2 low = block_at(bounds.min, -1);
    const ivec2 high = block_at(bounds.max, 1);
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            if (nearest <= drawn.at(x, y).greatest) return false;
        }
    }
    return true;
}

/// Depth clamping flattens casters before the near plane onto it without bending their triangles. It slows a
/// software rasteriser, so only those that need it have it.
void draw_casters(const CascadeJob& job, const GpuMeshes& meshes, const Selection& casters) {
    DepthPass pass{job.tools, job.scene.materials, job.projection(), job.format.samples};
    pass.tolerance = static_cast<float>(caster_tolerance * job.cascade.texel_size);
    std::array<Selection, 2> parts;
    for (const Cluster* cluster : casters) {
        const bool is_clear =
            turned(cluster->bounds, job.light_from_scene).min.z > job.cascade.caster_z + job.cascade.texel_size;
        parts[is_clear || job.cascade.distant_caster_z ? 1 : 0].push_back(cluster);
    }
    glEnable(GL_DEPTH_CLAMP);
    pass.draw(meshes, parts[0]);
    glDisable(GL_DEPTH_CLAMP);
    pass.draw(meshes, parts[1]);
}

}  // namespace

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
    const gl::Rectangle box = tiles.bounds(job.margin());
    gl::apply({.framebuffer = framebuffers_[job.layer].id(),
               .size = texture_.shape().size,
               .scissor = box,
               .depth_test = GL_LESS});
    Selection casters = job.casters(meshes, tiles, false);
    draw_casters(job, meshes, take_occluders(casters, job));
    if (casters.empty()) return;
    const Image<DepthRange> drawn = read_depth_blocks(job.tools, texture_, box, job.layer);
    std::erase_if(casters, [&](const Cluster* cluster) { return is_hidden(*cluster, job, box, drawn); });
    draw_casters(job, meshes, casters);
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
               .depth_clamp = !job.cascade.distant_caster_z,
               .blend = gl::Blend::add});
    const vec4 zero(0);
    for (const int attachment : {0, 1}) glClearNamedFramebufferfv(framebuffer_.id(), GL_COLOR, attachment, &zero[0]);

    for (const GpuMeshes* meshes : casting) {
        for_each_material(job.casters(*meshes, tiles, true), [&](ClusterSpan run) {
            const bool cut_out = shadow_opacity(job.scene.materials[run.front()->material]).cutoff > 0;
            job.tools.programs.use({{"scene/depth.vert", "shadows/translucent_casters.frag"},
                                    job.format.defines().set("CUT_OUT", cut_out)});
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
