#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace gnomon {

/// Splits [0, count) into ranges and calls `body` for each, on all cores. No result may depend on the split.
void parallel_ranges(size_t count, const std::function<void(size_t begin, size_t end)>& body);

template <typename Body>
void parallel_for(size_t count, const Body& body) {
    parallel_ranges(count, [&body](size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index) body(index);
    });
}

/// Limits the threads of all parallel work, Embree's included, while the returned object lives.
[[nodiscard]] std::shared_ptr<void> limit_threads(int threads);

}  // namespace gnomon
