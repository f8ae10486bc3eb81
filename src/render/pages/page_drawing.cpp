#include "render/pages/page_drawing.h"

#include "render/shadows/light_depth.h"

namespace gnomon {
namespace {

ViewJob with_pages(ViewJob job, const PageGrid& grid, std::span<const PlacedPage> pages) {
    job.tiles = TileSet(grid.tile_grid());
    job.near_depth = grid.uniforms.near_depth;
    job.depth_scale = grid.depth_scale();
    for (const auto& [page, to] : pages) {
        const ivec2 corner = grid.corner_in_view(page);
        // All that lies behind a box counts as one surface. A sixteenth more allows for rounding.
        const double end = grid.box_centre(page) + (17.0 / 16) / grid.depth_scale();
        job.tiles.add(corner, static_cast<float>(std::lerp(job.view.near_z, job.view.far_z, end)));
        job.outputs.push_back({corner - grid.format.apron, ivec2(to), to.z, grid.box_centre(page)});
    }
    return job;
}

/// Calls `body` with all the pages or, if `by_box`, with those of each depth in turn.
template <typename Body>
void for_each_part(std::span<const PlacedPage> pages, bool by_box, const Body& body) {
    while (!pages.empty()) {
        size_t count = 1;
        while (count < pages.size() && (!by_box || pages[count].page.z == pages[0].page.z)) ++count;
        body(pages.first(count));
        pages = pages.subspan(count);
    }
}

void store_base(const ViewJob& job, const gl::Texture& base, bool see_through) {
    job.bind();
    base.bind_as_image(0, GL_READ_WRITE);
    job.context.programs.use({{"pages/store_base.comp"}, job.format.depth_defines().set("SEE_THROUGH", see_through)});
    job.dispatch(job.outputs, groups_for(glsl::tile_size));
}

}  // namespace

size_t PageDrawing::most_bytes(const PageGrid& grid, CasterKinds casters) {
    const ShadowFormat& format = grid.format;
    const ShadowFormat base = grid.base().format;
    size_t bytes =
        gl::bytes_of(format.depth_shape()) + (base.samples != format.samples ? gl::bytes_of(base.depth_shape()) : 0);
    if (casters.translucent && !format.holds_raw_depth())
        bytes += gl::bytes_of(MomentFilter::sums_shape(format.resolution));
    return bytes + (casters.glass ? 2 * gl::bytes_of(GlassMaps::scratch_shape(format.resolution)) : 0);
}

const gl::Texture& PageDrawing::depth_for(const ShadowFormat& format) {
    if (depths_.size() > 1 && !depths_.contains(format.samples)) depths_.clear();
    gl::Texture& depth = depths_[format.samples];
    depth.reshape(format.depth_shape(), "the casters' depth");
    return depth;
}

void PageDrawing::draw(PassContext& context, GpuScene& scene, const PageGrid& grid, std::span<const PlacedPage> pages,
                       PagePool& pool) {
    const ShadowFormat& format = grid.format;
    const ShadowView view = grid.view_of(grid.block_of(pages.front().page));
    const ViewJob block{context, scene, format, view, depth_for(format)};
    const ViewJob job = with_pages(block, grid, pages);
    {
        const gl::PassTimer::Scope scope(context.timer, format.is_base ? "shadow base" : "shadow depth");
        clear_light_depth(job);
        // A lamp's fragment shader writes its depth, which must be right at each of the base's samples.
        gl::set_enabled(GL_SAMPLE_SHADING, format.is_base && view.lamp);
        glMinSampleShading(1);
        for (const GpuMeshes* meshes : {&scene.statics, &scene.dynamics}) draw_light_depth(job, *meshes);
        glDisable(GL_SAMPLE_SHADING);
        if (format.is_base) {
            store_base(job, pool.texels, false);
            const GpuMeshes& meshes = pages.front().page.is_dynamic() ? scene.dynamics : scene.statics;
            if (draw_see_through_depth(job, meshes)) store_base(job, pool.texels, true);
            return;
        }
        gl::unbind_framebuffer();
        for (const glsl::FilterTile& to : std::span(job.outputs).first(format.holds_raw_depth() ? pages.size() : 0)) {
            glCopyImageSubData(job.depth.id(), GL_TEXTURE_2D_ARRAY, 0, to.source.x, to.source.y, 0, pool.texels.id(),
                               GL_TEXTURE_2D_ARRAY, 0, to.target.x, to.target.y, to.target_layer, glsl::tile_size,
                               glsl::tile_size, 1);
        }
    }

    // Translucent casters are summed as moments, and glass behind a box is left out, so both go box by box.
    if (!format.holds_raw_depth()) {
        for_each_part(pages, job.has_casters(CasterKind::translucent), [&](std::span<const PlacedPage> part) {
            filter_.run(with_pages(block, grid, part), pool.texels);
        });
    }
    if (!pool.glass.exist()) return;
    for_each_part(pages, job.has_casters(CasterKind::glass), [&](std::span<const PlacedPage> part) {
        pool.glass.draw(with_pages(block, grid, part), 2 / grid.uniforms.box_depth);
    });
}

void PageDrawing::draw_whole_depth(PassContext& context, GpuScene& scene, const ShadowFormat& format,
                                   const ShadowView& view) {
    const ViewJob job{context, scene, format, view, depth_for(format)};
    clear_light_depth(job);
    for (const GpuMeshes* meshes : {&scene.statics, &scene.dynamics}) draw_light_depth(job, *meshes);
    gl::unbind_framebuffer();
    job.depth.bind(glsl::light_depth_unit);
}

void PageDrawing::describe_samples(const ShadowFormat& base, glsl::DetailUniforms& detail) {
    if (base.samples == 1) return;
    gl::apply({.framebuffer = depth_for(base).framebuffer()});
    for (int index = 0; index < 4; ++index) {
        vec2 position(0);  // Drivers differ.
        glGetMultisamplefv(GL_SAMPLE_POSITION, index % base.samples, &position.x);
        detail.sample_x[index] = position.x - 0.5F;
        detail.sample_y[index] = position.y - 0.5F;
    }
}

size_t PageDrawing::bytes() const {
    size_t sum = filter_.bytes();
    for (const auto& [samples, depth] : depths_) sum += depth.bytes();
    return sum;
}

}  // namespace gnomon
