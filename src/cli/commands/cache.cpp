#include "bake/cache.h"

#include "cli/commands/commands.h"
#include "cli/commands/json.h"
#include "cli/commands/session.h"
#include "core/staged_files.h"

namespace gnomon {

Exit run_cache(const Options& options) {
    const Path folder = default_cache_folder();
    remove_abandoned_files(folder);
    const std::vector<bake::CacheEntry> entries = bake::cache_entries(folder);
    uintmax_t bytes = 0;
    for (const bake::CacheEntry& entry : entries) {
        bytes += entry.bytes;
        std::error_code error;
        if (options.clear_cache) std::filesystem::remove(entry.file, error);
        if (error) fail("{}: cannot remove: {}", to_utf8(entry.file), error.message());
    }
    const bool cleared = options.clear_cache;
    Json json{{"folder", to_utf8(folder)},
              {"bakes", cleared ? 0 : entries.size()},
              {"bytes", cleared ? 0 : bytes},
              {"max_bytes", bake::default_cache_bytes}};
    if (cleared) json.update({{"removed_bakes", entries.size()}, {"removed_bytes", bytes}});
    print_result(options, json,
                 fmt::format("{}\n{}{} bake{}, {:.1f} MB\n", to_utf8(folder), cleared ? "Removed " : "", entries.size(),
                             entries.size() == 1 ? "" : "s", megabytes(bytes)));
    return Exit::done;
}

}  // namespace gnomon
