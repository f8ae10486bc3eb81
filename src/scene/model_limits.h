// What a scene may hold. Each is checked before the memory is taken; docs/models.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gnomon::limits {

inline constexpr size_t triangles = 50'000'000;  // After instancing.
inline constexpr size_t vertices = 3 * triangles;
inline constexpr size_t meshes = 1'000'000;  // After instancing.
inline constexpr size_t polygon_corners = 20'000;
inline constexpr size_t animation_values = 250'000'000;
inline constexpr int json_depth = 200;
inline constexpr size_t node_depth = 1024;
inline constexpr uint64_t texture_pixels = uint64_t{1} << 31;  // Of all textures together: 8 GB.
inline constexpr uint64_t model_file_bytes = (uint64_t{1} << 32) - 1;
inline constexpr double extent = 1e9;  // Metres from the scene's middle: areas squared still fit a float.

}  // namespace gnomon::limits
