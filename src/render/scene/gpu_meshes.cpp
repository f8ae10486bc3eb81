#include "render/scene/gpu_meshes.h"

#include <algorithm>

#include "render/uniforms.h"

namespace gnomon {
namespace {

void add_attribute(GLuint array, GLuint location, GLint components, GLenum type, size_t offset,
                   GLboolean normalized = GL_FALSE) {
    glEnableVertexArrayAttrib(array, location);
    glVertexArrayAttribFormat(array, location, components, type, normalized, static_cast<GLuint>(offset));
    glVertexArrayAttribBinding(array, location, 0);
}

void add_instance_attributes(GLuint array, const gl::Buffer& transforms) {
    constexpr GLuint binding = 1;
    glVertexArrayVertexBuffer(array, binding, transforms.id(), 0, sizeof(InstanceTransform));
    glVertexArrayBindingDivisor(array, binding, 1);
    for (GLuint i = 0; i < 3; ++i) {
        add_attribute(array, glsl::instance_rows_location + i, 4, GL_FLOAT, i * sizeof(vec4));
        add_attribute(array, glsl::normal_matrix_location + i, 3, GL_FLOAT,
                      offsetof(InstanceTransform, normal_matrix) + i * sizeof(vec3));
        glVertexArrayAttribBinding(array, glsl::instance_rows_location + i, binding);
        glVertexArrayAttribBinding(array, glsl::normal_matrix_location + i, binding);
    }
}

const void* index_offset(const IndexRange& range) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes buffer offsets as pointers.
    return reinterpret_cast<const void*>(range.first * sizeof(uint32_t));
}

IndexRange coarsest_within(const Cluster& cluster, float tolerance) {
    size_t level = cluster.levels.size() - 1;
    while (level > 0 && cluster.levels[level].error >= tolerance) --level;
    return cluster.levels[level].indices;
}

template <typename T>
std::vector<T> read_values(const gl::Buffer& buffer, size_t first, size_t count) {
    std::vector<T> values(count);
    glGetNamedBufferSubData(buffer.id(), static_cast<GLintptr>(first * sizeof(T)),
                            static_cast<GLsizeiptr>(count * sizeof(T)), values.data());
    return values;
}

}  // namespace

GpuMeshes::GpuMeshes(bool instanced) : instanced_(instanced) {
    const GLuint surfaces = surface_array_.id();
    glVertexArrayVertexBuffer(surfaces, 0, vertices_.id(), 0, sizeof(Vertex));
    glVertexArrayElementBuffer(surfaces, indices_.id());
    add_attribute(surfaces, 0, 3, GL_FLOAT, offsetof(Vertex, position));
    add_attribute(surfaces, 1, 3, GL_FLOAT, offsetof(Vertex, normal));
    add_attribute(surfaces, 2, 4, GL_FLOAT, offsetof(Vertex, uvs));
    add_attribute(surfaces, 3, 4, GL_UNSIGNED_SHORT, offsetof(Vertex, color), GL_TRUE);
    add_attribute(surfaces, 4, 4, GL_FLOAT, offsetof(Vertex, lightmap_uvs));
    add_attribute(surfaces, 5, 4, GL_UNSIGNED_SHORT, offsetof(Vertex, lightmap_pages));
    add_attribute(surfaces, 12, 1, GL_FLOAT, offsetof(Vertex, lift));

    glVertexArrayVertexBuffer(position_array_.id(), 0, positions_.id(), 0, sizeof(vec3));
    glVertexArrayElementBuffer(position_array_.id(), position_indices_.id());
    add_attribute(position_array_.id(), 0, 3, GL_FLOAT, 0);
    if (!instanced) return;
    for (const GLuint array : {surfaces, position_array_.id()}) add_instance_attributes(array, transforms_);
}

void GpuMeshes::upload(MeshData data) {
    vertices_.upload(data.vertices);
    indices_.upload(data.indices);
    positions_.upload(data.positions);
    position_indices_.upload(data.position_indices);
    clusters_ = std::move(data.clusters);
    ++version_;
}

void GpuMeshes::place(const std::vector<InstanceTransform>& transforms, std::vector<Cluster> clusters) {
    transforms_.upload(transforms);
    clusters_ = std::move(clusters);
    ++version_;
}

void GpuMeshes::deform(size_t first, const std::vector<Vertex>& vertices, const std::vector<vec3>& positions) const {
    vertices_.write(first, vertices);
    positions_.write(first, positions);
}

template <typename RangeOf>
void GpuMeshes::draw_ranges(GLuint array, ClusterSpan clusters, const RangeOf& range_of) const {
    glBindVertexArray(array);
    if (instanced_) {
        for (const Cluster* cluster : clusters) {
            const IndexRange range = range_of(*cluster);
            glFrontFace(cluster->mirrored ? GL_CW : GL_CCW);
            glDrawElementsInstancedBaseInstance(GL_TRIANGLES, static_cast<GLsizei>(range.count), GL_UNSIGNED_INT,
                                                index_offset(range), 1, cluster->instance);
        }
        glFrontFace(GL_CCW);
        return;
    }
    std::vector<GLsizei> counts;
    std::vector<const void*> offsets;
    for (const Cluster* cluster : clusters) {
        const IndexRange range = range_of(*cluster);
        counts.push_back(static_cast<GLsizei>(range.count));
        offsets.push_back(index_offset(range));
    }
    glMultiDrawElements(GL_TRIANGLES, counts.data(), GL_UNSIGNED_INT, offsets.data(),
                        static_cast<GLsizei>(counts.size()));
}

void GpuMeshes::draw(ClusterSpan clusters) const {
    draw_ranges(surface_array_.id(), clusters, [](const Cluster& cluster) { return cluster.indices; });
}

void GpuMeshes::draw_positions(ClusterSpan clusters, float tolerance) const {
    draw_ranges(position_array_.id(), clusters,
                [=](const Cluster& cluster) { return coarsest_within(cluster, tolerance); });
}

std::vector<vec3> GpuMeshes::read_triangles(const Cluster& cluster) const {
    const IndexRange range = cluster.levels.front().indices;
    if (range.count == 0) return {};
    const auto indices = read_values<uint32_t>(position_indices_, range.first, range.count);
    const auto [first, last] = std::ranges::minmax(indices);
    const auto positions = read_values<vec3>(positions_, first, last - first + 1);
    std::vector<vec3> corners;
    corners.reserve(indices.size());
    for (const uint32_t index : indices) corners.push_back(positions[index - first]);
    return corners;
}

size_t GpuMeshes::bytes() const {
    return vertices_.bytes() + indices_.bytes() + positions_.bytes() + position_indices_.bytes() + transforms_.bytes();
}

}  // namespace gnomon
