#pragma once

#include <span>
#include <vector>

#include "core/math.h"

namespace gnomon {

/// A bounding volume hierarchy that is quick to build, for the code that must do without Embree.
class BoxTree {
public:
    BoxTree() = default;
    explicit BoxTree(std::span<const Bounds> boxes);

    /// Calls `visit` with the index of each box in each leaf that `touches` accepts, as it does all nodes above it.
    template <typename Touches, typename Visit>
    void search(const Touches& touches, const Visit& visit) const {
        for (size_t index = 0; index < nodes_.size();) {
            const Node& node = nodes_[index];
            if (!touches(node.bounds)) {
                index = node.next;
                continue;
            }
            if (node.next != ++index) continue;
            const size_t end = index < nodes_.size() ? nodes_[index].first : order_.size();
            for (size_t item = node.first; item < end; ++item) visit(order_[item]);
        }
    }

private:
    struct Node {
        Bounds bounds;
        uint32_t first = 0;  // In `order_`.
        uint32_t next = 0;   // The node after all its descendants.
    };
    struct Item {
        vec4 place;  // Its centre, and its longest side. Large boxes would spoil the bounds of small ones.
        uint32_t index;
    };

    Bounds add_node(std::span<const Bounds> boxes, std::span<Item> items);

    std::vector<Node> nodes_;  // Depth first.
    std::vector<uint32_t> order_;
};

}  // namespace gnomon
