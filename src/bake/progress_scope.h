#pragma once

#include <algorithm>
#include <atomic>

#include "core/parallel.h"
#include "core/progress.h"

namespace gnomon::bake {

/// A named interval of the whole bake's progress, from 0 to 1. Its loops run on all cores, and stop when the bake is
/// cancelled.
struct ProgressScope {
    const Progress& progress;
    std::string_view name;
    double from = 0;
    double to = 1;

    /// A sub-interval. The fractions that callers pass are rough shares of the time, and only move the progress bar.
    ProgressScope part(double first, double last) const { return {progress, name, at(first), at(last)}; }
    double at(double fraction) const { return from + fraction * (to - from); }

    template <typename Body>
    void for_each(size_t count, const Body& body) const {
        constexpr size_t max_blocks = 2048;  // Small blocks balance the load and make cancelling prompt.
        constexpr size_t blocks_per_report = 64;
        progress.report(name, from);
        const size_t blocks = std::min(count, max_blocks);
        std::atomic<size_t> done = 0;
        parallel_for(blocks, [&](size_t block) {
            progress.throw_if_cancelled();
            const size_t end = count * (block + 1) / blocks;
            for (size_t index = count * block / blocks; index < end; ++index) body(index);
            const size_t finished = ++done;
            if (finished % blocks_per_report == 0) progress.report(name, at(static_cast<double>(finished) / blocks));
        });
    }
};

}  // namespace gnomon::bake
