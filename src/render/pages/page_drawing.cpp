#include "render/pages/page_drawing.h"

namespace gnomon {
namespace {

TileSet tiles_of(const PageGrid& grid, const ShadowView& view, std::span<const PlacedPage> pages) {
    TileSet tiles(grid.tile_grid());
    for (const PlacedPage& placed : pages) {
        const vec2 corner = grid.corner_in_view(placed.page);
        // All that lies behind a box counts as one surface. A sixteenth more allows for rounding.
        const double end = grid.box_centre(placed.page) + (17.0 / 16) / grid.depth_scale();
        tiles.add_box(corner, corner, static_cast<float>(std::lerp(view.near_z, view.far_z, end)));
    }
    return tiles;
}

std::vector<glsl::FilterTile> outputs_of(const PageGrid& grid, std::span<const PlacedPage> pages) {
    std::vector<glsl::FilterTile> outputs;
    for (const auto& [page, to] : pages)
        outputs.push_back({grid.corner_in_view(page) - grid.format.apron, ivec2(to), to.z, grid.box_centre(page)});
    return outputs;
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

size_t depth_bytes(const ShadowFormat& format) {
    const ivec3 size(format.resolution, format.resolution, 1);
    return gl::bytes_of({.format = format.depth_format(), .size = size, .samples = format.samples});
}

}  // namespace

size_t PageDrawing::most_bytes(const PageGrid& grid, CasterKinds casters) {
    const ShadowFormat& format = grid.format;
    const ShadowFormat base = grid.base().format;
    size_t bytes = depth_bytes(format) + (base.samples != format.samples ? depth_bytes(base) : 0);
    if (casters.translucent && !format.holds_raw_depth()) bytes += TranslucentCasters::bytes_for(format.resolution);
    return bytes + (casters.glass ? GlassMaps::scratch_bytes(format.resolution) : 0);
}

LightDepth& PageDrawing::depth_for(const ShadowFormat& format) {
    if (depths_.size() > 1 && !depths_.contains(format.samples)) depths_.clear();
    LightDepth& depth = depths_[format.samples];
    depth.reshape(format, 1, "the casters' depth");
    return depth;
}

void PageDrawing::draw(const ViewJob& job, const PageGrid& grid, std::span<const PlacedPage> pages, PagePool& pool) {
    const LightDepth& depth = depth_for(job.format);
    const GpuMeshes &statics = job.scene.statics, &dynamics = job.scene.dynamics;
    const TileSet tiles = tiles_of(grid, job.view, pages);
    const bool is_base = job.format.is_base;
    {
        const gl::PassTimer::Scope scope(job.context.timer, is_base ? "shadow base" : "shadow depth");
        depth.clear(0, tiles.bounds(job.margin()));
        // A lamp's fragment shader writes its depth, which must be right at each of the base's samples.
        gl::set_enabled(GL_SAMPLE_SHADING, is_base && job.view.lamp);
        glMinSampleShading(1);
        for (const GpuMeshes* meshes : {&statics, &dynamics}) {
            if (job.holds(*meshes)) depth.draw(job, *meshes, tiles);
        }
        glDisable(GL_SAMPLE_SHADING);
        if (is_base) {
            store_base(job, grid, pages, pool, false);
            if (depth.add_see_through(job, statics, tiles)) store_base(job, grid, pages, pool, true);
            return;
        }
        for (const glsl::FilterTile& to :
             job.format.holds_raw_depth() ? outputs_of(grid, pages) : std::vector<glsl::FilterTile>()) {
            glCopyImageSubData(depth.texture().id(), GL_TEXTURE_2D_ARRAY, 0, to.source.x, to.source.y, 0,
                               pool.texels.id(), GL_TEXTURE_2D_ARRAY, 0, to.target.x, to.target.y, to.target_layer,
                               glsl::tile_size, glsl::tile_size, 1);
        }
    }

    // Translucent casters are summed as moments, and glass behind a box is left out, so both go box by box.
    if (!job.format.holds_raw_depth()) {
        const bool by_box = !job.casters(statics, tiles, true).empty() || !job.casters(dynamics, tiles, true).empty();
        for_each_part(pages, by_box, [&](std::span<const PlacedPage> part) {
            filter_.run(job, {depth.texture(), pool.texels, tiles_of(grid, job.view, part), outputs_of(grid, part),
                              grid.uniforms.near_depth, grid.depth_scale()});
        });
    }
    if (!pool.glass.exist()) return;
    const bool has_glass = !job.glass(statics, tiles).empty() || !job.glass(dynamics, tiles).empty();
    for_each_part(pages, has_glass, [&](std::span<const PlacedPage> part) {
        pool.glass.draw(job, {depth.texture(), tiles_of(grid, job.view, part), outputs_of(grid, part), -1,
                              grid.depth_scale(), 2 / grid.uniforms.box_depth});
    });
}

void PageDrawing::store_base(const ViewJob& job, const PageGrid& grid, std::span<const PlacedPage> pages,
                             PagePool& pool, bool see_through) {
    gl::unbind_framebuffer();
    depth_for(job.format).texture().bind(glsl::light_depth_unit, job.context.samplers.get(gl::unfiltered));
    view_block_.upload_one(glsl::ViewUniforms{.near_depth = -1, .depth_scale = grid.depth_scale()});
    view_block_.bind(GL_UNIFORM_BUFFER, glsl::view_block);
    tiles_.upload(outputs_of(grid, pages));
    tiles_.bind(GL_SHADER_STORAGE_BUFFER, glsl::tiles_buffer);
    pool.texels.bind_as_image(0, GL_READ_WRITE);
    gl::Defines defines = gl::Defines().set("PAGES", true).set("DEPTH_SAMPLES", job.format.samples);
    job.context.programs.use({{"pages/store_base.comp"}, defines.set("SEE_THROUGH", see_through)});
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);  // The last frame may still be reading the base.
    const GLuint groups = groups_for(glsl::tile_size, glsl::image_group_side);
    glDispatchCompute(groups, groups, static_cast<GLuint>(pages.size()));
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
}

void PageDrawing::draw_whole_depth(const ViewJob& job) {
    const LightDepth& depth = depth_for(job.format);
    depth.clear(0);
    for (const GpuMeshes* meshes : {&job.scene.statics, &job.scene.dynamics})
        depth.draw(job, *meshes, TileSet({job.view.resolution}, true));
    gl::unbind_framebuffer();
    depth.texture().bind(glsl::light_depth_unit, job.context.samplers.get(gl::unfiltered));
}

void PageDrawing::describe_samples(const ShadowFormat& base, glsl::DetailUniforms& detail) {
    if (base.samples == 1) return;
    for (int index = 0; index < 4; ++index) {
        const vec2 offset = depth_for(base).sample_position(index % base.samples) - 0.5F;
        detail.sample_x[index] = offset.x;
        detail.sample_y[index] = offset.y;
    }
}

size_t PageDrawing::bytes() const {
    size_t sum = filter_.bytes();
    for (const auto& [samples, depth] : depths_) sum += depth.texture().bytes();
    return sum;
}

}  // namespace gnomon
