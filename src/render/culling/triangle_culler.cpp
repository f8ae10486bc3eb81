#include "render/culling/triangle_culler.h"

#include "render/culling/depth_blocks.h"

namespace gnomon {

const gl::Buffer& TriangleCuller::cull(const DepthPass& pass, const gl::Texture& depth, const GpuMeshes& meshes,
                                       ClusterSpan clusters) {
    constexpr int square_size = glsl::occlusion_block_size * glsl::image_group_side;
    const ivec2 squares = (ivec2(depth.shape().size) + square_size - 1) / square_size;
    const ivec3 size(ivec2(depth.shape().size), squares.y * glsl::image_group_side);
    farthest_.reshape({.format = GL_R32UI, .size = {squares * (glsl::image_group_side + ivec2(0, 1)), 1}},
                      "farthest depths");
    glClearTexImage(farthest_.id(), 0, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    farthest_.bind_as_image(0, GL_READ_WRITE);
    pass.context.programs.use({{"culling/farthest_depth.comp"}, bind_drawn_depth(pass.context, depth)});
    glUniform3iv(0, 1, &size[0]);
    glDispatchCompute(squares.x, squares.y, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
    glBindTextures(0, 1, nullptr);

    constexpr int most = 3 * glsl::triangles_per_run;
    std::vector<glsl::TriangleRun> runs;
    for (const Cluster* cluster : clusters) {
        const ivec3 whole(cluster->levels[0].indices.first, cluster->indices.first, cluster->indices.count);
        const int double_sided = pass.materials[cluster->material].double_sided ? 1 : 0;
        for (int at = 0; at < whole.z; at += most)
            runs.push_back({whole.x + at, whole.y + at, std::min(whole.z - at, most), double_sided});
    }
    constexpr int per_row = 64;  // One dimension may have no more than 65,535 work groups.
    const GLuint rows = groups_for(static_cast<int>(runs.size()), per_row);
    runs.resize(size_t{rows} * per_row);
    runs_.upload(runs, GL_STREAM_DRAW);
    runs_.bind(GL_SHADER_STORAGE_BUFFER, glsl::tiles_buffer);
    if (culled_.bytes() != meshes.index_count() * sizeof(uint32_t))
        culled_.upload(std::vector<uint32_t>(meshes.index_count()));
    culled_.bind(GL_SHADER_STORAGE_BUFFER, glsl::result_buffer);
    meshes.bind_as_storage();
    farthest_.bind(0, pass.context.samplers.get(gl::unfiltered));
    pass.context.programs.use({{"culling/cull_triangles.comp"}});
    pass.projection.apply();
    glUniform3iv(2, 1, &size[0]);
    glDispatchCompute(per_row, rows, 1);
    glMemoryBarrier(GL_ELEMENT_ARRAY_BARRIER_BIT);
    glBindTextures(0, 1, nullptr);
    return culled_;
}

}  // namespace gnomon
