#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace gnomon {

/// Covers 0..count with calls of `body(begin, end)` on all cores. How it is split must not change any result.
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
