#pragma once

#include <string_view>

namespace gnomon::gl {

/// Every choice that suits either GPUs or software renderers. A profile changes the speed, never the shadows.
struct Profile {
    std::string_view name;
    /// Compute kernels share their work through shared memory. On a CPU a barrier costs more than it saves.
    bool shared_memory = false;
    /// Triangles that are hidden from the camera or a sun are not drawn. On a CPU every triangle is expensive.
    bool occlusion_culling = false;
    /// Clusters get programs without the branches that they cannot take. A CPU runs both sides of a branch.
    bool specialised_programs = false;
    /// A frame takes long enough to notice, so the viewer draws smaller ones while something is being dragged.
    bool slow_frames = false;
    /// If not 0, a draw is cut into batches of this many triangles, of which two may wait at a time. llvmpipe would
    /// queue them all, at several hundred bytes each.
    int batch_triangles = 0;
    /// For material textures. It is nearly free on a GPU, and takes several times a whole frame on a CPU.
    int anisotropy = 1;
    /// Frames that `compare` times for each technique.
    int timed_frames = 1;
};

inline constexpr Profile gpu_profile{.name = "gpu", .shared_memory = true, .anisotropy = 16, .timed_frames = 50};
inline constexpr Profile software_profile{.name = "software",
                                          .occlusion_culling = true,
                                          .specialised_programs = true,
                                          .slow_frames = true,
                                          .batch_triangles = 32768,
                                          .timed_frames = 3};

}  // namespace gnomon::gl
