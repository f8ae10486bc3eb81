#pragma once

#include "bake/texels/texels.h"

namespace gnomon::bake {

/// A small region that lights are ranked for: a texel with its filter's footprint, or a probe.
struct Receiver {
    vec3 position{0};
    vec3 normal{0};           // Zero for a probe.
    float radius = 0;         // In metres.
    float normal_spread = 1;  // How far the region's normals lie from `normal`, and so how much a cosine can differ.
};

/// In texels: a bilinear filter reads a texel from this far away.
inline constexpr float receiver_radius = 1.5F;

Receiver receiver_of(const TexelGrid& grid, const Texel& texel);

/// The points of a texel from which its shadow rays start. Each is computed once, for all lights.
class TexelPoints {
public:
    explicit TexelPoints(const TexelGrid& grid) : grid_(grid), shape_(grid) {}

    void select(size_t texel);
    size_t texel() const { return texel_; }
    SurfacePoint operator[](uint32_t sample);

private:
    const TexelGrid& grid_;
    TexelShape shape_;
    size_t texel_ = 0;
    std::vector<SurfacePoint> points_;
};

}  // namespace gnomon::bake
