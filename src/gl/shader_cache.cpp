#include "gl/shader_cache.h"

#ifdef __linux__

#include <fcntl.h>
#include <pwd.h>
#include <unistd.h>

#include <cstdlib>
#include <vector>

#include "core/files.h"

namespace gnomon::gl {
namespace {

namespace fs = std::filesystem;

/// The folders in which Mesa may make its own. Its versions disagree on where home is.
std::vector<Path> mesa_cache_parents() {
    for (const char* variable : {"MESA_SHADER_CACHE_DIR", "MESA_GLSL_CACHE_DIR", "XDG_CACHE_HOME"}) {
        if (const char* folder = std::getenv(variable)) return {Path(folder)};
    }
    std::vector<Path> parents;
    if (const char* home = std::getenv("HOME")) parents.push_back(Path(home) / ".cache");
    if (const passwd* user = getpwuid(getuid())) parents.push_back(Path(user->pw_dir) / ".cache");
    return parents;
}

/// One for each of Mesa's storage formats. They need not exist.
std::vector<Path> mesa_index_files() {
    std::vector<Path> files;
    for (const Path& parent : mesa_cache_parents()) {
        for (const char* name : {"mesa_shader_cache", "mesa_shader_cache_db"}) files.push_back(parent / name / "index");
    }
    return files;
}

bool is_on_full_disk(const Path& file) {
    constexpr std::uintmax_t needed_bytes = 16 << 20;  // The index takes 1.3 MB, and the shaders come on top.
    std::error_code error;
    Path existing = fs::absolute(file, error);
    while (existing.has_relative_path() && !fs::exists(existing, error)) existing = existing.parent_path();
    return fs::space(existing, error).available < needed_bytes;
}

}  // namespace

void disable_shader_cache_on_full_disk() {
    for (const Path& index : mesa_index_files()) {
        if (is_on_full_disk(index)) setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    }
}

void reserve_shader_cache_index() {
    for (const Path& index : mesa_index_files()) {
        const int descriptor = open(index.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
        if (descriptor < 0) continue;
        // Not posix_fallocate, whose fallback rewrites bytes that another process may be changing.
        if (!is_on_full_disk(index)) fallocate(descriptor, 0, 0, lseek(descriptor, 0, SEEK_END));
        close(descriptor);
    }
}

}  // namespace gnomon::gl

#else

namespace gnomon::gl {

void disable_shader_cache_on_full_disk() {}
void reserve_shader_cache_index() {}

}  // namespace gnomon::gl

#endif
