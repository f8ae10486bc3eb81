#include <algorithm>

#include "io/gltf/gltf.h"
#include "io/gltf/gltf_file.h"

namespace gnomon {
namespace {

using Attributes = std::map<std::string, int>;

size_t vertex_count(const GltfFile& file, const tinygltf::Primitive& source) {
    const auto found = source.attributes.find("POSITION");
    return found == source.attributes.end() ? 0 : file.at(file.content.accessors, found->second, "accessor").count;
}

size_t triangle_count(const GltfFile& file, const tinygltf::Primitive& source) {
    const size_t vertices = vertex_count(file, source);
    if (vertices == 0) return 0;
    const size_t corners =
        source.indices < 0 ? vertices : file.at(file.content.accessors, source.indices, "accessor").count;
    if (source.mode == TINYGLTF_MODE_TRIANGLES) return corners / 3;
    const bool joined = source.mode == TINYGLTF_MODE_TRIANGLE_STRIP || source.mode == TINYGLTF_MODE_TRIANGLE_FAN;
    return joined ? std::max<size_t>(corners, 2) - 2 : 0;
}

/// Where in the list of corners a triangle's three are (glTF 2.0, 3.7.2.1).
uvec3 corners_of(int mode, unsigned triangle) {
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {triangle + 1, triangle + 2, 0};
    if (mode == TINYGLTF_MODE_TRIANGLE_STRIP)
        return {triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2};
    return {3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
}

std::vector<uvec3> read_triangles(const GltfFile& file, const tinygltf::Primitive& source) {
    const size_t vertices = Accessor(file, source.attributes.at("POSITION"), 3, 3).size();
    std::vector<uvec3> triangles(triangle_count(file, source));
    for (unsigned index = 0; index < triangles.size(); ++index) triangles[index] = corners_of(source.mode, index);
    if (source.indices < 0) return triangles;
    const Accessor indices(file, source.indices, 1, 1);
    for (uvec3& corners : triangles) {
        for (int corner = 0; corner < 3; ++corner) {
            const double vertex = indices.component(corners[corner], 0);
            if (!(vertex >= 0 && vertex < static_cast<double>(vertices))) {
                fail("{}: accessor {} holds the index {}, but there are {} vertices", file.name, source.indices, vertex,
                     vertices);
            }
            corners[corner] = static_cast<unsigned>(vertex);
        }
    }
    return triangles;
}

/// Renumbers the corners and returns the file's vertex for each new one. Many primitives may share one huge
/// accessor, so only what is used is read.
std::vector<unsigned> take_vertices(std::vector<uvec3>& triangles, bool share) {
    unsigned lowest = ~0U;
    unsigned highest = 0;
    for (const uvec3& corners : triangles) {
        lowest = std::min({lowest, corners.x, corners.y, corners.z});
        highest = std::max({highest, corners.x, corners.y, corners.z});
    }
    std::vector<unsigned> sources;
    std::vector<unsigned> numbers_from_one(highest - lowest + 1);
    for (uvec3& corners : triangles) {
        for (int corner = 0; corner < 3; ++corner) {
            unsigned& number = numbers_from_one[corners[corner] - lowest];
            if (number == 0 || !share) {
                sources.push_back(corners[corner]);
                number = static_cast<unsigned>(sources.size());
            }
            corners[corner] = number - 1;
        }
    }
    return sources;
}

struct VertexReader {
    const GltfFile& file;
    std::vector<unsigned> sources;
    size_t count;

    /// Empty if there is no such attribute.
    template <typename Vector>
    std::vector<Vector> read(const Attributes& attributes, const std::string& name,
                             int least = Vector::length()) const {
        const auto found = attributes.find(name);
        if (found == attributes.end()) return {};
        const Accessor accessor(file, found->second, least, Vector::length());
        if (accessor.size() < count) {
            fail("{}: accessor {} has {} values of {} for {} vertices", file.name, found->second, accessor.size(), name,
                 count);
        }
        std::vector<Vector> values(sources.size());
        std::ranges::transform(sources, values.begin(), [&](unsigned source) { return Vector(accessor[source]); });
        return values;
    }
};

void read_influences(Primitive& primitive, const VertexReader& reader, const Attributes& attributes) {
    for (int set = 0;; ++set) {
        const std::vector<vec4> joints = reader.read<vec4>(attributes, fmt::format("JOINTS_{}", set));
        const std::vector<vec4> weights = reader.read<vec4>(attributes, fmt::format("WEIGHTS_{}", set));
        if (joints.empty() || weights.empty()) return;
        std::vector<Influence>& influences = primitive.influences.emplace_back(joints.size());
        for (size_t vertex = 0; vertex < joints.size(); ++vertex) {
            for (int slot = 0; slot < 4; ++slot) {
                const float joint = joints[vertex][slot];
                if (!(weights[vertex][slot] > 0 && joint >= 0 && joint < 1e9F)) continue;
                influences[vertex].joints[slot] = static_cast<unsigned>(joint);
                influences[vertex].weights[slot] = std::min(weights[vertex][slot], 65535.0F);
            }
        }
    }
}

}  // namespace

std::pair<size_t, size_t> size_of(const GltfFile& file, const tinygltf::Primitive& source) {
    const size_t triangles = triangle_count(file, source);
    const size_t vertices = std::min(vertex_count(file, source) / 3, triangles) * 3;
    return {triangles, vertices * (1 + source.targets.size())};
}

Primitive read_primitive(const GltfFile& file, const tinygltf::Primitive& source, const GltfMaterials& materials) {
    Primitive primitive;
    Mesh& mesh = primitive.mesh;
    if (source.material >= 0) file.at(file.content.materials, source.material, "material");
    mesh.material = source.material >= 0 ? source.material : static_cast<int>(file.content.materials.size());
    if (triangle_count(file, source) == 0) return primitive;

    const Attributes& attributes = source.attributes;
    primitive.flat = !attributes.contains("NORMAL");
    mesh.triangles = read_triangles(file, source);
    const VertexReader reader{file, take_vertices(mesh.triangles, !primitive.flat), vertex_count(file, source)};
    const int other_set = materials.other_uv_sets[mesh.material];
    primitive.positions = reader.read<dvec3>(attributes, "POSITION");
    mesh.normals = reader.read<vec3>(attributes, "NORMAL");
    mesh.colors = reader.read<vec4>(attributes, "COLOR_0", 3);
    mesh.uvs = reader.read<vec2>(attributes, "TEXCOORD_0");
    mesh.second_uvs = reader.read<vec2>(attributes, fmt::format("TEXCOORD_{}", other_set));
    if (other_set != 1) mesh.lightmap_uvs = reader.read<vec2>(attributes, "TEXCOORD_1");
    mesh.back_uvs = reader.read<vec2>(attributes, back_uv_attribute);
    for (const Attributes& target : source.targets) {
        primitive.targets.push_back({reader.read<vec3>(target, "POSITION"), reader.read<vec3>(target, "NORMAL")});
    }
    read_influences(primitive, reader, attributes);
    return primitive;
}

}  // namespace gnomon
