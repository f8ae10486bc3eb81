#include "render/lights/tile_lists.h"

#include "render/culling/depth_blocks.h"
#include "scene/geometry/box_maths.h"

namespace gnomon {
namespace {

static_assert(sizeof(glsl::OccluderUniforms) == glsl::vectors_per_occluder * sizeof(vec4));

/// Blended surfaces are not in the depth buffer, so their bounds stand in for them.
vec2 blended_depths(const VisibleSet& visible, const Viewpoint& viewpoint) {
    vec2 depths(std::numeric_limits<float>::max(), 0);
    for (const VisibleClusters& clusters : visible) {
        for (const Cluster* cluster : clusters.blended) {
            for (const dvec3& corner : corners_of(cluster->bounds)) {
                const auto depth = static_cast<float>(glm::dot(corner - viewpoint.eye, viewpoint.forward));
                depths = {std::min(depths.x, depth), std::max(depths.y, depth)};
            }
        }
    }
    return {std::max<float>(depths.x, viewpoint.near_plane), depths.y};
}

}  // namespace

void TileLists::update(PassContext& context, const Viewpoint& viewpoint, const LiveLights& lights,
                       const std::vector<glsl::OccluderUniforms>& occluders, const VisibleSet& visible,
                       const PictureTarget& target) {
    is_used_ = !lights.lamps.empty() || !occluders.empty();
    if (!is_used_) return;
    const gl::PassTimer::Scope scope(context.timer, "lamp culling");
    std::vector<glsl::LightUniforms> list;
    for (const LiveLight& lamp : lights.lamps) list.push_back(lamp.uniforms);
    // A declared block needs a buffer that is not empty.
    list.empty() ? lights_.upload_one(glsl::LightUniforms{}) : lights_.upload(list);
    if (std::exchange(has_stale_depth, false))
        find_depth_blocks(context, target.depth(), glsl::depth_block_size, target.samples(), depth_blocks_);

    const ivec2 tiles = depth_blocks_.shape().size;
    const auto list_length = [](size_t count) { return groups_for(count, 32) + 1; };
    const size_t entries = (list_length(list.size()) + list_length(occluders.size())) * tiles.x * tiles.y;
    const size_t bytes = glsl::most_occluders * sizeof(glsl::OccluderUniforms) + entries * sizeof(uvec2);
    if (lists_.bytes() != bytes) lists_.upload(std::vector<std::byte>(bytes));
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    lists_.write(0, occluders);
    bind();
    depth_blocks_.bind(glsl::depth_blocks_unit);
    gl::Defines defines;
    defines.set("PAGES", true).set("LAMPS", true).set("DIRECTIONAL_LAMPS", true).set("OCCLUDERS", true);
    context.programs.use({{"lights/list_by_tile.comp"}, defines}, blended_depths(visible, viewpoint));
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);  // The last frame may still be reading the lists.
    gl::dispatch({groups_for(tiles.x, glsl::tile_lists_per_group), tiles.y}, GL_SHADER_STORAGE_BARRIER_BIT);
}

void TileLists::bind() const {
    if (!is_used_) return;
    lights_.bind(GL_SHADER_STORAGE_BUFFER, glsl::lights_buffer);
    lists_.bind(GL_SHADER_STORAGE_BUFFER, glsl::tile_lists_buffer);
}

}  // namespace gnomon
