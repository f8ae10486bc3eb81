#include "bake/cache.h"

#include <cstdlib>
#include <fstream>

#include "bake/bake_data.h"
#include "core/staged_files.h"

namespace gnomon {
namespace bake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".bake";

// A cache file is the bake's fields as they lie in memory, then a hash of those bytes. The format's version is part of
// the key. transfer() lists the fields once, for both the Writer and the Reader.

struct Writer {
    std::string bytes;

    void copy(const void* data, size_t size) { bytes.append(static_cast<const char*>(data), size); }

    template <typename List>
    void length(const List& list) {
        const uint64_t size = list.size();
        copy(&size, sizeof(size));
    }

    template <typename Value, typename Transfer>
    void pointer(const std::shared_ptr<const Value>& value, const Transfer& transfer) {
        bytes.push_back(value ? 1 : 0);
        if (value) transfer(*value);
    }
};

/// Reads straight into the fields, so that a large bake is never in memory twice.
struct Reader {
    std::ifstream file;
    uint64_t rest;  // In bytes.

    void copy(void* data, size_t size) {
        if (size > rest || !file.read(static_cast<char*>(data), static_cast<std::streamsize>(size)))
            fail("it is cut short");
        rest -= size;
    }

    template <typename List>
    void length(List& list) {
        uint64_t size = 0;
        copy(&size, sizeof(size));
        if (size > rest) fail("it is cut short");
        list.resize(size);
    }

    template <typename Value, typename Transfer>
    void pointer(std::shared_ptr<const Value>& value, const Transfer& transfer) {
        char present = 0;
        copy(&present, 1);
        if (present == 0) return;
        auto loaded = std::make_shared<Value>();
        transfer(*loaded);
        value = std::move(loaded);
    }
};

template <typename Stream, typename... Values>
void values(Stream& stream, Values&... fields) {
    (stream.copy(&fields, sizeof(fields)), ...);
}

template <typename Stream, typename... Lists>
void lists(Stream& stream, Lists&... fields) {
    ((stream.length(fields), stream.copy(fields.data(), fields.size() * sizeof(*fields.data()))), ...);
}

template <typename Stream, typename Layout>
void transfer_layout(Stream& stream, Layout& layout) {
    values(stream, layout.page_size, layout.pages);
    stream.length(layout.meshes);
    for (auto& mesh : layout.meshes) {
        lists(stream, mesh.front, mesh.back);
        stream.pointer(mesh.cut, [&stream](auto& cut) {
            lists(stream, cut.triangles, cut.positions, cut.normals, cut.tangents, cut.uvs, cut.second_uvs,
                  cut.back_uvs, cut.colors, cut.flags);
        });
    }
}

template <typename Stream, typename AnyBake>
void transfer(Stream& stream, AnyBake& bake) {
    values(stream, bake.key, bake.layout_key, bake.finished, bake.covered_texels, bake.mask_direction);
    stream.length(bake.warnings);
    for (auto& warning : bake.warnings) lists(stream, warning);
    values(stream, bake.probes.non_sun.bounds, bake.probes.non_sun.size);
    lists(stream, bake.probes.non_sun.cubes, bake.probes.non_sun.walls, bake.probes.sun, bake.masked_lamps);
    stream.pointer(bake.layout, [&stream](auto& layout) { transfer_layout(stream, layout); });
    stream.pointer(bake.own_pages, [&stream](auto& own) {
        stream.pointer(own.layout, [&stream](auto& layout) { transfer_layout(stream, layout); });
        lists(stream, own.sources);
    });
    stream.pointer(bake.reflections, [&stream](auto& split) {
        values(stream, split.non_sun.size);
        lists(stream, split.non_sun.places, split.non_sun.halves, split.sun);
    });
    stream.length(bake.layers);
    for (auto& entry : bake.layers) {
        stream.pointer(entry, [&stream](auto& layer) {
            values(stream, layer.channels, layer.density);
            lists(stream, layer.name, layer.floats, layer.bytes);
        });
    }
}

Path entry_path(const Path& folder, const Hash& key) {
    return folder / (key.hex() + std::string(extension));
}

/// `piece(first, count)` gives the bytes, in order.
template <typename Piece>
Hash checksum_of(uint64_t size, const Piece& piece) {
    constexpr uint64_t piece_bytes = 1 << 20;
    Hash hash;
    for (uint64_t first = 0; first < size; first += piece_bytes)
        hash.add(std::string_view(piece(first, std::min(piece_bytes, size - first))));
    return hash;
}

Bake decode(const Path& path, const Hash& key) {
    Reader content{std::ifstream(path, std::ios::binary | std::ios::ate), 0};
    const std::streamoff size = content.file.tellg();
    if (size < 0) fail("it cannot be read");
    if (size < std::streamoff{sizeof(Hash)}) fail("it is cut short");
    const auto rewind = [&] {
        content.file.seekg(0);
        content.rest = size;
    };
    rewind();
    const Hash expected = checksum_of(size - sizeof(Hash), [&](uint64_t /*first*/, size_t count) {
        std::string bytes(count, '\0');
        content.copy(bytes.data(), count);
        return bytes;
    });
    Hash checksum;
    values(content, checksum);
    if (checksum != expected) fail("its checksum is wrong");
    rewind();
    Bake bake;
    transfer(content, bake);
    if (bake.key != key) fail("it holds another bake");
    return bake;
}

std::string encode(const Bake& bake) {
    Writer writer;
    size_t size = 0;  // Of the large parts. Reserving it avoids most copies as the string grows.
    for (const MeshLayout& mesh : bake.layout->meshes)
        size += (mesh.front.size() + mesh.back.size()) * sizeof(FacePlacement);
    for (const auto& layer : bake.layers) size += layer->floats.size() * sizeof(float) + layer->bytes.size();
    constexpr size_t room_for_the_rest = 8;  // An eighth more.
    writer.bytes.reserve(size + size / room_for_the_rest);
    transfer(writer, bake);
    const Hash checksum = checksum_of(writer.bytes.size(), [&](size_t first, size_t count) {
        return std::string_view(writer.bytes).substr(first, count);
    });
    values(writer, checksum);
    return std::move(writer.bytes);
}

/// Removes the least recently used entries. Other processes may be doing the same, so errors are ignored.
void trim(const Path& folder, const Path& newest, uintmax_t max_bytes) {
    std::vector<CacheEntry> entries = cache_entries(folder);
    std::stable_partition(entries.begin(), entries.end(),
                          [&](const CacheEntry& entry) { return entry.file == newest; });
    std::error_code ignored;
    uintmax_t total = 0;
    for (const CacheEntry& entry : entries) {
        total += entry.bytes;
        if (total > max_bytes && entry.file != newest) fs::remove(entry.file, ignored);
    }
}

}  // namespace

