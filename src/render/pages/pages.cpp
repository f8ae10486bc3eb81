#include "render/pages/pages.h"

#include <algorithm>

#include "gl/device.h"
#include "gl/work.h"

namespace gnomon {
namespace {

constexpr int unplaced_page = 0;  // In place of the slot, for a page that needs one.

// Pages that are all lit or all dark have no texels. The budget allows for this many in all, for each that has.
constexpr size_t most_listed_per_slot = 4;

/// The filter carries an edge near a page's side into the next page.
void spread_doubt(PageMap& requests) {
    for (const auto& [page, need] : requests) {
        const auto has_side = [bits = need](int side) { return (bits & glsl::doubt_at_side << side) != 0; };
        if (page.kind != glsl::static_page || need < glsl::doubt_at_side) continue;
        Page next = page;
        for (next.y = page.y - (has_side(1) ? 1 : 0); next.y <= page.y + (has_side(3) ? 1 : 0); ++next.y) {
            for (next.x = page.x - (has_side(0) ? 1 : 0); next.x <= page.x + (has_side(2) ? 1 : 0); ++next.x) {
                if (int* found = next != page ? find_page(requests, next) : nullptr) *found |= glsl::seen_in_doubt;
            }
        }
    }
}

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
    return page.kind == glsl::base_page ? grids.base : grids.fine;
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
    const std::vector<Bounds> moved = moved_casters_.take(scene.dynamics);
    BoxesBySpace known;
    const auto is_stale = [&](const Page& page) {
        return is_all_stale || page.light_index() >= std::ssize(has_changed) || has_changed[page.light_index()] ||
               (page.kind == glsl::dynamic_page && is_reached(page, moved, known));
    };
    const bool has_any_changed = std::ranges::count(has_changed, true) > 0;
    if (is_all_stale || !moved.empty() || has_any_changed) {
        fine_.forget_if(is_stale);
        base_.forget_if(is_stale);
    }

    dynamic_casters_ = caster_boxes(scene.dynamics);

    const PageGrid any(settings, {}, 1);
    format_ = any.format;
    beside_cascades = !plan.cascades.empty();
    const double bytes =
        1e6 * settings.memory_mb - static_cast<double>(PageDrawing::most_bytes(any, scene.caster_kinds));
    constexpr double base_share = 1.0 / 3;
    fine_storage_ = {format_.texel_format(), scene.caster_kinds.glass};
    fine_storage_.most_pages = pages_within((1 - base_share) * bytes, fine_storage_);
    base_storage_.most_pages = pages_within(base_share * bytes, base_storage_);
    return has_any_changed;
}

void Pages::list(PageMap asked, const GpuScene& scene) {
    std::erase_if(asked, [this](const auto& entry) {
        return entry.first.space < 0 || !grids_.contains(entry.first.light_index());
    });
    spread_doubt(asked);
    constexpr float widest_pinhole = 6;  // Texels. The base sees a wider hole.
    BoxesBySpace known, known_pinholes;
    for (auto& [page, need] : asked) {
        int slot = unplaced_page;
        if (page.kind == glsl::dynamic_page) {
            // Where static casters leave no light, dynamic ones change nothing.
            if (need == glsl::seen_dark || !is_reached(page, dynamic_casters_, known)) slot = glsl::lit_page;
        } else if ((need & glsl::seen_in_doubt) != glsl::seen_in_doubt) {
            if (need == glsl::seen_lit) slot = glsl::lit_page;
            if (need != glsl::seen_lit && !is_reached(page, scene.pinholes, known_pinholes, widest_pinhole))
                slot = glsl::dark_page;
        }
        need = slot;
    }
    merge_pages(listed_, asked);
}

void Pages::serve(PassContext& context, GpuScene& scene, const std::function<void()>& mark) {
    list(PageRequests().collect({.fine = mark}).fine, scene);
    draw_listed(context, scene, false);
}

void Pages::hide_unasked(gl::Programs& programs) {
    table_.upload(listed_);  // Marking runs again if its list overflows.
    table_.hide_unasked(programs);
}

bool Pages::draw_listed(PassContext& context, GpuScene& scene, bool within_budget) {
    std::vector<PageMap::value_type*> fine, base;
    for (auto& entry : listed_) {
        if (entry.second >= 0) (entry.first.kind == glsl::base_page ? base : fine).push_back(&entry);
    }
    const size_t most_listed = most_listed_per_slot * (fine_storage_.most_pages + base_storage_.most_pages);
    if (within_budget && (fine.size() > fine_storage_.most_pages || base.size() > base_storage_.most_pages ||
                          listed_.size() > most_listed))
        return false;

    draw(context, scene, base_.assign(base, base_storage_), base_);
    draw(context, scene, fine_.assign(fine, fine_storage_), fine_);
    pages_with_texels_ = fine.size() + base.size();
    table_.upload(listed_);
    bind(context.samplers);
    return true;
}

/// One drawing of the depth serves all the pages of a block.
void Pages::draw(PassContext& context, GpuScene& scene, std::span<const PlacedPage> pages, PagePool& pool) {
    gl::work().pages_drawn += std::ssize(pages);
    gl::work().shadow_texels += std::ssize(pages) * glsl::tile_size * glsl::tile_size;
    std::map<Page, std::vector<PlacedPage>> blocks;
    for (const PlacedPage& placed : pages) blocks[grid_of(placed.page).block_of(placed.page)].push_back(placed);
    for (const auto& [block, part] : blocks) {
        const PageGrid& grid = grid_of(block);
        drawing_.draw({context, scene, grid.format, grid.view_of(block)}, grid, part, pool);
    }
}

void Pages::bind(gl::Samplers& samplers) const {
    gl::unbind_framebuffer();
    table_.bind();
    base_.texels.bind(glsl::base_pages_unit, samplers.get(gl::unfiltered));
    fine_.glass.bind(glsl::page_glass_image);
    format_.bind(fine_.texels, beside_cascades ? glsl::page_map_unit : glsl::shadow_map_unit,
                 beside_cascades ? glsl::page_compare_unit : glsl::shadow_compare_unit, samplers);
}

size_t Pages::bytes() const {
    return fine_.bytes() + base_.bytes() + drawing_.bytes() + table_.bytes();
}

}  // namespace gnomon
