#include "render/pages/page_marking.h"

#include <algorithm>

#include "render/culling/depth_blocks.h"

namespace gnomon {
namespace {

void mark_base(const SurfaceJob& job) {
    const auto reach_of = [&](bool lacks_mask, MaskMode mode) {
        if (lacks_mask && mode != MaskMode::off) return infinity;
        const bool reads_statics = mode != MaskMode::baked_only && mode != MaskMode::always;
        return reads_statics ? static_cast<float>(job.plan.settings.max_distance) : -infinity;
    };
    const LiveLights& lights = job.lights;
    gl::Defines defines = bind_drawn_depth(job.target.depth(), glsl::camera_depth_unit);
    defines.set("PAGES", true).set("MARKING", true).set("LAMPS", lights.lamps_have_pages).set("OCCLUDERS", false);
    defines.set("SOFT", job.plan.page_settings().technique->soft);
    job.context.programs.use(
        {{"pages/mark_base.comp"}, defines.set("DIRECTIONAL_LAMPS", lights.has_directional_lamps)});
    const gl::Rectangle& region = job.region;
    glUniform4i(0, region.low.x, region.low.y, region.high.x, region.high.y);
    glUniform2f(1,
                reach_of(job.plan.static_mask == MaskSource::pages,
                         job.plan.has_realtime_pages() ? job.plan.mode : MaskMode::baked_only),
                reach_of(false, job.frame.shadowmask.mode));
    // One more row and column take the region's last pixels.
    const ivec2 threads = (region.size() - 1) / glsl::base_marking_step + 2;
    glDispatchCompute(groups_for(threads.x, glsl::image_group_side), groups_for(threads.y, glsl::image_group_side), 1);
    glBindTextures(glsl::camera_depth_unit, 1, nullptr);
}

void mark_clusters(const SurfaceJob& job, SurfacePrograms& programs, const VisibleClusters& visible, bool is_blended) {
    const GpuMeshes& meshes = *visible.meshes;
    std::array<ClusterList, 8> runs;  // By the three things that marking reads of a surface.
    for (const Cluster* cluster : is_blended ? visible.blended : visible.opaque) {
        if (!job.reads_pages(meshes, *cluster)) continue;
        const Material& material = job.scene.materials[cluster->material];
        runs.at((material.double_sided ? 1 : 0) + (cluster->shows_in_maps() ? 0 : 2) + (is_veil(material) ? 4 : 0))
            .push_back(cluster);
    }
    for (const ClusterList& run : runs) {
        if (run.empty()) continue;
        programs.use(meshes, run, is_blended);
        meshes.draw(run, is_blended ? nullptr : visible.culled);
    }
}

void mark_surfaces(const SurfaceJob& job) {
    SurfacePrograms programs(job, SurfacePass::mark);
    gl::apply(job.raster_state(job.target.corner_framebuffer(job.lights.lamps_have_pages), GL_EQUAL));
    gl::clear_color(vec4(1));  // What this pass leaves out gets no light from pages.
    for (const VisibleClusters& visible : job.visible) mark_clusters(job, programs, visible, false);
    gl::apply(job.raster_state(job.target.depth().framebuffer(), GL_GEQUAL));
    for (const VisibleClusters& visible : job.visible) mark_clusters(job, programs, visible, true);
}

}  // namespace

bool any_surface_reads_pages(const SurfaceJob& job) {
    return std::ranges::any_of(job.visible, [&](const VisibleClusters& visible) {
        const auto reads = [&](const Cluster* cluster) { return job.reads_pages(*visible.meshes, *cluster); };
        return std::ranges::any_of(visible.opaque, reads) || std::ranges::any_of(visible.blended, reads);
    });
}

bool mark_and_draw_pages(const SurfaceJob& job, Pages& pages, bool within_budget) {
    const auto draw_listed = [&](bool budget) { return pages.draw_listed(job.context, job.scene, budget); };
    const auto collect = [&](const Marking& marking) {
        const gl::PassTimer::Scope scope(job.context.timer, "page marking");
        return pages.requests.collect(marking);
    };
    const auto list_only = [&](const PageMap& requests) {
        pages.clear();
        pages.list(requests, job.scene);
    };
    const auto mark_fine = [&] { mark_surfaces(job); };
    const bool is_whole = job.region.size() == job.frame.size;

    std::optional<PageMap> forecast = is_whole ? pages.forecast.pages() : std::nullopt;
    if (forecast) list_only(*forecast);
    if (forecast && !draw_listed(true)) forecast.reset();
    const auto mark_coarse = [&] {
        mark_base(job);
        if (forecast) pages.publish_asked(job.context.programs);
    };
    Requests asked = collect(forecast ? Marking{mark_coarse, mark_fine} : Marking{mark_coarse});
    const bool was_right = is_whole && pages.forecast.learn(asked.coarse);
    std::erase_if(asked.coarse, PageForecast::is_for_later);

    list_only(asked.coarse);
    if (forecast && !was_right) {
        PageMap coarse = pages.listed();
        pages.list(std::move(asked.fine), job.scene);
        if (draw_listed(within_budget)) {
            const gl::PassTimer::Scope scope(job.context.timer, "page marking");
            pages.publish_revised(job.context.programs, job.scene, std::move(coarse), mark_fine);
            return true;
        }
        list_only(asked.coarse);
    }
    if (!forecast || !was_right) {
        if (!draw_listed(within_budget)) return false;
        pages.publish();
        asked = collect({.fine = mark_fine});
    }
    pages.list(std::move(asked.fine), job.scene);
    if (!draw_listed(within_budget)) return false;
    pages.publish();
    return true;
}

}  // namespace gnomon
