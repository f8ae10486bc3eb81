#pragma once

#include "render/lights/live_lights.h"
#include "render/pages/page_drawing.h"
#include "render/pages/page_forecast.h"
#include "render/pages/page_table.h"

namespace gnomon {

/// Every light's pages. The table lists only those that have been asked for since `clear`, so a picture does not depend
/// on what else is still in the pool.
class Pages {
public:
    /// Takes a frame's lights and casters, and forgets the pages that they have put out of date. Returns whether a
    /// light has changed.
    bool update(const PassContext& context, const Frame& frame, const ShadowPlan& plan, const LiveLights& lights,
                const GpuScene& scene);

    void clear() { listed_.clear(); }
    void list(PageMap asked, const GpuScene& scene);

    /// Draws the listed pages that the pool lacks, and binds their texels. If `within_budget` and they do not fit, it
    /// draws nothing and returns false.
    bool draw_listed(PassContext& context, GpuScene& scene, bool within_budget);

    /// Puts the listed pages into the table.
    void publish() { table_.upload(listed_); }

    /// The same, for those alone that the coarse stage of marking has just asked for.
    void publish_asked(gl::Programs& programs);

    /// The same, after a fine stage that lacked some `coarse` pages, and so had too many drawn. That stage runs again
    /// with them all, and the table becomes what its list asks for, without being read back.
    void publish_revised(gl::Programs& programs, const GpuScene& scene, PageMap coarse,
                         const std::function<void()>& mark);

    /// Runs a marking pass over the listed pages, and lists and draws what it asks for.
    void serve(PassContext& context, GpuScene& scene, const std::function<void()>& mark);

    /// If `beside_cascades`, they take other texture units than those do.
    void bind() const;

    const PageMap& listed() const { return listed_; }
    const PageGrid& grid_of(const Page& page) const;
    PageDrawing& drawing() { return drawing_; }
    size_t pages_with_texels() const { return pages_with_texels_; }
    size_t bytes() const;

    bool beside_cascades = false;
    PageRequests requests;
    PageForecast forecast;

private:
    struct Grids {
        PageGrid fine;
        PageGrid base;
    };

    /// In light space, by the space's number.
    using BoxesBySpace = std::map<int, std::vector<Bounds>>;

    /// Boxes that are wider than `widest` texels do not count.
    bool is_reached(const Page& page, std::span<const Bounds> casters, BoxesBySpace& known,
                    float widest = infinity) const;
    /// What is known of a page before any pixel is asked: the base may miss the light behind a pinhole.
    int known_need(const Page& page, const GpuScene& scene, BoxesBySpace& known) const;
    void draw(PassContext& context, GpuScene& scene, std::span<const PlacedPage> pages, PagePool& pool);

    std::map<int, Grids> grids_;    // By index among the frame's lights.
    std::pair<int, int> versions_;  // Of the static meshes and of the shaders.
    std::vector<Cluster> last_dynamics_;
    std::vector<Bounds> dynamic_casters_;
    ShadowFormat format_;
    PagePool::Storage fine_storage_;
    PagePool::Storage base_storage_;

    PageMap listed_;
    size_t pages_with_texels_ = 0;
    PageTable table_;
    PagePool fine_;
    PagePool base_;
    PageDrawing drawing_;
};

}  // namespace gnomon
