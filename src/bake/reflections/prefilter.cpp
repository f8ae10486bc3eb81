// The first half of the split sum, with the eye along the normal (Karis, "Real Shading in Unreal Engine 4", 2013).
#include "bake/reflections/prefilter.h"

#include <array>

#include "core/parallel.h"
#include "scene/baked/baked_lighting.h"
#include "trace/sampling.h"

namespace gnomon::bake {
namespace {

/// By face: the directions of its columns and of its rows, and its normal.
const std::array face_axes{mat3(0, 0, -1, 0, -1, 0, 1, 0, 0), mat3(0, 0, 1, 0, -1, 0, -1, 0, 0),
                           mat3(1, 0, 0, 0, 0, 1, 0, 1, 0),   mat3(1, 0, 0, 0, 0, -1, 0, -1, 0),
                           mat3(1, 0, 0, 0, -1, 0, 0, 0, 1),  mat3(-1, 0, 0, 0, -1, 0, 0, 0, -1)};

Cube halved(const Cube& cube) {
    Cube half(cube.size / 2);
    parallel_for(half.texels.size(), [&](size_t index) {
        const ivec3 first = half.texel_of(index) * ivec3(2, 2, 1);
        for (int corner = 0; corner < 4; ++corner)
            half.texels[index] += cube.at(first + ivec3(corner % 2, corner / 2, 0)) * 0.25F;
    });
    return half;
}

/// GGX's distribution, up to a factor, for light at this cosine from the normal.
float lobe(float cosine, float alpha) {
    const float peak = 0.5F * (1 + cosine) * (alpha * alpha - 1) + 1;
    return 1 / (peak * peak);
}

/// For a wide lobe: every texel of `source` counts.
void convolve(const Cube& source, float alpha, Cube& filtered) {
    std::vector<vec4> directions;  // With each texel's solid angle, up to a factor.
    for (size_t index = 0; index < source.texels.size(); ++index) {
        const ivec3 texel = source.texel_of(index);
        const vec3 direction = source.direction(texel);
        directions.emplace_back(direction, std::pow(glm::dot(direction, face_axes[texel.z][2]), 3.0F));
    }
    parallel_for(filtered.texels.size(), [&](size_t index) {
        const vec3 normal = filtered.direction(filtered.texel_of(index));
        SplitLight sum;
        float total = 0;
        for (size_t other = 0; other < directions.size(); ++other) {
            const float cosine = glm::dot(normal, vec3(directions[other]));
            if (cosine <= 0) continue;
            const float weight = directions[other].w * cosine * lobe(cosine, alpha);
            sum += source.texels[other] * weight;
            total += weight;
        }
        filtered.texels[index] = sum * (1 / total);
    });
}

/// For a narrow lobe: a few samples, each from the mipmap whose texels are as large as its share of the lobe (Colbert
/// and Krivanek, "GPU-Based Importance Sampling", 2007).
void sample_lobe(const std::vector<Cube>& mipmaps, float alpha, Cube& filtered) {
    struct Tap {
        vec3 direction;  // About +z.
        const Cube* source;
    };
    const int count = filtered.size > 64 ? 12 : 32;
    std::vector<Tap> taps;
    float total = 0;
    for (int index = 0; index < count; ++index) {
        const float share = (static_cast<float>(index) + 0.5F) / static_cast<float>(count);
        const float cosine = 2 * (1 - share) / (1 + (alpha * alpha - 1) * share) - 1;
        if (cosine <= 0) continue;
        const float turn = static_cast<float>(index) * pi * (3 - std::sqrt(5.0F));  // The golden angle.
        const float solid_angle = 4 * pi / (alpha * alpha * lobe(cosine, alpha) * static_cast<float>(count));
        const float texels = std::sqrt(solid_angle) * static_cast<float>(mipmaps.front().size) / 2;
        const auto level = std::clamp<ptrdiff_t>(std::lround(std::log2(texels)), 0, std::ssize(mipmaps) - 1);
        taps.push_back(
            {{std::sqrt(1 - cosine * cosine) * vec2(std::cos(turn), std::sin(turn)), cosine}, &mipmaps[level]});
        total += cosine;
    }
    parallel_for(filtered.texels.size(), [&](size_t index) {
        const mat3 basis = basis_around(filtered.direction(filtered.texel_of(index)));
        for (const Tap& tap : taps)
            filtered.texels[index] += tap.source->sample(basis * tap.direction) * (tap.direction.z / total);
    });
}

}  // namespace

vec3 Cube::direction(const ivec3& texel) const {
    return glm::normalize(face_axes[texel.z] * vec3((vec2(texel) + 0.5F) * (2 / static_cast<float>(size)) - 1.0F, 1));
}

SplitLight Cube::sample(const vec3& direction) const {
    const vec3 extent = glm::abs(direction);
    const int axis = extent.x >= extent.y && extent.x >= extent.z ? 0 : (extent.y >= extent.z ? 1 : 2);
    const int face = 2 * axis + (direction[axis] < 0 ? 1 : 0);
    const vec3 local = direction * face_axes[face];
    const auto width = static_cast<float>(size);
    const vec2 place = glm::clamp((vec2(local) / local.z + 1.0F) * (width / 2) - 0.5F, 0.0F, width - 1);
    const ivec2 first = glm::min(ivec2(place), size - 2);
    const vec2 next = place - vec2(first);
    SplitLight sum;
    for (int corner = 0; corner < 4; ++corner) {
        const ivec2 step(corner % 2, corner / 2);
        sum += at({first + step, face}) * ((step.x == 1 ? next.x : 1 - next.x) * (step.y == 1 ? next.y : 1 - next.y));
    }
    return sum;
}

std::vector<Cube> prefiltered(Cube sharp) {
    constexpr int convolved_size = 16;
    std::vector<Cube> mipmaps;
    mipmaps.push_back(std::move(sharp));
    while (mipmaps.back().size > convolved_size) mipmaps.push_back(halved(mipmaps.back()));
    std::vector<Cube> levels;
    for (int size = mipmaps.front().size / 2; size >= ReflectionProbes::last_size; size /= 2) {
        const float alpha = ReflectionProbes::last_size / static_cast<float>(size);
        Cube& level = levels.emplace_back(size);
        size > convolved_size ? sample_lobe(mipmaps, alpha, level) : convolve(mipmaps.back(), alpha, level);
    }
    levels.insert(levels.begin(), std::move(mipmaps.front()));
    return levels;
}

}  // namespace gnomon::bake
