#include "render/forward/blended_order.h"

#include <algorithm>
#include <numeric>

#include "scene/geometry/painters_order.h"

namespace gnomon {
namespace {

constexpr uint32_t whole_cluster = UINT32_MAX;

struct Item {
    const GpuMeshes* meshes = nullptr;
    const Cluster* cluster = nullptr;
    float distance = 0;
    uint32_t first_index = whole_cluster;
    float size = 0;  // In the picture; 0 for a whole cluster.
    Triangle corners{};

    /// Items that differ in this cannot share a call.
    auto state() const {
        return std::tuple(cluster->material, meshes, cluster->mirrored, first_index == whole_cluster);
    }
};

float distance_from(const Viewpoint& view, const vec3& point) {
    const vec3 offset = point - vec3(view.eye);
    return view.orthographic ? glm::dot(offset, vec3(view.forward)) : glm::length(offset);
}

std::vector<Item> items_of(const VisibleSet& visible, const GpuMaterials& materials, const Viewpoint& view) {
    size_t triangles_left = 200'000;  // Bounds the time. The nearest clusters get them.
    std::vector<Item> clusters, items;
    for (const VisibleClusters& each : visible) {
        for (const Cluster* cluster : each.blended)
            clusters.push_back({each.meshes, cluster, distance_from(view, cluster->bounds.centre())});
    }
    std::ranges::stable_sort(clusters, {}, &Item::distance);
    for (const Item& each : clusters) {
        const Material& material = materials[each.cluster->material];
        const size_t count = each.cluster->indices.count / 3;
        const bool is_foliage = material.alpha_is_crisp && !materials.is_screen(each.cluster->material) &&
                                material.base_color.a == 1 && !material.is_glass() && !each.cluster->has_colors;
        if (is_foliage || count > triangles_left) {
            items.push_back(each);
            continue;
        }
        triangles_left -= count;
        uint32_t first = each.cluster->indices.first;
        each.meshes->for_each_triangle(*each.cluster, 0, [&](const Triangle& corners) {
            const float distance = distance_from(view, (corners[0] + corners[1] + corners[2]) / 3.0F);
            const float size = glm::distance(corners[0], corners[1]) + glm::distance(corners[0], corners[2]);
            const float seen_size = view.orthographic ? size : size / std::max(distance, size);
            items.push_back({each.meshes, each.cluster, distance, first, seen_size, corners});
            first += 3;
        });
    }
    return items;
}

/// A large triangle's middle says little about what it hides. So the largest change places among themselves, until each
/// follows those that it hides.
void order_largest(std::vector<Item>& items, const Viewpoint& view) {
    constexpr size_t most = 384;
    std::vector<size_t> places(items.size());
    std::iota(places.begin(), places.end(), 0);
    std::erase_if(places, [&](size_t place) { return items[place].size == 0; });
    if (places.size() > most) {
        std::ranges::nth_element(places, places.begin() + most, {},
                                 [&](size_t place) { return std::pair(-items[place].size, place); });
        places.resize(most);
        std::ranges::sort(places);
    }
    std::vector<Triangle> triangles(places.size());
    std::ranges::transform(places, triangles.begin(), [&](size_t place) { return items[place].corners; });
    std::vector<Item> ordered;
    for (const size_t index : painters_order(triangles, view)) ordered.push_back(items[places[index]]);
    for (size_t index = 0; index < places.size(); ++index) items[places[index]] = ordered[index];
}

std::vector<BlendedRun> runs_of(std::span<const Item> items) {
    std::vector<BlendedRun> runs;
    for (size_t index = 0; index < items.size(); ++index) {
        const Item& item = items[index];
        if (index == 0 || item.state() != items[index - 1].state()) runs.push_back({item.meshes});
        runs.back().clusters.push_back(item.cluster);
        if (item.first_index != whole_cluster) runs.back().first_indices.push_back(item.first_index);
    }
    return runs;
}

}  // namespace

std::vector<BlendedRun> blended_runs(const VisibleSet& visible, const GpuMaterials& materials, const Viewpoint& view) {
    std::vector<Item> items = items_of(visible, materials, view);
    std::ranges::stable_sort(items, std::greater(), &Item::distance);
    order_largest(items, view);
    constexpr size_t most_runs = 1024, slices = 128;
    if (std::vector<BlendedRun> runs = runs_of(items); runs.size() <= most_runs) return runs;
    // Materials alternate too often, so within each thin slice of depth they are drawn one after the other.
    for (size_t slice = 0; slice < slices; ++slice) {
        const size_t first = slice * items.size() / slices, end = (slice + 1) * items.size() / slices;
        std::ranges::stable_sort(std::span(items).subspan(first, end - first), {}, &Item::state);
    }
    return runs_of(items);
}

}  // namespace gnomon
