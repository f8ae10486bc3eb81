#include "render/culling/triangle_culler.h"

#include "render/culling/depth_blocks.h"
#include "render/scene/depth_pass.h"

namespace gnomon {

bool TriangleCuller::can_cull(const GpuMeshes& meshes) {
    constexpr size_t most_bytes = 1 << 25;  // So that the positions too are within the 128 MB that OpenGL promises.
    return !meshes.is_instanced() && meshes.indices(GpuMeshes::Stream::positions).bytes() < most_bytes;
}

void TriangleCuller::take_depth(const DepthPass& pass, const gl::Texture& depth, const gl::Rectangle& region, int layer,
                                float slack) {
    constexpr int square_size = glsl::occlusion_block_size * glsl::image_group_side;
    const ivec2 squares = groups_for(ivec2(depth.shape().size), square_size);
    size_ = {ivec2(depth.shape().size), squares.y * glsl::image_group_side};
    region_ = region;
    slack_ = slack;
    farthest_.reshape({.format = GL_R32UI, .size = {squares * (glsl::image_group_side + ivec2(0, 1)), 1}},
                      "farthest depths");
    glClearTexImage(farthest_.id(), 0, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    farthest_.bind_as_image(0, GL_READ_WRITE);
    const ivec2 first = region.low / square_size;
    pass.context.programs.use({{"culling/farthest_depth.comp"}, bind_drawn_depth(depth)}, size_, ivec3(first, layer));
    gl::dispatch(groups_for(region.high, square_size) - first,
                 GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
    glBindTextures(0, 1, nullptr);
}

const gl::Buffer& TriangleCuller::cull(const DepthPass& pass, const GpuMeshes& meshes, ClusterSpan clusters,
                                       GpuMeshes::Stream stream) {
    constexpr int most = 3 * glsl::triangles_per_run;
    const bool is_whole = stream == GpuMeshes::Stream::vertices;
    std::vector<glsl::TriangleRun> runs;
    for (const Cluster* cluster : clusters) {
        const IndexRange range = cluster->coarsest_within(is_whole ? 0 : pass.tolerance);
        const ivec3 whole(range.first, is_whole ? cluster->indices.first : range.first, range.count);
        const int double_sided = !pass.for_camera || pass.materials[cluster->material].double_sided ? 1 : 0;
        for (int at = 0; at < whole.z; at += most)
            runs.push_back({whole.x + at, whole.y + at, std::min(whole.z - at, most), double_sided});
    }
    gl::Buffer& culled = culled_[is_whole ? 0 : 1];
    if (runs.empty()) return culled;
    constexpr int per_row = 16;  // One dimension may have no more than 65,535 work groups.
    const int rows = groups_for(static_cast<int>(runs.size()), per_row);
    runs.resize(size_t{per_row} * rows);
    runs_.set_storage_block(glsl::tiles_buffer, runs, GL_STREAM_DRAW);
    if (const size_t bytes = meshes.indices(stream).bytes(); culled.bytes() != bytes)
        culled.upload(std::vector<std::byte>(bytes));
    culled.bind(GL_SHADER_STORAGE_BUFFER, glsl::result_buffer);
    meshes.bind_as_storage(stream);
    farthest_.bind(0);
    const mat4 reverse_depth(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 1, 1);  // Makes a light's like the camera's.
    const Projection& projection = pass.projection;
    const vec2 slack(slack_, pass.for_camera ? 0.002F : 0);  // The camera's depth is finer far away.
    pass.context.programs.use({{"culling/cull_triangles.comp"}},
                              pass.for_camera ? projection.clip_from_eye : reverse_depth * projection.clip_from_eye,
                              projection.eye, size_, ivec4(region_.low, region_.high), slack);
    gl::dispatch({per_row, rows}, GL_ELEMENT_ARRAY_BARRIER_BIT);
    glBindTextures(0, 1, nullptr);
    return culled;
}

}  // namespace gnomon
