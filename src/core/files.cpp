#include "core/files.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>

#include "core/error.h"

namespace gnomon {

namespace fs = std::filesystem;

Path path_from_utf8(std::string_view text) {
    return {std::u8string(text.begin(), text.end())};
}

std::string to_utf8(const Path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

bool looks_like_utf8(std::string_view text) {
    const auto lone_accent = [](unsigned char first, unsigned char next) { return first >= 0xc0 && next < 0x80; };
    return std::ranges::adjacent_find(text, lone_accent) == text.end();
}

std::string lower_case_extension(const Path& path) {
    std::string extension = to_utf8(path.extension());
    std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
    return extension;
}

std::string read_file(const Path& path) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) fail("{}: cannot read: {}", to_utf8(path), error.message());
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
        fail("{}: cannot read: {}", to_utf8(path), std::generic_category().message(errno));
    }
    return bytes;
}

void write_file(const Path& path, std::string_view bytes) {
    std::error_code error;
    if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
    const Path partial = path.parent_path() / fmt::format(".gnomon-{:08x}.partial", std::random_device()());
    if (!error) {
        std::ofstream file(partial, std::ios::binary);
        file.write(bytes.data(), std::ssize(bytes));
        file.close();
        if (!file) error.assign(errno != 0 ? errno : EIO, std::generic_category());
    }
    if (!error) fs::rename(partial, path, error);
    if (error) {
        std::error_code ignored;
        fs::remove(partial, ignored);
        fail("{}: cannot write: {}", to_utf8(path), error.message());
    }
}

}  // namespace gnomon
