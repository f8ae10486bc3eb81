// Finished bakes on disk, one file each, named by their key.
#pragma once

#include "bake/bake.h"

namespace gnomon::bake {

inline constexpr uintmax_t default_cache_bytes = uintmax_t{4} << 30;

struct CacheEntry {
    Path file;
    uintmax_t bytes = 0;
    std::filesystem::file_time_type last_used;
};

/// The most recently used first. Empty if there is no such folder.
std::vector<CacheEntry> cache_entries(const Path& folder);

/// Null if there is no such entry; also, with a warning, if it is damaged.
std::shared_ptr<const Bake> load_cached(const Path& folder, const Hash& key, Warnings& warnings);

/// A failure adds a warning and leaves the cache as it was. Past `max_bytes`, the least recently used entries are
/// removed.
void store_cached(const Path& folder, const Bake& bake, Warnings& warnings, uintmax_t max_bytes = default_cache_bytes);

}  // namespace gnomon::bake
