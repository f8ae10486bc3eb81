#include "render/shadows/shadow_maps.h"

#include <algorithm>
#include "gl/work.h"

namespace gnomon {

void ShadowMaps::update(PassContext& context, GpuScene& scene, const Request& request) {
    if (request.views.empty()) {
        if (!layers_.empty()) *this = {};
        return;
    }
    const ShadowFormat& format = request.format;
    const auto takes_dynamic = [](const ShadowView& view) { return view.casters != Casters::static_only; };
    prepare_storage({.format = format,
                     .static_version = scene.statics.version(),
                     .dynamic_casters = std::ranges::any_of(request.views, takes_dynamic) &&
                                        std::ranges::any_of(scene.dynamics.clusters(), &Cluster::casts_shadows),
                     .glass = request.glass,
                     .shader_generation = context.programs.generation()},
                    request.views.size(), request.cache);

    // A mipmap mixes distant texels, so with mipmaps no tile can be left out.
    const bool everything = request.needed.empty() || format.has_mipmaps() || !request.cache;
    for (int i = 0; i < std::ssize(request.views); ++i) {
        update_layer({context, scene, format, request.views[i], i, request.occlusion_culling},
                     everything ? TileSet({format.resolution}, true) : request.needed[i]);
    }
    if (format.has_mipmaps() && std::exchange(mipmaps_are_stale_, false)) {
        const gl::PassTimer::Scope scope(context.timer, "shadow mipmaps");
        glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
        glGenerateTextureMipmap(texels_.id());
    }
}

void ShadowMaps::prepare_storage(const Inputs& inputs, size_t layers, bool keep) {
    if (!keep || inputs != inputs_ || layers != layers_.size()) layers_.assign(layers, std::nullopt);
    inputs_ = inputs;
    const ShadowFormat& format = inputs.format;
    const int count = static_cast<int>(layers);
    static_depth_.reshape(format, count, "the static casters' depth");
    if (inputs.dynamic_casters) {
        all_depth_.reshape(format, count, "all casters' depth");
    } else {
        all_depth_ = {};
    }
    glass_.reshape(format.resolution, inputs.glass ? count : 0);
    if (format.holds_raw_depth()) {
        texels_ = {};
    } else {
        const ivec3 size(format.resolution, format.resolution, count);
        texels_.reshape({GL_TEXTURE_2D_ARRAY, format.texel_format(), size, 1, format.has_mipmaps()}, "the shadow maps");
    }
}

void ShadowMaps::update_layer(const ViewJob& job, TileSet needed) {
    std::optional<Layer>& layer = layers_[job.layer];
    if (!layer || layer->view != job.view) {
        const TileSet none({job.view.resolution});
        layer = Layer{job.view, none, none, none};
    }
    const GpuMeshes& dynamics = job.scene.dynamics;
    if (inputs_.dynamic_casters && job.holds(dynamics) && layer->dynamic_version != dynamics.version()) {
        layer->valid -= layer->under_dynamic;
        layer->under_dynamic = job.tiles_under(dynamics);
        layer->valid -= layer->under_dynamic;
        layer->dynamic_version = dynamics.version();
    }

    TileSet missing = needed;
    missing -= layer->valid;
    if (missing.empty()) return;
    // Parts of different summed-area tables do not fit together, so the table is rebuilt over all that is needed.
    if (job.format.holds_summed_area()) layer->valid = missing = std::move(needed);
    layer->valid |= missing;
    gl::work().shadow_texels += int64_t{missing.size()} * glsl::tile_size * glsl::tile_size;
    draw_depth(job, layer->static_depth, missing);
    if (inputs_.glass) {
        const ShadowView& view = job.view;
        GlassMaps::Work work{
            .depth = depth(),
            .tiles = missing,
            .near_depth = view.near_depth(),
            .depth_per_texel = static_cast<float>(2 * view.texel_size / (view.far_z - view.receiver_near_z))};
        for (const ivec2& corner : missing.corners()) work.outputs.push_back({corner, corner, job.layer});
        glass_.draw(job, work);
    }
    if (job.format.holds_raw_depth()) return;
    // The plain passes rewrite the whole layer, so they need the translucent casters of every valid tile.
    const TileSet& tiles = job.format.kernel == FilterKernel::plain ? layer->valid : missing;
    MomentFilter::Work work{.depth = depth(), .target = texels_, .tiles = tiles, .near_depth = job.view.near_depth()};
    for (const ivec2& corner : tiles.corners()) work.outputs.push_back({corner, corner, job.layer});
    filter_.run(job, work);
    mipmaps_are_stale_ = true;
}

void ShadowMaps::draw_depth(const ViewJob& job, TileSet& drawn, const TileSet& tiles) {
    const gl::PassTimer::Scope scope(job.context.timer, "shadow depth");
    if (drawn.empty()) static_depth_.clear(job.layer);
    TileSet undrawn = tiles;
    undrawn -= drawn;
    drawn |= tiles;
    static_depth_.draw(job, job.scene.statics, undrawn);
    if (!inputs_.dynamic_casters) return;

    // The copy erases the dynamic casters from a whole rectangle, so all that touch it are drawn again.
    const gl::Rectangle box = tiles.bounds();
    TileSet rectangle({job.view.resolution});
    rectangle.add_box(box.low, box.high - 1);
    all_depth_.copy_from(static_depth_, job.layer, rectangle.bounds(job.margin()));
    all_depth_.draw(job, job.scene.dynamics, rectangle);
}

void ShadowMaps::bind(gl::Samplers& samplers) const {
    gl::unbind_framebuffer();
    depth().bind(glsl::light_depth_unit, samplers.get(gl::unfiltered));
    glass_.bind(glsl::glass_map_image);
    inputs_.format.bind(texels(), glsl::shadow_map_unit, glsl::shadow_compare_unit, samplers);
}

size_t ShadowMaps::bytes() const {
    return static_depth_.texture().bytes() + all_depth_.texture().bytes() + filter_.bytes() + texels_.bytes() +
           glass_.bytes();
}

}  // namespace gnomon
