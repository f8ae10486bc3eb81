#include "render/pages/pages.h"

#include <algorithm>

#include "gl/device.h"
#include "gl/work.h"

namespace gnomon {
namespace {

// Pages that are all lit or all dark have no texels. The budget allows for this many in all, for each that has.
constexpr size_t most_listed_per_slot = 4;

/// While there are few meshes, each gets several boxes. One would hold the lamp that a figure carries.
std::vector<Bounds> caster_boxes(const GpuMeshes& meshes) {
    constexpr size_t most_boxes = 256;
    constexpr size_t most_indices = 100'000;  // Of a mesh whose triangles are worth a look in each frame.
    std::vector<Bounds> boxes;
    const size_t boxes_each = most_boxes / std::max<size_t>(meshes.clusters().size(), 1);
    for (const Cluster& cluster : meshes.clusters()) {
        if (!cluster.casts_shadows) continue;
        if (boxes_each < 2 || cluster.indices.count > most_indices) {
            boxes.push_back(cluster.bounds);
            continue;
        }
        const size_t run = cluster.indices.count / 3 / boxes_each + 1;
        size_t count = 0;
        meshes.for_each_triangle(cluster, 0, [&](const Triangle& triangle) {
            if (count++ % run == 0) boxes.emplace_back();
            for (const vec3& corner : triangle) boxes.back().add(corner);
        });
    }
    return boxes;
}

size_t pages_within(double bytes, const PagePool::Storage& storage) {
    constexpr size_t tables = PagePool::slots_per_layer * most_listed_per_slot * table_bytes_per_page;
    const double layers = bytes / static_cast<double>(storage.bytes_per_layer() + tables);
    return PagePool::slots_per_layer *
           static_cast<size_t>(std::clamp<double>(layers, 1, gl::device().max_array_layers));
}

}  // namespace

const PageGrid& Pages::grid_of(const Page& page) const {
    const Grids& grids = grids_.at(page.light_index());
    return page.is_base() ? grids.base : grids.fine;
}

bool Pages::is_reached(const Page& page, std::span<const Bounds> casters, BoxesBySpace& known, float widest) const {
    if (casters.empty()) return false;
    const PageGrid& grid = grid_of(page);
    const auto [entry, is_new] = known.try_emplace(page.space);
    if (is_new) {
        const ShadowView space = grid.view_of(page);
        for (const Bounds& box : casters) entry->second.push_back(space.light_space_bounds(box));
    }
    return grid.is_reached_by(page, entry->second, widest);
}

bool Pages::update(const PassContext& context, const Frame& frame, const ShadowPlan& plan, const LiveLights& lights,
                   const GpuScene& scene) {
    const ShadowSettings settings = plan.page_settings();
    const std::pair versions(scene.statics.version(), context.programs.generation());
    const bool is_all_stale = std::exchange(versions_, versions) != versions || !settings.cache;
    std::vector<bool> has_changed(frame.lights.size());
    const auto add = [&](const LiveLight& light) {
        if (!light.has_pages()) return;
        PageGrid grid(settings, light.pose, frame.scene->bounds.diagonal());
        grid.mixes_casters = must_mix_casters(*settings.technique, scene.caster_kinds.dynamic_translucent);
        const auto before = grids_.find(light.index);
        if (before != grids_.end() && before->second.fine == grid) return;
        has_changed[light.index] = true;
        grids_.insert_or_assign(light.index, Grids{grid, grid.base()});
    };
    add(lights.sun);
    std::ranges::for_each(lights.lamps, add);

    // A page of dynamic casters is stale where one that has moved was, and where it is now.
    const std::vector<Bounds> moved = moved_casters(last_dynamics_, scene.dynamics.clusters());
    last_dynamics_ = scene.dynamics.clusters();
    BoxesBySpace known;
    const auto is_stale = [&](const Page& page) {
        return is_all_stale || page.light_index() >= std::ssize(has_changed) || has_changed[page.light_index()] ||
               (page.is_dynamic() && is_reached(page, moved, known));
    };
    const bool has_any_changed = std::ranges::count(has_changed, true) > 0;
    if (is_all_stale || !moved.empty() || has_any_changed) {
        fine_.forget_if(is_stale);
        base_.forget_if(is_stale);
    }

    dynamic_casters_ = caster_boxes(scene.dynamics);

    const PageGrid any(settings, {}, 1);
    if (std::exchange(format_, any.format) != any.format) forecast = {};
    beside_cascades = !plan.cascades.empty();
    const double bytes =
        1e6 * settings.memory_mb - static_cast<double>(PageDrawing::most_bytes(any, scene.caster_kinds));
    constexpr double base_share = 1.0 / 3;
    fine_storage_ = {format_.texel_format(), scene.caster_kinds.glass};
    fine_storage_.most_pages = pages_within((1 - base_share) * bytes, fine_storage_);
    base_storage_.most_pages = pages_within(base_share * bytes, base_storage_);
    return has_any_changed;
}

int Pages::known_need(const Page& page, const GpuScene& scene, BoxesBySpace& known) const {
    constexpr float widest_pinhole = 6;  // Texels. The base sees a wider hole.
    return page.kind == glsl::static_page && is_reached(page, scene.pinholes, known, widest_pinhole) ? glsl::seen_lit
                                                                                                     : 0;
}

void Pages::list(PageMap asked, const GpuScene& scene) {
    std::erase_if(asked, [this](const auto& entry) {
        return entry.second == glsl::near_doubt || entry.first.space < 0 || !grids_.contains(entry.first.light_index());
    });
    BoxesBySpace casters, pinholes;
    for (auto& [page, need] : asked) {
        if (need == glsl::seen_dark) need |= known_need(page, scene, pinholes);
        const bool is_empty = page.is_dynamic() && !is_reached(page, dynamic_casters_, casters);
        need = is_empty ? glsl::lit_page : glsl::slot_for_need(page.kind, need);
    }
    merge_pages(listed_, asked);
}

void Pages::serve(PassContext& context, GpuScene& scene, const std::function<void()>& mark) {
    publish();
    list(PageRequests().collect({.fine = mark}).fine, scene);
    draw_listed(context, scene, false);
}

void Pages::publish_asked(gl::Programs& programs) {
    publish();
    table_.revise(programs, true);
}

void Pages::publish_revised(gl::Programs& programs, const GpuScene& scene, PageMap coarse,
                            const std::function<void()>& mark) {
    PageMap slots = listed_;
    BoxesBySpace pinholes;
    for (auto& [page, slot] : slots) {
        int* coarse_slot = find_page(coarse, page);
        if (coarse_slot != nullptr) *coarse_slot = slot;
        const int need = coarse_slot != nullptr || slot < 0 ? glsl::seen_in_doubt : known_need(page, scene, pinholes);
        slot += need << (glsl::known_need_shift - glsl::page_tag_bits);
    }
    table_.upload(coarse);
    requests.repeat(mark);
    table_.upload(slots);
    table_.revise(programs, false);
}

bool Pages::draw_listed(PassContext& context, GpuScene& scene, bool within_budget) {
    std::vector<PageMap::value_type*> fine, base;
    for (auto& entry : listed_) {
        if (entry.second >= 0) (entry.first.is_base() ? base : fine).push_back(&entry);
    }
    const size_t most_listed = most_listed_per_slot * (fine_storage_.most_pages + base_storage_.most_pages);
    if (within_budget && (fine.size() > fine_storage_.most_pages || base.size() > base_storage_.most_pages ||
                          listed_.size() > most_listed))
        return false;

    draw(context, scene, base_.assign(base, base_storage_), base_);
    draw(context, scene, fine_.assign(fine, fine_storage_), fine_);
    pages_with_texels_ = fine.size() + base.size();
    bind();
    return true;
}

/// One drawing of the depth serves all the pages of a block.
void Pages::draw(PassContext& context, GpuScene& scene, std::span<const PlacedPage> pages, PagePool& pool) {
    gl::work().pages_drawn += std::ssize(pages);
    gl::work().shadow_texels += std::ssize(pages) * glsl::tile_size * glsl::tile_size;
    std::map<Page, std::vector<PlacedPage>> blocks;
    for (const PlacedPage& placed : pages) blocks[grid_of(placed.page).block_of(placed.page)].push_back(placed);
    for (const auto& [block, part] : blocks) drawing_.draw(context, scene, grid_of(block), part, pool);
}

void Pages::bind() const {
    gl::unbind_framebuffer();
    table_.bind();
    base_.texels.bind(glsl::base_pages_unit);
    fine_.glass.bind(glsl::page_glass_image);
    format_.bind(fine_.texels, beside_cascades ? glsl::page_map_unit : glsl::shadow_map_unit,
                 beside_cascades ? glsl::page_compare_unit : glsl::shadow_compare_unit);
}

size_t Pages::bytes() const {
    return fine_.bytes() + base_.bytes() + drawing_.bytes() + table_.bytes();
}

}  // namespace gnomon
