#include "bake/light/albedo.h"

#include "trace/sampling.h"
#include "trace/texture_lookup.h"

namespace gnomon::bake {
namespace {

vec3 texel_albedo(const Geometry& geometry, const TexelShape& shape, uint32_t seed) {
    constexpr uint32_t samples = 4;
    vec4 sum(0);
    for (uint32_t sample = 0; sample < samples; ++sample) {
        const auto [triangle, barycentric] = shape.sample(sobol_point(sample, random_bits(seed)));
        const Material& material = geometry.material(triangle);
        const Mesh& mesh = geometry.mesh(triangle);
        const uint32_t index = geometry.index_in_mesh(triangle);
        constexpr float hole_weight = 1e-3F;  // Not zero, so that a texel that is all hole still has a colour.
        vec3 color = base_color_at(material, mesh, index, barycentric);
        float weight = std::max(opacity_at(shadow_opacity(material), material, mesh, index, barycentric), hole_weight);
        if (material.is_glass()) {
            const GlassPoint glass = glass_at(material, mesh, index, barycentric);
            color *= glass.albedo_weight;
            weight = std::max(glass.stop_chance, hole_weight);
        }
        sum += weight * vec4(color, 1);
    }
    return glm::clamp(vec3(sum) / sum.w, 0.0F, 1.0F);
}

}  // namespace

std::vector<vec3> find_albedos(const TexelGrid& grid, const ProgressScope& scope) {
    std::vector<vec3> albedos(grid.texels.size());
    grid.texels.for_each_group(scope, [&](size_t first, size_t end) {
        TexelShape shape(grid);
        for (size_t index = first; index < end; ++index) {
            shape.clip_to(grid.texels[index]);
            albedos[index] = texel_albedo(grid.geometry(), shape, index);
        }
    });
    return albedos;
}

}  // namespace gnomon::bake
