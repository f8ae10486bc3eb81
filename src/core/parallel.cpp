#include "core/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

namespace gnomon {

void parallel_ranges(size_t count, const std::function<void(size_t, size_t)>& body) {
    tbb::parallel_for(tbb::blocked_range<size_t>(0, count),
                      [&body](const tbb::blocked_range<size_t>& range) { body(range.begin(), range.end()); });
}

std::shared_ptr<void> limit_threads(int threads) {
    return std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism, threads);
}

}  // namespace gnomon
