// What standard C++ cannot ask of the operating system.
#pragma once

#include <memory>

#include "core/files.h"

namespace gnomon {

/// The folder that holds the running program.
Path executable_folder();

bool standard_error_is_terminal();

/// Locks a file, which is made if need be, until the returned object or the process ends. Null if it is locked already,
/// or cannot be.
[[nodiscard]] std::shared_ptr<void> try_lock_file(const Path& file);

/// Waits until a file's content is on its disk. A file system that has no way to do that is no error.
std::error_code flush_to_disk(const Path& file);

/// Makes the standard streams carry UTF-8 with bare line feeds on every system, while the returned object lives.
[[nodiscard]] std::shared_ptr<void> use_utf8_console();

}  // namespace gnomon
