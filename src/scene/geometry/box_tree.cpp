#include "scene/geometry/box_tree.h"

#include <algorithm>

namespace gnomon {

BoxTree::BoxTree(std::span<const Bounds> boxes) {
    std::vector<Item> items(boxes.size());
    for (uint32_t index = 0; index < boxes.size(); ++index) {
        const vec3 size = boxes[index].size();
        items[index] = {vec4(boxes[index].centre(), std::max({size.x, size.y, size.z})), index};
    }
    order_.reserve(items.size());
    if (!items.empty()) add_node(boxes, items);
}

Bounds BoxTree::add_node(std::span<const Bounds> boxes, std::span<Item> items) {
    constexpr size_t largest_leaf = 4;
    const size_t node = nodes_.size();
    nodes_.push_back({.first = static_cast<uint32_t>(order_.size())});
    Bounds bounds;
    if (items.size() <= largest_leaf) {
        for (const Item& item : items) {
            order_.push_back(item.index);
            bounds.add(boxes[item.index]);
        }
    } else {
        vec4 least(infinity), most(-infinity);
        for (const Item& item : items) {
            least = glm::min(least, item.place);
            most = glm::max(most, item.place);
        }
        const vec4 spread = (most - least) * vec4(1, 1, 1, 2);
        int axis = 0;
        for (int i = 1; i < 4; ++i) axis = spread[i] > spread[axis] ? i : axis;
        const float middle = (least[axis] + most[axis]) / 2;
        size_t low = 0;
        for (Item& item : items) {  // std::partition's order differs between libraries, and its branch is slow.
            const bool is_low = item.place[axis] < middle;
            std::swap(item, items[low]);
            low += is_low ? 1 : 0;
        }
        if (low == 0 || low == items.size()) low = items.size() / 2;
        bounds = add_node(boxes, items.first(low));
        bounds.add(add_node(boxes, items.subspan(low)));
    }
    nodes_[node].bounds = bounds;
    nodes_[node].next = static_cast<uint32_t>(nodes_.size());
    return bounds;
}

}  // namespace gnomon
