#pragma once

#include <vector>

#include "bake/light/light_sum.h"

namespace gnomon::bake {

/// A cube map, with its faces and their axes as in table 8.19 of OpenGL 4.5.
struct Cube {
    static constexpr int faces = 6;

    int size;
    std::vector<SplitLight> texels;

    explicit Cube(int face_size) : size(face_size), texels(size_t{faces} * size * size) {}

    /// A texel is given by its column, row and face.
    SplitLight& at(const ivec3& texel) { return texels[(texel.z * size + texel.y) * size + texel.x]; }
    const SplitLight& at(const ivec3& texel) const { return texels[(texel.z * size + texel.y) * size + texel.x]; }
    ivec3 texel_of(size_t index) const { return {index % size, index / size % size, index / size / size}; }

    /// Of unit length.
    vec3 direction(const ivec3& texel) const;

    /// Bilinear, within one face.
    SplitLight sample(const vec3& direction) const;
};

/// The levels of ReflectionProbes, starting with `sharp` itself.
std::vector<Cube> prefiltered(Cube sharp);

}  // namespace gnomon::bake
