#include "render/debug/inspector.h"

#include <algorithm>

#include "render/scene/box_maths.h"
#include "render/shadows/moment_filter.h"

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

}  // namespace

std::optional<Inspection> inspect_point(PassContext& context, const MapSet& maps, const vec3& position,
                                        const vec3& normal) {
    glsl::InspectionResult result{};
    std::vector<float> depths(window_side * window_side * ShadowFormat(maps.settings).samples);
    const auto depth_bytes = static_cast<GLsizeiptr>(std::span(depths).size_bytes());
    gl::Buffer buffer("inspection");
    buffer.upload(std::vector<std::byte>(sizeof(result) + depth_bytes));
    buffer.bind(GL_SHADER_STORAGE_BUFFER, glsl::result_buffer);
    context.programs.use({{"debug/inspect.comp"}, lookup_variant(maps.settings).defines()});
    glUniform3fv(0, 1, &position[0]);
    glUniform3fv(1, 1, &normal[0]);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(buffer.id(), 0, sizeof(result), &result);
    glGetNamedBufferSubData(buffer.id(), sizeof(result), depth_bytes, depths.data());
    if (result.is_covered == 0 || maps.viewpoint.project(position).z > maps.settings.max_distance) return std::nullopt;

    const ShadowView& view = maps.cascades[result.level].view;
    Inspection inspection{.cascade = result.level,
                          .texel = result.texel,
                          .texel_size = static_cast<float>(view.texel_size),
                          .metres_per_depth = static_cast<float>((view.far_z - view.receiver_near_z) / 2),
                          .stored = result.stored,
                          .depth = result.depth,
                          .biased_depth = result.biased_depth,
                          .visibility = result.visibility,
                          .samples = weighted_samples(result, depths, gaussian_weights(maps.settings.blur, view.sigma)),
                          .bound = {std::begin(result.bound), std::end(result.bound)}};
    for (const auto& [z, weight] : inspection.samples)
        inspection.moments += weight * vec4(z, z * z, z * z * z, z * z * z * z);
    return inspection;
}

void draw_map_picture(PassContext& context, const MapSet& maps, int cascade, MapPicture kind, gl::Texture& picture) {
    const ShadowFormat format(maps.settings);
    picture.reshape({.size = {format.resolution, format.resolution, 1}, .mipmaps = true}, "cascade picture");
    picture.bind_as_image(0, GL_WRITE_ONLY);
    const bool stored = kind == MapPicture::moments && !format.holds_raw_depth();
    context.programs.use(
        {{"debug/map_picture.comp"},
         format.variant().defines().set("STORED", stored).set("SUMMED_AREA", format.holds_summed_area())});
    glUniform1i(0, cascade);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);  // The panel may still be sampling the last picture.
    glDispatchCompute(groups_for(format.resolution, glsl::image_group_side),
                      groups_for(format.resolution, glsl::image_group_side), 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
    glGenerateTextureMipmap(picture.id());
    glTextureParameteri(picture.id(), GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

std::vector<CascadeOutline> outlines_of(const MapSet& maps) {
    std::vector<CascadeOutline> outlines;
    for (const Cascade& cascade : maps.cascades) {
        const ShadowView& view = cascade.view;
        CascadeOutline outline{.corners = corners_of({view.corner, view.receiver_near_z},
                                                     {view.corner + view.texel_size * view.resolution, view.far_z}),
                               .far_depth = std::min(cascade.limit, maps.settings.max_distance),
                               .texel_size = view.texel_size};
        for (dvec3& corner : outline.corners) corner = glm::transpose(view.light_from_scene) * corner;
        outlines.push_back(outline);
    }
    return outlines;
}

}  // namespace gnomon
