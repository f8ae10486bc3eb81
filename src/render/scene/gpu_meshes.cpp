#include "render/scene/gpu_meshes.h"

#include <algorithm>

#include "gl/device.h"
#include "gl/work.h"

namespace gnomon {
namespace {

constexpr GLuint instance_binding = 1;

void add_attribute(GLuint array, GLuint location, GLint components, GLenum type, size_t offset,
                   GLboolean normalized = GL_FALSE) {
    glEnableVertexArrayAttrib(array, location);
    glVertexArrayAttribFormat(array, location, components, type, normalized, static_cast<GLuint>(offset));
    glVertexArrayAttribBinding(array, location, 0);
}

void add_instance_attributes(GLuint array, const gl::Buffer& transforms) {
    glVertexArrayVertexBuffer(array, instance_binding, transforms.id(), 0, sizeof(InstanceTransform));
    glVertexArrayBindingDivisor(array, instance_binding, 1);
    for (GLuint i = 0; i < 3; ++i) {
        add_attribute(array, glsl::instance_rows_location + i, 4, GL_FLOAT, i * sizeof(vec4));
        add_attribute(array, glsl::normal_matrix_location + i, 3, GL_FLOAT,
                      offsetof(InstanceTransform, normal_matrix) + i * sizeof(vec3));
    }
    glVertexArrayAttribIFormat(array, glsl::first_entry_location, 1, GL_INT, offsetof(InstanceTransform, first_entry));
    for (GLuint location = glsl::instance_rows_location; location <= glsl::first_entry_location; ++location)
        glVertexArrayAttribBinding(array, location, instance_binding);
}

/// As glMultiDrawElementsIndirect reads it (GL 4.5, 10.4).
struct DrawCommand {
    uint32_t count = 0;
    uint32_t instances = 1;
    uint32_t first_index = 0;
    uint32_t base_vertex = 0;
    uint32_t first_instance = 0;
};

/// Extends the last command where it can: by one more instance, or by the next range of indices.
void add_command(std::vector<DrawCommand>& commands, const IndexRange& range, uint32_t instance) {
    if (!commands.empty()) {
        DrawCommand& last = commands.back();
        if (last.first_index == range.first && last.count == range.count &&
            last.first_instance + last.instances == instance) {
            ++last.instances;
            return;
        }
        if (last.first_index + last.count == range.first && last.first_instance == instance && last.instances == 1) {
            last.count += range.count;
            return;
        }
    }
    commands.push_back({.count = range.count, .first_index = range.first, .first_instance = instance});
}

void draw_directly(const std::vector<DrawCommand>& commands) {
    std::vector<GLsizei> counts;
    std::vector<const void*> offsets;
    for (const DrawCommand& command : commands) {
        counts.push_back(static_cast<GLsizei>(command.count));
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes buffer offsets as pointers.
        offsets.push_back(reinterpret_cast<const void*>(command.first_index * sizeof(uint32_t)));
    }
    glMultiDrawElements(GL_TRIANGLES, counts.data(), GL_UNSIGNED_INT, offsets.data(),
                        static_cast<GLsizei>(counts.size()));
}

void draw_indirectly(const std::vector<DrawCommand>& commands, gl::Buffer& buffer) {
    buffer.upload(commands, GL_STREAM_DRAW);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffer.id());
    glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, nullptr, static_cast<GLsizei>(commands.size()), 0);
}

/// A large draw is cut into batches. Windows resets a GPU that spends two seconds on one submission, and llvmpipe holds
/// every waiting triangle in memory, at several hundred bytes.
int64_t triangles_per_batch() {
    return gl::device().software ? 1 << 15 : 1 << 21;
}

/// Starts the batch that was just submitted. A software renderer then waits for the one before it, whose fence that is.
void start_batch(GLsync& fence) {
    GLsync before =
        gl::device().software ? std::exchange(fence, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)) : nullptr;
    glFlush();
    if (before != nullptr) glClientWaitSync(before, 0, std::numeric_limits<GLuint64>::max());
    glDeleteSync(before);
}

}  // namespace

GpuMeshes::GpuMeshes() {
    const GLuint surfaces = surface_array_.id();
    glVertexArrayVertexBuffer(surfaces, 0, vertices_.id(), 0, sizeof(Vertex));
    add_attribute(surfaces, 0, 3, GL_FLOAT, offsetof(Vertex, position));
    add_attribute(surfaces, 1, 3, GL_FLOAT, offsetof(Vertex, normal));
    add_attribute(surfaces, 2, 4, GL_FLOAT, offsetof(Vertex, uvs));
    add_attribute(surfaces, 3, 4, GL_UNSIGNED_SHORT, offsetof(Vertex, color), GL_TRUE);
    add_attribute(surfaces, 4, 4, GL_FLOAT, offsetof(Vertex, lightmap_uvs));
    add_attribute(surfaces, 5, 4, GL_UNSIGNED_SHORT, offsetof(Vertex, lightmap_pages));
    add_attribute(surfaces, 13, 2, GL_FLOAT, offsetof(Vertex, lift));  // And `normal_spread`.
    add_attribute(surfaces, glsl::flags_location, 1, GL_FLOAT, offsetof(Vertex, flags));
    add_attribute(surfaces, 15, 4, GL_SHORT, offsetof(Vertex, tangent), GL_TRUE);

    glVertexArrayVertexBuffer(position_array_.id(), 0, positions_.id(), 0, sizeof(vec3));
    add_attribute(position_array_.id(), 0, 3, GL_FLOAT, 0);
    for (const GLuint array : {surfaces, position_array_.id()}) add_instance_attributes(array, transforms_);
}

