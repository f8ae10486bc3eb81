#include "render/debug/inspector.h"

#include <algorithm>

namespace gnomon {
namespace {

constexpr int window_side = 2 * glsl::inspection_radius + 1;

/// Along one axis, the weight that the look-up gives each texel of the window around `position`.
std::vector<float> window_weights(float position, float box_radius, const std::vector<float>& gaussian) {
    const float inside = position - std::floor(position);
    const int blur_radius = static_cast<int>(gaussian.size()) / 2;
    std::vector<float> weights(window_side);
    for (int i = 0; i < window_side; ++i) {
        const float offset = static_cast<float>(i - glsl::inspection_radius) + 0.5F - inside;
        if (box_radius > 0) {
            weights[i] = std::clamp(box_radius + 0.5F - std::abs(offset), 0.0F, 1.0F);
            continue;
        }
        for (int tap = -blur_radius; tap <= blur_radius; ++tap) {
            weights[i] += gaussian[tap + blur_radius] * std::max(1 - std::abs(offset - static_cast<float>(tap)), 0.0F);
        }
    }
    return weights;
}

std::vector<Inspection::Sample> weighted_samples(const glsl::InspectionResult& result, std::span<const float> depths,
                                                 const std::vector<float>& gaussian) {
    const std::vector<float> across = window_weights(result.texel.x, result.radius, gaussian);
    const std::vector<float> along = window_weights(result.texel.y, result.radius, gaussian);
    const size_t per_texel = depths.size() / (window_side * window_side);
    std::vector<Inspection::Sample> samples;
    float total = 0;
    for (size_t i = 0; i < depths.size(); ++i) {
        const float weight = across[i / per_texel % window_side] * along[i / per_texel / window_side];
        if (weight > 0) samples.push_back({std::max(depths[i], -1.0F), weight});
        total += weight;
    }
    for (Inspection::Sample& sample : samples) sample.weight /= total;
    std::ranges::sort(samples, {}, &Inspection::Sample::depth);
    return samples;
}

template <typename T>
void dispatch_and_read(std::vector<T>& results) {
    gl::Buffer buffer("inspection");
    buffer.upload(results);
    buffer.bind(GL_SHADER_STORAGE_BUFFER, glsl::result_buffer);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(buffer.id(), 0, static_cast<GLsizeiptr>(buffer.bytes()), results.data());
}

/// The bound depth buffer's samples in the window around a texel, whose z is the layer.
std::vector<float> read_window(PassContext& context, const ShadowFormat& format, const ivec3& texel) {
    std::vector<float> values(window_side * window_side * format.samples);
    context.programs.use({{"debug/inspect_samples.comp"}, format.variant().defines()});
    glUniform3iv(0, 1, &texel[0]);
    dispatch_and_read(values);
    return values;
}

}  // namespace

std::optional<Inspection> inspect_point(PassContext& context, GpuScene& scene, const LightShadows& shadows,
                                        const vec3& position, const vec3& normal) {
    const MapSet& maps = shadows.maps();
    const ShadowFormat format(maps.settings);
    std::vector<glsl::InspectionResult> results(1);
    context.programs.use({{"debug/inspect.comp"}, lookup_variant(maps.settings).defines()});
    glUniform3fv(0, 1, &position[0]);
    glUniform3fv(1, 1, &normal[0]);
    dispatch_and_read(results);
    const glsl::InspectionResult& result = results.front();
    if (result.is_covered == 0 || maps.viewpoint.project(position).z > maps.settings.max_distance) return std::nullopt;

    Inspection inspection{.texel = result.texel,
                          .stored = result.stored,
                          .depth = result.depth,
                          .biased_depth = result.biased_depth,
                          .visibility = result.visibility,
                          .bound = {std::begin(result.bound), std::end(result.bound)}};
    ShadowView view;
    std::vector<float> depths;
    if (maps.has_pages) {
        // A page's depth is not kept, so its block is drawn again.
        const PageGrid grid = shadows.page_grid();
        const Page page{.level = result.level, .z = result.page.z, .y = result.page.y, .x = result.page.x};
        view = grid.view_of(grid.block_of(page));
        shadows.pool().draw_depth(context, scene, view);
        depths = read_window(context, format, {grid.corner_in_view(page) - format.apron + ivec2(result.texel), 0});
        for (float& depth : depths) depth = std::min((depth - grid.box_centre(page)) * grid.depth_scale(), 1.0F);
        inspection.metres_per_depth = static_cast<float>(view.texel_size * grid.uniforms.box_depth / 2);
    } else {
        view = maps.cascades[result.level].view;
        depths = read_window(context, format, {ivec2(result.texel), result.level});
        for (float& depth : depths) depth = glm::mix(view.near_depth(), 1.0F, depth);
        inspection.cascade = result.level;
        inspection.metres_per_depth = static_cast<float>((view.far_z - view.receiver_near_z) / 2);
    }
    inspection.texel_size = static_cast<float>(view.texel_size);
    const int taps = format.holds_raw_depth() ? maps.settings.blur : format.taps;
    inspection.samples = weighted_samples(result, depths, gaussian_weights(taps, view.sigma));
    for (const auto& [z, weight] : inspection.samples)
        inspection.moments += weight * vec4(z, z * z, z * z * z, z * z * z * z);
    return inspection;
}

}  // namespace gnomon