std::vector<CacheEntry> cache_entries(const Path& folder) {
    std::vector<CacheEntry> entries;
    std::error_code ignored;
    for (fs::directory_iterator file(folder, ignored); file != fs::directory_iterator(); file.increment(ignored)) {
        std::error_code gone;
        CacheEntry entry{file->path(), file->file_size(gone), file->last_write_time(ignored)};
        if (!gone && entry.file.extension() == extension) entries.push_back(std::move(entry));
    }
    std::ranges::sort(entries, std::greater(), &CacheEntry::last_used);
    return entries;
}

std::shared_ptr<const Bake> load_cached(const Path& folder, const Hash& key, Warnings& warnings) {
    remove_abandoned_files(folder);
    const Path path = entry_path(folder, key);
    std::error_code ignored;
    if (!fs::exists(path, ignored)) return nullptr;
    try {
        auto bake = std::make_shared<const Bake>(decode(path, key));
        fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
        return bake;
    } catch (const Error& error) {
        warnings.push_back(
            fmt::format("{}: this cached bake is damaged, so it is baked again: {}", to_utf8(path), error.what()));
        return nullptr;
    }
}

void store_cached(const Path& folder, const Bake& bake, Warnings& warnings, uintmax_t max_bytes) {
    const Path path = entry_path(folder, bake.key);
    try {
        write_file(path, encode(bake));
        trim(folder, path, max_bytes);
    } catch (const Error& error) {
        warnings.push_back(fmt::format("the bake is not cached: {}", error.what()));
    }
}

}  // namespace bake

Path default_cache_folder() {
    for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", ""), {"LOCALAPPDATA", ""}, {"HOME", ".cache"}}) {
        const char* value = std::getenv(variable);
        if (value != nullptr && *value != '\0') return Path(value) / below / "gnomon";
    }
    return std::filesystem::temp_directory_path() / "gnomon";
}

}  // namespace gnomon
