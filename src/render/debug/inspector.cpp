#include <algorithm>

#include "render/debug/displays.h"
#include "scene/light/lights.h"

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
    buffer.set_storage_block(glsl::result_buffer, results);
    glDispatchCompute(1, 1, 1);
    buffer.read(results);
}

/// The bound depth buffer's samples in the window around a texel, whose z is the layer.
std::vector<float> read_window(PassContext& context, const ShadowFormat& format, const ivec3& texel) {
    std::vector<float> values(window_side * window_side * format.samples);
    context.programs.use({{"debug/inspect_samples.comp"}, format.depth_defines()}, ivec4(texel, format.resolution));
    dispatch_and_read(values);
    return values;
}

struct InspectedPoint {
    vec3 position;
    vec3 normal;
    gl::Defines defines;

    /// `kind` is for pages.
    glsl::InspectionResult look_up(PassContext& context, std::optional<int> kind = {}) const {
        context.programs.use({{"debug/inspect.comp"}, defines}, position, normal);
        if (kind) glUniform1i(2, *kind);
        std::vector<glsl::InspectionResult> results(1);
        dispatch_and_read(results);
        return results.front();
    }
};

/// `depths` are those of the window, and `texel_size` is in metres.
Inspection inspection_of(const glsl::InspectionResult& result, std::span<const float> depths, double texel_size,
                         const std::vector<float>& gaussian) {
    Inspection inspection{.texel = result.texel,
                          .texel_size = static_cast<float>(texel_size),
                          .stored = result.stored,
                          .depth = result.depth,
                          .biased_depth = result.biased_depth,
                          .visibility = result.visibility,
                          .samples = weighted_samples(result, depths, gaussian),
                          .bound = {std::begin(result.bound), std::end(result.bound)}};
    for (const auto& [z, weight] : inspection.samples)
        inspection.moments += weight * vec4(z, z * z, z * z * z, z * z * z * z);
    return inspection;
}

std::vector<float> filter_of(const ShadowFormat& format, const ShadowSettings& settings, double sigma) {
    return shadows::gaussian_weights(format.holds_raw_depth() ? settings.blur : format.taps, sigma);
}

std::optional<Inspection> inspect_cascades(PassContext& context, const ShadowPlan& plan, const InspectedPoint& point) {
    const glsl::InspectionResult result = point.look_up(context);
    if (result.is_covered == 0) return std::nullopt;
    const ShadowFormat format(plan.settings);
    const ShadowView& view = plan.cascades[result.level].view;
    std::vector<float> depths = read_window(context, format, {ivec2(result.texel), result.level});
    for (float& depth : depths) depth = glm::mix(view.near_depth(), 1.0F, depth);
    Inspection inspection =
        inspection_of(result, depths, view.texel_size, filter_of(format, plan.settings, view.sigma));
    inspection.cascade = result.level;
    inspection.metres_per_depth = static_cast<float>((view.far_z - view.receiver_near_z) / 2);
    return inspection;
}

std::optional<glsl::InspectionResult> darkest_page(PassContext& context, GpuScene& scene, FrameShadows& shadows,
                                                   const InspectedPoint& point, bool with_statics) {
    constexpr int rounds = 2;  // The first asks for the pages.
    std::optional<glsl::InspectionResult> darkest;
    for (const int kind : {glsl::static_page, glsl::dynamic_page}) {
        if (kind == glsl::static_page ? !with_statics : scene.dynamics.clusters().empty()) continue;
        glsl::InspectionResult result{};
        for (int round = 0; round < rounds; ++round)
            shadows.pages.serve(context, scene, [&] { result = point.look_up(context, kind); });
        if (result.is_covered != 0 && (!darkest || result.visibility < darkest->visibility)) darkest = result;
    }
    return darkest;
}

/// A page's depth is not kept, so it is drawn again.
Inspection inspect_page(PassContext& context, GpuScene& scene, FrameShadows& shadows, const vec3& position,
                        const glsl::InspectionResult& result) {
    const Page page = Page::from_key(result.page);
    const PageGrid& grid = shadows.pages.grid_of(page);
    const ShadowView view = grid.view_of(grid.block_of(page));
    shadows.pages.drawing().draw_whole_depth(context, scene, grid.format, view);
    const ivec2 texel = grid.corner_in_view(page) - grid.format.apron + ivec2(result.texel);
    std::vector<float> depths = read_window(context, grid.format, {texel, 0});
    for (float& depth : depths) depth = std::min((depth - grid.box_centre(page)) * grid.depth_scale(), 1.0F);
    const double metres_per_unit = view.lamp ? glm::distance(position, view.lamp->position) : 1;
    Inspection inspection = inspection_of(result, depths, metres_per_unit * view.texel_size,
                                          filter_of(grid.format, shadows.plan.settings, view.sigma));
    inspection.metres_per_depth = inspection.texel_size * grid.uniforms.box_depth / 2;
    return inspection;
}

}  // namespace

std::optional<Inspection> inspect_point(PassContext& context, const Frame& frame, GpuScene& scene,
                                        FrameShadows& shadows, const vec3& position, const vec3& normal) {
    const ShadowPlan& plan = shadows.plan;
    const LiveLights& lights = shadows.lights;
    const bool is_lamp = shown_light(frame) != find_sun(frame.lights);
    const bool has_maps =
        is_lamp ? lights.shown_lamp >= 0 && lights.lamps[lights.shown_lamp].has_pages()
                : plan.mode != MaskMode::baked_only && plan.viewpoint.project(position).z <= plan.settings.max_distance;
    if (!has_maps) return std::nullopt;
    const bool on_pages = is_lamp || plan.cascades.empty();
    InspectedPoint point{position, normal, lookup_defines(on_pages ? plan.page_settings() : plan.settings)};
    point.defines.set("LAMPS", is_lamp).set("OCCLUDERS", false).set("DIRECTIONAL_LAMPS", true).set("MARKING", on_pages);
    if (!on_pages) return inspect_cascades(context, plan, point);

    const bool is_beside_cascades = std::exchange(shadows.pages.beside_cascades, false);
    shadows.pages.draw_listed(context, scene, false);  // Binds them, even if the frame read none.
    const auto result = darkest_page(context, scene, shadows, point, is_lamp || plan.mode != MaskMode::always);
    shadows.pages.beside_cascades = is_beside_cascades;
    if (!result) return std::nullopt;
    return inspect_page(context, scene, shadows, position, *result);
}

}  // namespace gnomon
