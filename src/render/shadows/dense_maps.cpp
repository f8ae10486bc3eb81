#include "render/shadows/dense_maps.h"

#include <algorithm>

#include "render/shadows/light_depth.h"

namespace gnomon {

void DenseMaps::update(PassContext& context, GpuScene& scene, const ShadowSettings& settings,
                       const std::vector<ShadowView>& views, bool with_glass) {
    if (views.empty()) {
        if (!views_.empty()) *this = {};
        return;
    }
    const ShadowFormat format(settings);
    const std::pair versions(scene.statics.version(), context.programs.generation());
    const bool is_stale = format != format_ || versions != versions_ || views.size() != views_.size();
    format_ = format;
    versions_ = versions;
    const std::vector<ShadowView> before = std::exchange(views_, views);
    const bool have_moved = std::exchange(dynamic_version_, scene.dynamics.version()) != scene.dynamics.version();

    const int layers = static_cast<int>(views.size());
    static_depth_.reshape(format.depth_shape(layers), "the static casters' depth");
    const bool has_dynamic_casters = std::ranges::any_of(scene.dynamics.clusters(), &Cluster::casts_shadows);
    if (!has_dynamic_casters) all_depth_ = {};
    if (format.holds_raw_depth()) texels_ = {};
    if (has_dynamic_casters) all_depth_.reshape(static_depth_.shape(), "all casters' depth");
    glass_.reshape(format.resolution, with_glass ? layers : 0);
    if (!format.holds_raw_depth())
        texels_.reshape(
            {GL_TEXTURE_2D_ARRAY, format.texel_format(), static_depth_.shape().size, 1, format.has_mipmaps()},
            "the shadow maps");

    bool has_drawn = false;
    for (int layer = 0; layer < layers; ++layer) {
        const bool is_new = is_stale || !settings.cache || before[layer] != views[layer];
        if (!is_new && !(have_moved && has_dynamic_casters)) continue;
        draw(context, scene, layer, is_new);
        has_drawn = true;
    }
    if (has_drawn && format.has_mipmaps()) {
        const gl::PassTimer::Scope scope(context.timer, "shadow mipmaps");
        glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
        glGenerateTextureMipmap(texels_.id());
    }
}

void DenseMaps::draw(PassContext& context, GpuScene& scene, int layer, bool with_statics) {
    const ShadowView& view = views_[layer];
    const int side = view.resolution;
    gl::work().shadow_texels += int64_t{side} * side;
    ViewJob job{context, scene, format_, view, depth(), layer};
    job.near_depth = view.near_depth();
    for (int y = 0; y < side; y += glsl::tile_size) {
        for (int x = 0; x < side; x += glsl::tile_size) job.outputs.push_back({{x, y}, {x, y}, layer});
    }
    {
        const gl::PassTimer::Scope scope(context.timer, "shadow depth");
        if (with_statics) {
            const ViewJob statics{context, scene, format_, view, static_depth_, layer};
            clear_light_depth(statics);
            draw_light_depth(statics, scene.statics);
        }
        if (all_depth_.id() != 0) {
            gl::unbind_framebuffer();
            glCopyImageSubData(static_depth_.id(), static_depth_.target(), 0, 0, 0, layer, all_depth_.id(),
                               all_depth_.target(), 0, 0, 0, layer, side, side, 1);
            draw_light_depth(job, scene.dynamics);
        }
    }
    if (glass_.exist()) glass_.draw(job, static_cast<float>(2 * view.texel_size / (view.far_z - view.receiver_near_z)));
    if (!format_.holds_raw_depth()) filter_.run(job, texels_);
}

void DenseMaps::bind() const {
    gl::unbind_framebuffer();
    depth().bind(glsl::light_depth_unit);
    glass_.bind(glsl::glass_map_image);
    format_.bind(format_.holds_raw_depth() ? depth() : texels_, glsl::shadow_map_unit, glsl::shadow_compare_unit);
}

size_t DenseMaps::bytes() const {
    return static_depth_.bytes() + all_depth_.bytes() + filter_.bytes() + texels_.bytes() + glass_.bytes();
}

}  // namespace gnomon
