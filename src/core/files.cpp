#include "core/files.h"

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "core/error.h"
#include "core/staged_files.h"
#include "core/text.h"

namespace gnomon {

namespace fs = std::filesystem;

Path path_from_utf8(std::string_view text) {
    return {std::u8string(text.begin(), text.end())};
}

std::string to_utf8(const Path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

std::string lower_case_extension(const Path& path) {
    return folded(to_utf8(path.extension()));
}

std::string read_file(const Path& path) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) {
        // Off Windows, a path with a drive letter counts as relative, and so ends up inside another.
        const std::string text = to_utf8(path);
        const size_t colon = std::min(text.find(":\\"), text.find(":/"));
        if (colon != std::string::npos && colon >= 2 && text[colon - 2] == '/') {
            fail("{}: cannot read: it is a path on a Windows drive; write it relative to the scene file",
                 text.substr(colon - 1));
        }
        fail("{}: cannot read: {}", text, error.message());
    }
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
        fail("{}: cannot read: {}", to_utf8(path), std::generic_category().message(errno));
    }
    return bytes;
}

void write_file(const Path& path, std::string_view bytes) {
    StagedFiles staged(path.parent_path());
    staged.add(path.filename(), bytes);
    staged.commit();
}

}  // namespace gnomon
