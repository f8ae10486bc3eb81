// One function per command. Each prints its result on standard output, as text or as JSON, and throws on failure.
#pragma once

#include "cli/options.h"

namespace gnomon {

Exit run_render(const Options& options);
Exit run_bake(const Options& options);
Exit run_compare(const Options& options);
Exit run_score(const Options& options);
Exit run_sweep(const Options& options);
Exit run_check(const Options& options);
Exit run_tune(const Options& options);
Exit run_bench(const Options& options);
Exit run_info(const Options& options);
Exit run_diff(const Options& options);
Exit run_devices(const Options& options);
Exit run_cache(const Options& options);
Exit run_settings(const Options& options);

}  // namespace gnomon
