#include "render/shadows/dense_maps.h"

#include <algorithm>

#include "gl/work.h"

namespace gnomon {

void DenseMaps::update(PassContext& context, GpuScene& scene, const Request& request) {
    if (request.views.empty()) {
        if (inputs_.layers > 0) *this = {};
        return;
    }
    const auto takes_dynamic = [](const ShadowView& view) { return view.casters != Casters::static_only; };
    const Inputs inputs{.format = request.format,
                        .layers = static_cast<int>(request.views.size()),
                        .static_version = scene.statics.version(),
                        .dynamic_casters = std::ranges::any_of(request.views, takes_dynamic) &&
                                           std::ranges::any_of(scene.dynamics.clusters(), &Cluster::casts_shadows),
                        .glass = request.glass,
                        .shader_generation = context.programs.generation()};
    const std::vector<ShadowView> before = std::exchange(views_, {});
    const bool may_keep = std::exchange(inputs_, inputs) == inputs && request.cache && !before.empty();
    const bool have_moved = std::exchange(dynamic_version_, scene.dynamics.version()) != scene.dynamics.version();
    reshape();

    bool has_drawn = false;
    for (int layer = 0; layer < inputs.layers; ++layer) {
        const bool is_new = !may_keep || before[layer] != request.views[layer];
        if (!is_new && !(have_moved && inputs.dynamic_casters)) continue;
        draw({context, scene, inputs.format, request.views[layer], layer}, is_new);
        has_drawn = true;
    }
    views_ = request.views;
    if (has_drawn && inputs.format.has_mipmaps()) {
        const gl::PassTimer::Scope scope(context.timer, "shadow mipmaps");
        glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
        glGenerateTextureMipmap(texels_.id());
    }
}

void DenseMaps::reshape() {
    const ShadowFormat& format = inputs_.format;
    static_depth_.reshape(format, inputs_.layers, "the static casters' depth");
    if (inputs_.dynamic_casters) {
        all_depth_.reshape(format, inputs_.layers, "all casters' depth");
    } else {
        all_depth_ = {};
    }
    glass_.reshape(format.resolution, inputs_.glass ? inputs_.layers : 0);
    if (format.holds_raw_depth()) {
        texels_ = {};
    } else {
        const ivec3 size(format.resolution, format.resolution, inputs_.layers);
        texels_.reshape({GL_TEXTURE_2D_ARRAY, format.texel_format(), size, 1, format.has_mipmaps()}, "the shadow maps");
    }
}

void DenseMaps::draw(const ViewJob& job, bool with_statics) {
    const ShadowView& view = job.view;
    const TileSet tiles({view.resolution}, true);
    gl::work().shadow_texels += int64_t{view.resolution} * view.resolution;
    {
        const gl::PassTimer::Scope scope(job.context.timer, "shadow depth");
        if (with_statics) {
            static_depth_.clear(job.layer);
            static_depth_.draw(job, job.scene.statics, tiles);
        }
        if (inputs_.dynamic_casters) {
            all_depth_.copy_from(static_depth_, job.layer, tiles.bounds());
            all_depth_.draw(job, job.scene.dynamics, tiles);
        }
    }
    std::vector<glsl::FilterTile> outputs;
    for (const ivec2& corner : tiles.corners()) outputs.push_back({corner, corner, job.layer});
    const auto depth_per_texel = static_cast<float>(2 * view.texel_size / (view.far_z - view.receiver_near_z));
    if (inputs_.glass) {
        glass_.draw(job, {.depth = depth(),
                          .tiles = tiles,
                          .outputs = outputs,
                          .near_depth = view.near_depth(),
                          .depth_per_texel = depth_per_texel});
    }
    if (!job.format.holds_raw_depth()) filter_.run(job, {depth(), texels_, tiles, outputs, view.near_depth()});
}

void DenseMaps::bind(gl::Samplers& samplers) const {
    gl::unbind_framebuffer();
    depth().bind(glsl::light_depth_unit, samplers.get(gl::unfiltered));
    glass_.bind(glsl::glass_map_image);
    const ShadowFormat& format = inputs_.format;
    format.bind(format.holds_raw_depth() ? depth() : texels_, glsl::shadow_map_unit, glsl::shadow_compare_unit,
                samplers);
}

size_t DenseMaps::bytes() const {
    return static_depth_.texture().bytes() + all_depth_.texture().bytes() + filter_.bytes() + texels_.bytes() +
           glass_.bytes();
}

}  // namespace gnomon
