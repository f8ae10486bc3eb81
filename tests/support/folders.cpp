#include "support/folders.h"

#include <random>

#include "core/error.h"

namespace gnomon::test {

Path source_folder() {
    return GNOMON_SOURCE_DIR;
}

Path build_folder() {
    return GNOMON_BINARY_DIR;
}

TempFolder::TempFolder() {
    std::random_device random;
    path_ = std::filesystem::temp_directory_path() / fmt::format("gnomon-test-{:08x}{:08x}", random(), random());
    std::filesystem::create_directory(path_);
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

Path TempFolder::write(std::string_view name, std::string_view content) const {
    Path file = *this / name;
    write_file(file, content);
    return file;
}

}  // namespace gnomon::test
