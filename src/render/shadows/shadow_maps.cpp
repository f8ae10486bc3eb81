#include "render/shadows/shadow_maps.h"

#include <algorithm>

#include "render/uniforms.h"

namespace gnomon {
namespace {

glsl::CascadeUniforms uniforms_of(const Cascade& cascade, double limit) {
    const double centre = (cascade.nearest_z + cascade.farthest_z) / 2;
    const double scale = 2 / (cascade.farthest_z - cascade.nearest_z);
    return {.corner = cascade.corner,
            .texel_size = static_cast<float>(cascade.texel_size),
            .sigma = static_cast<float>(cascade.sigma),
            .depth_centre = static_cast<float>(centre),
            .depth_scale = static_cast<float>(scale),
            .nearest_depth = static_cast<float>((cascade.caster_z - centre) * scale),
            .limit = static_cast<float>(limit)};
}

glsl::ShadowUniforms uniforms_of(const ShadowRequest& request) {
    const ShadowSettings& settings = request.settings;
    const CascadeLayout& layout = request.layout;
    const Biases biases = biases_of(settings);
    glsl::ShadowUniforms uniforms{.light_from_scene = dmat4(layout.light_from_scene),
                                  .eye = request.viewpoint.eye,
                                  .max_distance = static_cast<float>(settings.max_distance),
                                  .forward = request.viewpoint.forward,
                                  .fade = static_cast<float>(settings.fade),
                                  .cascade_blend = static_cast<float>(settings.cascade_blend),
                                  .cascade_count = static_cast<int>(layout.cascades.size()),
                                  .resolution = settings.resolution,
                                  .orthographic = request.viewpoint.orthographic ? 1 : 0,
                                  .depth_bias = static_cast<float>(biases.depth_bias),
                                  .normal_bias = static_cast<float>(biases.normal_bias),
                                  .moment_bias = static_cast<float>(biases.moment_bias),
                                  .bleed = static_cast<float>(biases.bleed),
                                  .sun_radius = static_cast<float>(layout.sun_radius),
                                  .widest_penumbra = static_cast<float>(layout.widest_penumbra)};
    for (size_t i = 0; i < glsl::max_cascades && !layout.cascades.empty(); ++i) {
        const size_t used = std::min(i, layout.cascades.size() - 1);
        uniforms.cascades[i] = uniforms_of(layout.cascades[used], layout.limits[used]);
        uniforms.distant_caster_z[static_cast<int>(i)] =
            static_cast<float>(layout.cascades[used].distant_caster_z.value_or(glsl::no_distant_casters));
    }
    return uniforms;
}

}  // namespace

void ShadowMaps::update(Toolkit& tools, GpuScene& scene, const ShadowRequest& request,
                        std::span<const TileSet> wanted) {
    const std::vector<Cascade>& cascades = request.layout.cascades;
    if (cascades.empty() && !layers_.empty()) *this = {};  // Frees the maps.
    request_ = request;
    block_.upload_one(uniforms_of(request));
    block_.bind(GL_UNIFORM_BUFFER, glsl::shadow_block);
    if (cascades.empty()) return;

    const ShadowFormat format(request.settings);
    const bool has_dynamic = std::ranges::any_of(scene.dynamics.clusters(), &Cluster::casts_shadows);
    prepare_storage(
        {.format = format,
         .light_from_scene = request.layout.light_from_scene,
         .packed_moment_bias = format.technique->linear_texels ? 0 : biases_of(request.settings).moment_bias,
         .static_version = request.static_casters ? scene.statics.version() : 0,
         .dynamic_casters = request.dynamic_casters && has_dynamic,
         .shader_generation = tools.programs.generation()},
        cascades.size(), request.settings.cache);

    // A mipmap mixes distant texels, so with them no tile can be left out.
    const bool everything = wanted.empty() || format.has_mipmaps() || !request.settings.cache;
    for (int i = 0; i < std::ssize(cascades); ++i) {
        update_layer({tools, scene, format, source_.light_from_scene, cascades[i], i, request.culls_hidden},
                     everything ? TileSet(format.resolution, true) : wanted[i]);
    }
    if (format.has_mipmaps() && std::exchange(mipmaps_are_stale_, false)) {
        const gl::PassTimer::Scope scope(tools.timer, "shadow mipmaps");
        glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
        glGenerateTextureMipmap(texels_.id());
    }
}

void ShadowMaps::prepare_storage(const Source& source, size_t layers, bool keep) {
    if (!keep || source != source_ || layers != layers_.size()) layers_.assign(layers, std::nullopt);
    source_ = source;
    const ShadowFormat& format = source.format;
    const int count = static_cast<int>(layers);
    static_depth_.reshape(format, count, "static casters' depth");
    if (source.dynamic_casters) {
        all_depth_.reshape(format, count, "all casters' depth");
    } else {
        all_depth_ = {};
    }
    if (format.holds_raw_depth()) {
        texels_ = {};
    } else {
        const ivec3 size(format.resolution, format.resolution, count);
        texels_.reshape({GL_TEXTURE_2D_ARRAY, format.texel_format(), size, 1, format.has_mipmaps()}, "shadow map");
    }
}

void ShadowMaps::update_layer(const CascadeJob& job, TileSet wanted) {
    std::optional<Layer>& layer = layers_[job.layer];
    if (!layer || layer->cascade != job.cascade) {
        const TileSet none(job.format.resolution);
        layer = Layer{job.cascade, none, none, none};
    }
    if (source_.dynamic_casters && layer->dynamic_version != job.scene.dynamics.version()) {
        layer->finished -= layer->under_dynamic;
        layer->under_dynamic = job.tiles_under(job.scene.dynamics);
        layer->finished -= layer->under_dynamic;
        layer->dynamic_version = job.scene.dynamics.version();
    }

    TileSet missing = wanted;
    missing -= layer->finished;
    if (missing.empty()) return;
    // Sums from different builds do not fit together.
    if (job.format.holds_sums()) layer->finished = missing = std::move(wanted);
    layer->finished |= missing;
    draw_depth(job, missing);
    if (job.format.holds_raw_depth()) return;
    // The plain passes rewrite the whole layer, so they need the translucent casters of every finished tile.
    filter(job, job.format.kernel == FilterKernel::plain ? layer->finished : missing);
}

void ShadowMaps::draw_depth(const CascadeJob& job, const TileSet& tiles) {
    const gl::PassTimer::Scope scope(job.tools.timer, "shadow depth");
    TileSet& drawn = layers_[job.layer]->static_depth;
    if (drawn.empty()) static_depth_.clear(job.layer);
    TileSet undrawn = tiles;
    undrawn -= drawn;
    drawn |= tiles;
    if (request_.static_casters && !undrawn.empty()) static_depth_.draw(job, job.scene.statics, undrawn);
    if (!source_.dynamic_casters) return;

    // The copy wipes the dynamic casters from a whole rectangle, so all that touch it are drawn again.
    const gl::Rectangle box = tiles.bounds();
    TileSet rectangle(job.format.resolution);
    rectangle.add_box(box.low, box.high - 1);
    all_depth_.copy_from(static_depth_, job.layer, rectangle.bounds(job.margin()));
    all_depth_.draw(job, job.scene.dynamics, rectangle);
}

void ShadowMaps::filter(const CascadeJob& job, const TileSet& tiles) {
    depth().texture().bind(glsl::light_depth_unit, job.tools.samplers.get(gl::unfiltered));
    std::vector<const GpuMeshes*> casting;
    if (request_.static_casters) casting.push_back(&job.scene.statics);
    if (source_.dynamic_casters) casting.push_back(&job.scene.dynamics);
    std::erase_if(casting, [&](const GpuMeshes* meshes) { return job.casters(*meshes, tiles, true).empty(); });
    if (!casting.empty()) {
        const gl::PassTimer::Scope scope(job.tools.timer, "shadow translucency");
        translucent_.draw(job, casting, tiles);
    }
    filter_.run(job.tools, {job.format, texels_, job.layer, job.cascade.sigma, tiles, !casting.empty()});
    mipmaps_are_stale_ = true;
}

void ShadowMaps::bind(gl::Samplers& samplers) const {
    block_.bind(GL_UNIFORM_BUFFER, glsl::shadow_block);
    if (layers_.empty()) return;
    const ShadowFormat& format = source_.format;
    depth().texture().bind(glsl::light_depth_unit, samplers.get(gl::unfiltered));
    if (format.holds_raw_depth()) {
        depth().texture().bind(glsl::shadow_map_unit, samplers.get(gl::unfiltered));
        depth().texture().bind(glsl::shadow_compare_unit, samplers.get({.compare_depth = true}));
        return;
    }
    gl::SamplerState state = format.technique->linear_texels ? gl::SamplerState{} : gl::unfiltered;
    if (format.has_mipmaps()) state = {.minify = GL_LINEAR_MIPMAP_LINEAR, .anisotropy = format.anisotropy};
    texels_.bind(glsl::shadow_map_unit, samplers.get(state));
}

void ShadowMaps::bind_as_overview(gl::Samplers& samplers) const {
    block_.bind(GL_UNIFORM_BUFFER, glsl::overview_block);
    texels_.bind(glsl::overview_unit, samplers.get({}));
}

size_t ShadowMaps::bytes() const {
    return static_depth_.texture().bytes() + all_depth_.texture().bytes() + translucent_.bytes() + filter_.bytes() +
           texels_.bytes();
}

}  // namespace gnomon
