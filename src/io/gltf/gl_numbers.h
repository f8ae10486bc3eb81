// The numbers that glTF borrows from OpenGL.
#pragma once

#include <cstdint>

namespace gnomon::gltf {

/// An accessor's `componentType`. Signed 32-bit integers and doubles are not standard, but some exporters write them.
template <typename Stored>
inline constexpr int component_type = 0;
template <>
inline constexpr int component_type<int8_t> = 5120;
template <>
inline constexpr int component_type<uint8_t> = 5121;
template <>
inline constexpr int component_type<int16_t> = 5122;
template <>
inline constexpr int component_type<uint16_t> = 5123;
template <>
inline constexpr int component_type<int32_t> = 5124;
template <>
inline constexpr int component_type<uint32_t> = 5125;
template <>
inline constexpr int component_type<float> = 5126;
template <>
inline constexpr int component_type<double> = 5130;

// A sampler's values.
inline constexpr int filter_nearest = 9728;
inline constexpr int filter_linear = 9729;
inline constexpr int filter_trilinear = 9987;
inline constexpr int wrap_repeat = 10497;
inline constexpr int wrap_clamp = 33071;
inline constexpr int wrap_mirror = 33648;

}  // namespace gnomon::gltf
