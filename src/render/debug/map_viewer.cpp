#include "render/debug/map_viewer.h"

#include <algorithm>
#include <map>

#include "render/scene/box_maths.h"

namespace gnomon {
namespace {

struct LevelSummary {
    Bounds receivers;  // In light space.
    int pages = 0;
};

std::map<int, LevelSummary> levels_of(const LightShadows& shadows) {
    const PageGrid grid = shadows.page_grid();
    std::map<int, LevelSummary> levels;
    for (const Page& page : shadows.marked().pages) {
        if (page.dynamic_only) continue;
        levels[page.level].receivers.add(grid.receivers_of(page));
        ++levels[page.level].pages;
    }
    return levels;
}

std::vector<MapOutline> page_outlines(const LightShadows& shadows) {
    const glsl::PageUniforms& pages = shadows.uniforms().pages;
    std::vector<MapOutline> outlines;
    for (const auto& [level, summary] : levels_of(shadows)) {
        const double texels = std::ldexp(1.0, level);
        // The inverse of `page_lod`, at the end of the level. An orthographic camera's levels have no end.
        const double end = pages.size_per_metre > 0 ? std::sqrt(2.0) * texels / pages.size_per_metre : infinity;
        outlines.push_back(
            {level, summary.pages, corners_of(summary.receivers.min, summary.receivers.max), end, texels * pages.unit});
    }
    std::ranges::stable_sort(outlines, std::greater(), &MapOutline::pages);
    outlines.resize(std::min<size_t>(outlines.size(), glsl::max_cascades));
    std::ranges::sort(outlines, {}, &MapOutline::level);
    return outlines;
}

/// A square view around a level's pages.
ShadowView view_around_level(const LightShadows& shadows, int level, int resolution) {
    const Bounds box = levels_of(shadows).at(level).receivers;
    const LightSpace& light = shadows.maps().light;
    const double width = std::max(box.size().x, box.size().y);
    const double near_z = box.min.z;  // So that the greys are spent on the receivers.
    return {light.light_from_scene,
            dvec2(box.centre()) - width / 2,
            width / resolution,
            resolution,
            near_z,
            box.max.z,
            near_z};
}

/// For each column of the level, where its page that is nearest to the light is stored. The layer is -1 for none.
Image<ivec4> column_places(const LightShadows& shadows, int level, ivec2 first, ivec2 last) {
    Image<ivec4> places(last - first + 1, ivec4(-1));
    for (const Page& page : shadows.marked().pages) {
        if (page.level != level || page.dynamic_only) continue;
        ivec4& place = places.at(page.x - first.x, page.y - first.y);
        if (place.z < 0) place = {shadows.pool().place_of(page), 0};
    }
    return places;
}

}  // namespace

std::vector<MapOutline> outlines_of(const LightShadows& shadows) {
    const MapSet& maps = shadows.maps();
    std::vector<MapOutline> outlines;
    if (maps.has_pages) outlines = page_outlines(shadows);
    for (const Cascade& cascade : maps.cascades) {
        const ShadowView& view = cascade.view;
        const dvec3 far_corner(view.corner + view.texel_size * view.resolution, view.far_z);
        outlines.push_back({static_cast<int>(outlines.size()), 0,
                            corners_of({view.corner, view.receiver_near_z}, far_corner), cascade.limit,
                            view.texel_size});
    }
    for (MapOutline& outline : outlines) {
        outline.far_depth = std::min(outline.far_depth, maps.settings.max_distance);
        for (dvec3& corner : outline.corners) corner = glm::transpose(maps.light.light_from_scene) * corner;
    }
    return outlines;
}

void draw_map_picture(PassContext& context, GpuScene& scene, const LightShadows& shadows, int level, MapPicture kind,
                      gl::Texture& picture) {
    const MapSet& maps = shadows.maps();
    const ShadowFormat format(maps.settings);
    const bool stored = kind == MapPicture::moments && (maps.has_pages || !format.holds_raw_depth());
    const ShadowView view =
        maps.has_pages ? view_around_level(shadows, level, format.resolution) : maps.cascades[level].view;
    if (maps.has_pages && !stored) shadows.pool().draw_depth(context, scene, view);

    context.programs.use(
        {{"debug/map_picture.comp"},
         format.variant().defines().set("STORED", stored).set("SUMMED_AREA", format.holds_summed_area())});
    gl::Texture columns;
    if (maps.has_pages && stored) {
        const PageGrid grid = shadows.page_grid();
        const ivec2 first = ivec2(grid.page_at({view.corner, 0}, level)) - 1;
        const ivec2 last = ivec2(grid.page_at({view.corner + view.texel_size * view.resolution, 0}, level)) + 1;
        const Image<ivec4> places = column_places(shadows, level, first, last);
        columns.reshape({.format = GL_RGBA32I, .size = {places.size(), 1}}, "the pages' columns");
        columns.upload(places.pixels.data(), GL_INT);
        columns.bind(0, context.samplers.get(gl::unfiltered));
        const double page_width = grid.texel_size(level) * grid.uniforms.stride;
        const vec3 mapping(view.corner / page_width - dvec2(first), view.texel_size / page_width);
        glUniform3fv(0, 1, &mapping[0]);
    } else {
        glUniform1i(0, maps.has_pages ? 0 : level);
    }
    picture.reshape({.size = {format.resolution, format.resolution, 1}, .mipmaps = true}, "the shadow map's picture");
    picture.bind_as_image(0, GL_WRITE_ONLY);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);  // The panel may still be sampling the last picture.
    const GLuint groups = groups_for(format.resolution, glsl::image_group_side);
    glDispatchCompute(groups, groups, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
    glGenerateTextureMipmap(picture.id());
    glTextureParameteri(picture.id(), GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

}  // namespace gnomon
