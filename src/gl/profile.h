#pragma once

#include <string_view>

namespace gnomon::gl {

/// The choices that suit either GPUs or software renderers. A profile changes the speed, never the shadows.
struct Profile {
    std::string_view name;
    /// Compute kernels share their work through shared memory. On a CPU a barrier costs more than it saves.
    bool shared_memory = false;
    /// For material textures. It is nearly free on a GPU, and takes several times a whole frame on a CPU.
    int anisotropy = 1;
};

inline constexpr Profile gpu_profile{.name = "gpu", .shared_memory = true, .anisotropy = 16};
inline constexpr Profile software_profile{.name = "software"};

}  // namespace gnomon::gl
