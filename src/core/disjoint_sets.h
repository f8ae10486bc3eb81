#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace gnomon {

/// Union-find over the numbers from 0 up to a count.
class DisjointSets {
public:
    explicit DisjointSets(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0U); }

    /// The member that names its set.
    uint32_t find(uint32_t member) {
        while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
        return member;
    }

    /// The union takes the name of the second.
    void join(uint32_t first, uint32_t second) {
        const uint32_t name = find(second);
        parents_[find(first)] = name;
    }

private:
    std::vector<uint32_t> parents_;
};

}  // namespace gnomon