void GpuMeshes::upload(MeshData data, GLenum usage, std::vector<InstanceTransform> transforms) {
    vertices_.upload(data.vertices, usage);
    indices_.upload(data.indices, GL_STATIC_DRAW);
    positions_.upload(data.positions, usage);
    position_indices_.upload(data.position_indices, GL_STATIC_DRAW);
    kept_ = {{}, std::move(data.indices), std::move(data.positions), std::move(data.position_indices)};
    place(std::move(transforms), std::move(data.clusters));
}

void GpuMeshes::place(std::vector<InstanceTransform> transforms, std::vector<Cluster> clusters) {
    transforms_.upload(transforms);
    placements_ = std::move(transforms);
    // Without transforms their buffer is empty, and no enabled attribute may point into it.
    const auto set = is_instanced() ? glEnableVertexArrayAttrib : glDisableVertexArrayAttrib;
    for (GLuint location = glsl::instance_rows_location; location <= glsl::first_entry_location; ++location) {
        for (const GLuint array : {surface_array_.id(), position_array_.id()}) set(array, location);
    }
    clusters_ = std::move(clusters);
    for (size_t level = 0; level < run_bounds_.size(); ++level) {
        run_bounds_[level].assign(clusters_.size() / run_length(level) + 1, {});
        for (size_t i = 0; i < clusters_.size(); ++i)
            run_bounds_[level][i / run_length(level)].add(clusters_[i].bounds);
    }
    ++version_;
}

void GpuMeshes::deform(size_t first, const std::vector<Vertex>& vertices, const std::vector<vec3>& positions) {
    vertices_.write(first, vertices);
    positions_.write(first, positions);
    std::ranges::copy(positions, &kept_.positions[first]);
}

void GpuMeshes::bind_as_storage(Stream stream) const {
    for (int index = glsl::mesh_buffers; const gl::Buffer* buffer : {&positions_, &position_indices_, &indices(stream)})
        buffer->bind(GL_SHADER_STORAGE_BUFFER, index++);
}

void GpuMeshes::draw_ranges(GLuint array, const gl::Buffer& index_buffer, ClusterSpan clusters,
                            std::span<const IndexRange> ranges) const {
    glVertexArrayElementBuffer(array, index_buffer.id());
    glBindVertexArray(array);

    GLsync last_batch = nullptr;
    for (const bool mirrored : {false, true}) {
        glFrontFace(mirrored ? GL_CW : GL_CCW);
        std::vector<DrawCommand> commands;
        int64_t triangles = 0;
        const auto submit = [&] {
            ++gl::work().draw_calls;
            gl::work().triangles += std::exchange(triangles, 0);
            is_instanced() ? draw_indirectly(commands, commands_) : draw_directly(commands);
            commands.clear();
        };
        for (size_t i = 0; i < clusters.size(); ++i) {
            if (clusters[i]->mirrored != mirrored || ranges[i].count == 0) continue;
            add_command(commands, ranges[i], clusters[i]->instance);
            triangles += ranges[i].count / 3;
            if (triangles < triangles_per_batch()) continue;
            submit();
            start_batch(last_batch);
        }
        if (!commands.empty()) submit();
    }
    glDeleteSync(last_batch);
    glFrontFace(GL_CCW);
}

void GpuMeshes::draw(ClusterSpan clusters, const gl::Buffer* culled) const {
    std::vector<IndexRange> ranges(clusters.size());
    std::ranges::transform(clusters, ranges.begin(), &Cluster::indices);
    draw_ranges(surface_array_.id(), culled != nullptr ? *culled : indices_, clusters, ranges);
}

void GpuMeshes::draw_triangles(ClusterSpan clusters, std::span<const uint32_t> first_indices) const {
    std::vector<uint32_t> indices;
    std::vector<IndexRange> ranges;
    for (const uint32_t first : first_indices) {
        ranges.push_back({static_cast<uint32_t>(indices.size()), 3});
        std::copy_n(&kept_.indices[first], 3, std::back_inserter(indices));
    }
    sorted_indices_.upload(indices, GL_STREAM_DRAW);
    draw_ranges(surface_array_.id(), sorted_indices_, clusters, ranges);
}

void GpuMeshes::draw_positions(ClusterSpan clusters, float tolerance, const gl::Buffer* culled) const {
    std::vector<IndexRange> ranges;
    for (const Cluster* cluster : clusters) ranges.push_back(cluster->coarsest_within(tolerance));
    draw_ranges(position_array_.id(), culled != nullptr ? *culled : position_indices_, clusters, ranges);
}

size_t GpuMeshes::bytes() const {
    return vertices_.bytes() + indices_.bytes() + positions_.bytes() + position_indices_.bytes() + transforms_.bytes() +
           lightmap_table.bytes();
}

}  // namespace gnomon
