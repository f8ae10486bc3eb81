#include "render/shadows/glass_maps.h"

#include <algorithm>

namespace gnomon {
namespace {

/// How far the blur reads past a stored texel. The view is drawn only within its margin, and on pages look-ups read
/// the stored texels up to one past the page's edge.
int glass_blur_radius(const ShadowFormat& format) {
    constexpr int widest = 3;  // The blur is not separable, so its cost grows with the square.
    return std::clamp(format.margin() - (format.pages ? 2 - format.apron % 2 : 0), 0, widest);
}

}  // namespace

gl::TextureShape GlassMaps::shape(int resolution, int layers) {
    const int side = (resolution + 1) / 2;
    return {GL_TEXTURE_2D_ARRAY, GL_RGBA16, {side, 2 * side, layers}};
}

void GlassMaps::reshape(int resolution, int layers) {
    if (layers == 0) *this = {};
    if (layers > 0) texels_.reshape(shape(resolution, layers), "the glass maps");
}

void GlassMaps::draw(const ViewJob& job, float depth_per_texel) {
    const gl::PassTimer::Scope scope(job.context.timer, "shadow glass");
    std::vector<Bounds> footprints;
    for (const GpuMeshes* meshes : {&job.scene.statics, &job.scene.dynamics}) {
        for (const Cluster* cluster : job.casters(*meshes, CasterKind::glass))
            footprints.push_back(job.view.footprint(cluster->bounds));
    }
    std::vector<glsl::FilterTile> tinted;
    std::vector<glsl::FilterTile> clear;
    const int pad = glass_blur_radius(job.format) + 1;
    for (const glsl::FilterTile& output : job.outputs) {
        const auto overlaps = [&](const Bounds& box) {
            return glm::all(glm::lessThan(vec2(box.min), vec2(output.source + glsl::tile_size + pad))) &&
                   glm::all(glm::greaterThan(vec2(box.max), vec2(output.source - pad)));
        };
        (std::ranges::any_of(footprints, overlaps) ? tinted : clear).push_back(output);
    }

    texels_.bind_as_image(0, GL_WRITE_ONLY);
    const int groups = groups_for(glsl::glass_tile_size);
    if (!clear.empty()) {
        job.context.programs.use({{"glass/store.comp"}, gl::Defines().set("HAS_GLASS", false)});
        job.dispatch(clear, groups);
    }
    if (tinted.empty()) return;
    job.bind();
    for (gl::Texture* target : {&all_, &first_}) {
        target->reshape(scratch_shape(job.view.resolution), "the glass casters");
        job.blend_casters(CasterKind::glass, *target, job.format.depth_defines().set("FIRST_GLASS", target == &first_));
        target->bind(target == &first_ ? glsl::first_glass_unit : glsl::all_glass_unit);
    }
    job.context.programs.use({{"glass/store.comp"}, job.format.depth_defines().set("HAS_GLASS", true)},
                             vec2(job.view.sigma, depth_per_texel), glass_blur_radius(job.format));
    job.dispatch(tinted, groups);
}

}  // namespace gnomon
