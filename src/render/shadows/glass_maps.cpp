#include "render/shadows/glass_maps.h"

#include <algorithm>
#include "gl/work.h"

namespace gnomon {
namespace {

gl::TextureShape glass_shape(int resolution, int layers) {
    const int side = (resolution + 1) / 2;
    return {GL_TEXTURE_2D_ARRAY, GL_RGBA16, {side, 2 * side, layers}};
}

gl::TextureShape glass_scratch_shape(int resolution) {
    return {.format = GL_RGBA16, .size = {resolution, resolution, 1}};
}

gl::Defines glass_defines(bool pages, int samples) {
    return gl::Defines().set("PAGES", pages).set("DEPTH_SAMPLES", samples);
}

/// How far the blur reads past a stored texel. The view is drawn only within its margin, and on pages look-ups read
/// the stored texels up to one past the page's edge.
int glass_blur_radius(const ShadowFormat& format) {
    constexpr int widest = 3;  // The blur is not separable, so its cost grows with the square.
    return std::clamp(format.margin() - (format.pages ? 2 - format.apron % 2 : 0), 0, widest);
}

}  // namespace

gl::ProgramKey GlassMaps::Variant::key() const {
    gl::Defines defines = glass_defines(pages, samples);
    defines.set("FIRST_GLASS", first_glass).set("INSTANCED", instanced).set("RADIAL_DEPTH", radial_depth);
    defines.set("BASE_COLOR_TEXTURE", base_color_texture).set("TRANSMISSION_TEXTURE", transmission_texture);
    return {{"glass/casters.vert", "glass/casters.frag"}, defines};
}

size_t GlassMaps::layer_bytes(int resolution) {
    return gl::bytes_of(glass_shape(resolution, 1));
}

size_t GlassMaps::scratch_bytes(int view_resolution) {
    return 2 * gl::bytes_of(glass_scratch_shape(view_resolution));
}

void GlassMaps::reshape(int resolution, int layers) {
    if (layers > 0) {
        texels_.reshape(glass_shape(resolution, layers), "the glass maps");
    } else if (exist()) {
        *this = {};
    }
}

void GlassMaps::bind(int image_unit) const {
    if (exist()) texels_.bind_as_image(image_unit, GL_READ_ONLY);
}

void GlassMaps::draw(const ViewJob& job, const Work& work) {
    const gl::PassTimer::Scope scope(job.context.timer, "shadow glass");
    const std::array casters{job.glass(job.scene.statics, work.tiles), job.glass(job.scene.dynamics, work.tiles)};
    std::vector<Bounds> footprints;
    for (const ClusterList& list : casters) {
        for (const Cluster* cluster : list) footprints.push_back(job.view.footprint(cluster->bounds));
    }
    std::vector<glsl::FilterTile> tinted;
    std::vector<glsl::FilterTile> clear;
    const int pad = glass_blur_radius(job.format) + 1;
    for (const glsl::FilterTile& output : work.outputs) {
        const auto overlaps = [&](const Bounds& box) {
            return glm::all(glm::lessThan(vec2(box.min), vec2(output.source + glsl::tile_size + pad))) &&
                   glm::all(glm::greaterThan(vec2(box.max), vec2(output.source - pad)));
        };
        (std::ranges::any_of(footprints, overlaps) ? tinted : clear).push_back(output);
    }

    if (!clear.empty()) store(job, work, clear, false);
    if (tinted.empty()) return;
    gl::unbind_framebuffer();
    work.depth.bind(glsl::light_depth_unit, job.context.samplers.get(gl::unfiltered));
    view_block_.upload_one(glsl::ViewUniforms{.layer = job.layer,
                                              .resolution = job.view.resolution,
                                              .near_depth = work.near_depth,
                                              .depth_scale = work.depth_scale,
                                              .box_centre = tinted.front().box_centre});
    view_block_.bind(GL_UNIFORM_BUFFER, glsl::view_block);
    draw_casters(job, work.tiles, casters, all_);
    all_.texture.bind(glsl::all_glass_unit, job.context.samplers.get(gl::unfiltered));
    draw_casters(job, work.tiles, casters, first_);
    first_.texture.bind(glsl::first_glass_unit, job.context.samplers.get(gl::unfiltered));
    store(job, work, tinted, true);
}

void GlassMaps::draw_casters(const ViewJob& job, const TileSet& tiles, const std::array<ClusterList, 2>& casters,
                             Target& target) {
    if (target.texture.reshape(glass_scratch_shape(job.view.resolution), "the glass casters"))
        target.framebuffer = gl::make_framebuffer({{GL_COLOR_ATTACHMENT0, &target.texture}}, "glass casters");
    gl::apply({.framebuffer = target.framebuffer.id(),
               .size = ivec2(job.view.resolution),
               .scissor = tiles.bounds(job.margin()),
               .depth_clamp = !job.view.lamp,
               .blend = gl::Blend::multiply});
    const vec4 no_glass(1, 1, 1, 0);
    glClearBufferfv(GL_COLOR, 0, &no_glass[0]);

    const gl::ShadowDrawing counted;
    const Projection projection = job.view.projection();
    for (size_t kind = 0; kind < casters.size(); ++kind) {
        const GpuMeshes& meshes = kind == 0 ? job.scene.statics : job.scene.dynamics;
        for_each_material(casters[kind], [&](ClusterSpan run) {
            const Material& material = job.scene.materials[run.front()->material];
            programs_.use(job.context.programs,
                          {.pages = job.format.pages,
                           .samples = job.format.samples,
                           .first_glass = &target == &first_,
                           .instanced = meshes.is_instanced(),
                           .radial_depth = job.view.lamp.has_value(),
                           .base_color_texture = material.base_color_texture.image != nullptr,
                           .transmission_texture = material.transmission_texture.image != nullptr});
            projection.apply();
            job.scene.materials.bind(run.front()->material, job.context.samplers, 1);
            meshes.draw(run);
        });
    }
    gl::unbind_framebuffer();
}

void GlassMaps::store(const ViewJob& job, const Work& work, const std::vector<glsl::FilterTile>& outputs,
                      bool has_glass) {
    gl::Defines defines = glass_defines(job.format.pages, job.format.samples);
    job.context.programs.use({{"glass/store.comp"}, defines.set("HAS_GLASS", has_glass)});
    if (has_glass) {
        glUniform2f(0, static_cast<float>(job.view.sigma), work.depth_per_texel);
        glUniform1i(1, glass_blur_radius(job.format));
    }
    tiles_.upload(outputs);
    tiles_.bind(GL_SHADER_STORAGE_BUFFER, glsl::tiles_buffer);
    texels_.bind_as_image(0, GL_WRITE_ONLY);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);  // The last frame may still be sampling the maps.
    const GLuint groups = groups_for(glsl::glass_tile_size, glsl::image_group_side);
    glDispatchCompute(groups, groups, static_cast<GLuint>(outputs.size()));
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
}

}  // namespace gnomon
