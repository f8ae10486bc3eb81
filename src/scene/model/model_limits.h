// The most that a scene may hold. Each limit is checked before the memory is allocated. docs/models.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gnomon::limits {

// These three count every instance, since baking and ray tracing copy the vertices for each.
inline constexpr size_t triangles = 50'000'000;
inline constexpr size_t vertices = 3 * triangles;
inline constexpr size_t meshes = 1'000'000;

inline constexpr size_t polygon_corners = 20'000;
inline constexpr size_t animation_values = 250'000'000;
inline constexpr int json_depth = 200;
inline constexpr size_t node_depth = 1024;
inline constexpr uint64_t texture_pixels = uint64_t{1} << 31;  // Of all textures together: 8 GB.
inline constexpr uint64_t model_file_bytes = (uint64_t{1} << 32) - 1;

/// Metres from the scene's origin, along each axis. The square of a triangle's area then still fits in a float.
inline constexpr double extent = 1e9;

/// Metres across the box that holds all motion: a little over the diagonal of the cube that `extent` allows.
inline constexpr double motion_extent = 4 * extent;

}  // namespace gnomon::limits
