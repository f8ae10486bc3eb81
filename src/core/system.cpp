#include "core/system.h"

#include <cerrno>
#include <cstdio>

#ifdef _WIN32

#include <fcntl.h>
#include <io.h>
#include <windows.h>

namespace gnomon {

Path executable_folder() {
    constexpr DWORD longest_path = 32768;
    std::wstring name(longest_path, L'\0');
    name.resize(GetModuleFileNameW(nullptr, name.data(), longest_path));
    return Path(name).parent_path();
}

bool standard_error_is_terminal() {
    return _isatty(_fileno(stderr)) != 0;
}

std::shared_ptr<void> try_lock_file(const Path& file) {
    const HANDLE handle = CreateFileW(file.c_str(), GENERIC_WRITE, FILE_SHARE_DELETE, nullptr, OPEN_ALWAYS,
                                      FILE_ATTRIBUTE_NORMAL, nullptr);
    if (handle == INVALID_HANDLE_VALUE) return nullptr;
    return {handle, CloseHandle};
}

std::error_code flush_to_disk(const Path& file) {
    const HANDLE handle = CreateFileW(file.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr,
                                      OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
    const DWORD cause = handle != INVALID_HANDLE_VALUE && FlushFileBuffers(handle) ? 0 : GetLastError();
    if (handle != INVALID_HANDLE_VALUE) CloseHandle(handle);
    if (cause == ERROR_INVALID_FUNCTION || cause == ERROR_NOT_SUPPORTED) return {};
    return {static_cast<int>(cause), std::system_category()};
}

std::shared_ptr<void> use_utf8_console() {
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    std::setvbuf(stderr, nullptr, _IONBF, 0);   // Windows buffers it when it is a file or a pipe.
    const UINT earlier = GetConsoleOutputCP();  // The console outlives the program, so it is put back.
    SetConsoleOutputCP(CP_UTF8);
    return {nullptr, [earlier](void*) {
                std::fflush(nullptr);
                SetConsoleOutputCP(earlier);
            }};
}

}  // namespace gnomon

#else

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace gnomon {

Path executable_folder() {
    std::error_code error;
    return std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
}

bool standard_error_is_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

std::shared_ptr<void> try_lock_file(const Path& file) {
    const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
    if (descriptor < 0) return nullptr;
    std::shared_ptr<FILE> stream(fdopen(descriptor, "w"), [](FILE* opened) {
        if (opened != nullptr) std::fclose(opened);
    });
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0) return nullptr;
    return stream;
}

std::error_code flush_to_disk(const Path& file) {
    const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    const int cause = descriptor >= 0 && fsync(descriptor) == 0 ? 0 : errno;
    if (descriptor >= 0) close(descriptor);
    return {cause == EINVAL || cause == ENOTSUP ? 0 : cause, std::generic_category()};
}

std::shared_ptr<void> use_utf8_console() {
    return nullptr;
}

}  // namespace gnomon

#endif
