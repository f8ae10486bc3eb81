#include "bake/cache.h"

#include <cstdlib>
#include <cstring>

#include "bake/bake_data.h"

namespace gnomon {
namespace bake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".bake";

// An entry is its key, then the fields as they lie in memory, then a hash of all that. The key holds the format's
// version. transfer() lists the fields once, for a Writer and a Reader alike.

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

struct Reader {
    std::string_view rest;

    void copy(void* data, size_t size) {
        if (size > rest.size()) fail("it is cut short");
        if (size > 0) std::memcpy(data, rest.data(), size);
        rest.remove_prefix(size);
    }

    template <typename List>
    void length(List& list) {
        uint64_t size = 0;
        copy(&size, sizeof(size));
        if (size > rest.size()) fail("it is cut short");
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
            lists(stream, cut.triangles, cut.positions, cut.normals, cut.uvs, cut.second_uvs, cut.back_uvs, cut.colors);
        });
    }
}

template <typename Stream, typename AnyBake>
void transfer(Stream& stream, AnyBake& bake) {
    values(stream, bake.key, bake.layout_key, bake.finished, bake.covered_texels, bake.mask_direction);
    stream.length(bake.warnings);
    for (auto& warning : bake.warnings) lists(stream, warning);
    values(stream, bake.probes.steady.bounds, bake.probes.steady.size);
    lists(stream, bake.probes.steady.cubes, bake.probes.sun);
    stream.pointer(bake.layout, [&stream](auto& layout) { transfer_layout(stream, layout); });
    stream.pointer(bake.light, [&stream](auto& light) { lists(stream, light.steady, light.sun); });
    stream.pointer(bake.mask, [&stream](auto& mask) { lists(stream, mask); });
}

Path entry_path(const Path& folder, const Hash& key) {
    return folder / (key.hex() + std::string(extension));
}

Bake decode(std::string_view bytes, const Hash& key) {
    if (bytes.size() < sizeof(Hash)) fail("it is cut short");
    Reader content{bytes.substr(0, bytes.size() - sizeof(Hash))};
    Reader ending{bytes.substr(content.rest.size())};
    Hash checksum;
    values(ending, checksum);
    if (checksum != Hash().add(content.rest)) fail("its checksum is wrong");
    Bake bake;
    transfer(content, bake);
    if (bake.key != key) fail("it holds another bake");
    return bake;
}

std::string encode(const Bake& bake) {
    Writer writer;
    size_t faces = 0;
    for (const MeshLayout& mesh : bake.layout->meshes) faces += mesh.front.size() + mesh.back.size();
    writer.bytes.reserve(bake.light->steady.size() * 32 + faces * 40);  // Roughly, to spare the copies of growing.
    transfer(writer, bake);
    const Hash checksum = Hash().add(std::string_view(writer.bytes));
    values(writer, checksum);
    return std::move(writer.bytes);
}

/// Also removes what killed runs left half written. Other processes may be doing the same, so errors are ignored.
void trim(const Path& folder, const Path& newest, uintmax_t most_bytes) {
    std::error_code ignored;
    std::vector<std::pair<fs::file_time_type, Path>> entries;
    for (fs::directory_iterator file(folder, ignored); file != fs::directory_iterator(); file.increment(ignored)) {
        const Path& path = file->path();
        const fs::file_time_type used = fs::last_write_time(path, ignored);
        if (path.extension() == extension && path != newest) entries.emplace_back(used, path);
        if (path.extension() == ".partial" && used < fs::file_time_type::clock::now() - std::chrono::hours(1)) {
            fs::remove(path, ignored);
        }
    }
    std::ranges::sort(entries, std::greater());
    const auto size_of = [](const Path& path) {
        std::error_code error;
        const uintmax_t size = fs::file_size(path, error);
        return error ? 0 : size;
    };
    uintmax_t total = size_of(newest);
    for (const auto& [used, path] : entries) {
        total += size_of(path);
        if (total > most_bytes) fs::remove(path, ignored);
    }
}

}  // namespace

std::shared_ptr<const Bake> load_cached(const Path& folder, const Hash& key, Warnings& warnings) {
    const Path path = entry_path(folder, key);
    std::error_code ignored;
    if (!fs::exists(path, ignored)) return nullptr;
    try {
        auto bake = std::make_shared<const Bake>(decode(read_file(path), key));
        fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
        return bake;
    } catch (const Error& error) {
        warnings.push_back(
            fmt::format("{}: this cached bake is damaged, so it is baked again: {}", to_utf8(path), error.what()));
        return nullptr;
    }
}

void store_cached(const Path& folder, const Bake& bake, Warnings& warnings, uintmax_t most_bytes) {
    const Path path = entry_path(folder, bake.key);
    try {
        write_file(path, encode(bake));
        trim(folder, path, most_bytes);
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
