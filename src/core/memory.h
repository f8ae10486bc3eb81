#pragma once

#include <cstddef>
#include <optional>

namespace gnomon {

/// The bytes that this process could still take: the machine's free memory and swap, within the process's own limits
/// (`ulimit -d` and `-v`). Empty on systems that do not tell.
std::optional<size_t> available_memory();

}  // namespace gnomon
