#include <algorithm>
#include <map>

#include "render/debug/displays.h"
#include "scene/geometry/box_maths.h"

namespace gnomon {
namespace {

struct LevelSummary {
    Bounds receivers;  // In light space.
    int pages = 0;
};

bool is_shown(const FrameShadows& shadows, const Page& page) {
    const int kind = shadows.plan.mode == MaskMode::always ? glsl::dynamic_page : glsl::static_page;
    return page.space == shadows.lights.sun.uniforms.first_space && page.kind == kind;
}

std::map<int, LevelSummary> levels_of(const FrameShadows& shadows) {
    std::map<int, LevelSummary> levels;
    for (const auto& [page, slot] : shadows.pages.listed()) {
        if (!is_shown(shadows, page)) continue;
        levels[page.level].receivers.add(shadows.pages.grid_of(page).receivers_of(page));
        ++levels[page.level].pages;
    }
    // Pages of raw depth are far deeper than most scenes, which would leave their pictures one flat grey.
    const Bounds scene{shadows.plan.light.bounds.min, shadows.plan.light.bounds.max};
    for (auto& [level, summary] : levels) {
        const float texel = std::ldexp(shadows.uniforms.pages.unit, level);
        Bounds& box = summary.receivers;
        box.min.z = std::clamp(scene.min.z - texel, box.min.z, box.max.z - texel);
        box.max.z = std::min(std::max(scene.max.z, box.min.z) + texel, box.max.z);
    }
    return levels;
}

std::vector<MapOutline> page_outlines(const FrameShadows& shadows) {
    const glsl::DetailUniforms& detail = shadows.uniforms.detail;
    std::vector<MapOutline> outlines;
    for (const auto& [level, summary] : levels_of(shadows)) {
        const double texel = std::ldexp(shadows.uniforms.pages.unit, level);
        // The inverse of `page_lod`, at the end of the level. An orthographic camera's levels have no end.
        const double end =
            detail.size_per_metre > 0 ? std::exp2(0.5 + detail.finer_levels) * texel / detail.size_per_metre : infinity;
        outlines.push_back(
            {level, summary.pages, corners_of(summary.receivers.min, summary.receivers.max), end, texel});
    }
    std::ranges::stable_sort(outlines, std::greater(), &MapOutline::pages);
    outlines.resize(std::min<size_t>(outlines.size(), glsl::max_cascades));
    std::ranges::sort(outlines, {}, &MapOutline::level);
    return outlines;
}

/// A square view around a level's pages.
ShadowView view_around_level(const FrameShadows& shadows, int level, int resolution) {
    const Bounds box = levels_of(shadows).at(level).receivers;
    const double width = std::max(box.size().x, box.size().y);
    const double near_z = box.min.z;  // So that the greys are spent on the receivers.
    return {shadows.lights.sun.pose.light_from_scene,
            dvec2(box.centre()) - width / 2,
            width / resolution,
            resolution,
            near_z,
            box.max.z,
            near_z};
}

/// For each column of the level, a page that has texels, or else any.
Image<ivec4> column_slots(const FrameShadows& shadows, int level, ivec2 first, ivec2 last) {
    Image<ivec4> slots(last - first + 1, ivec4(glsl::missing_page));
    for (const auto& [page, slot] : shadows.pages.listed()) {
        if (page.level != level || !is_shown(shadows, page)) continue;
        int& shown = slots.at(page.x - first.x, page.y - first.y).x;
        if (shown == glsl::missing_page || slot >= 0) shown = slot;
    }
    return slots;
}

}  // namespace

std::vector<MapOutline> outlines_of(const FrameShadows& shadows) {
    const ShadowPlan& plan = shadows.plan;
    std::vector<MapOutline> outlines;
    if (plan.has_realtime_pages()) outlines = page_outlines(shadows);
    for (const Cascade& cascade : plan.cascades) {
        const ShadowView& view = cascade.view;
        const dvec3 far_corner(view.corner + view.texel_size * view.resolution, view.far_z);
        outlines.push_back({static_cast<int>(outlines.size()), 0,
                            corners_of({view.corner, view.receiver_near_z}, far_corner), cascade.limit,
                            view.texel_size});
    }
    const dmat3& light_from_scene =
        plan.cascades.empty() ? shadows.lights.sun.pose.light_from_scene : plan.light.light_from_world;
    for (MapOutline& outline : outlines) {
        outline.far_depth = std::min(outline.far_depth, plan.settings.max_distance);
        for (dvec3& corner : outline.corners) corner = glm::transpose(light_from_scene) * corner;
    }
    return outlines;
}

void draw_map_picture(PassContext& context, GpuScene& scene, FrameShadows& shadows, int level, MapPicture kind,
                      gl::Texture& picture) {
    const ShadowPlan& plan = shadows.plan;
    const ShadowFormat format(plan.settings);
    const bool has_pages = plan.has_realtime_pages();
    const ShadowView view =
        has_pages ? view_around_level(shadows, level, format.resolution) : plan.cascades[level].view;
    if (has_pages) shadows.pages.drawing().draw_whole_depth(context, scene, format, view);
    context.programs.use(
        {{"debug/map_picture.comp"}, format.depth_defines().set("MOMENTS", kind == MapPicture::moments)},
        has_pages ? 0 : level);
    gl::Texture columns;
    if (has_pages && kind == MapPicture::moments) {
        const PageGrid& grid = shadows.pages.grid_of({.space = shadows.lights.sun.uniforms.first_space});
        const ivec2 first = ivec2(grid.page_at({view.corner, 0}, level)) - 1;
        const ivec2 last = ivec2(grid.page_at({view.corner + view.texel_size * view.resolution, 0}, level)) + 1;
        const Image<ivec4> slots = column_slots(shadows, level, first, last);
        columns.reshape({.format = GL_RGBA32I, .size = {slots.size(), 1}}, "the pages' columns");
        columns.upload(slots.pixels.data(), GL_INT);
        columns.bind(0);
        const double page_width = grid.texel_size(level) * grid.uniforms.stride;
        gl::set_uniform(1, vec3(view.corner / page_width - dvec2(first), view.texel_size / page_width));
    }
    picture.reshape({.size = {format.resolution, format.resolution, 1}, .mipmaps = true}, "the shadow map's picture");
    picture.bind_as_image(0, GL_WRITE_ONLY);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);  // The panel may still be sampling the last picture.
    gl::dispatch(groups_for(ivec2(format.resolution)),
                 GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
    glGenerateTextureMipmap(picture.id());
    glTextureParameteri(picture.id(), GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

}  // namespace gnomon
