#include <algorithm>

#include "io/gltf/gltf.h"
#include "io/gltf/gltf_accessor.h"
#include "io/gltf/gltf_parts.h"

namespace gnomon::gltf {
namespace {

// A primitive's modes, which are OpenGL's. Lower ones are points and lines.
constexpr int mode_triangles = 4;
constexpr int mode_triangle_strip = 5;
constexpr int mode_triangle_fan = 6;

int mode_of(JsonValue primitive) {
    return primitive["mode"].int_or(mode_triangles);
}

size_t vertex_count(const File& file, JsonValue primitive) {
    const JsonValue positions = primitive["attributes"]["POSITION"];
    return positions.exists() ? accessor_size(file, positions.index()) : 0;
}

size_t triangle_count(const File& file, JsonValue primitive) {
    const size_t vertices = vertex_count(file, primitive);
    if (vertices == 0) return 0;
    const int indices = primitive["indices"].index();
    const size_t corners = indices < 0 ? vertices : accessor_size(file, indices);
    const int mode = mode_of(primitive);
    if (mode == mode_triangles) return corners / 3;
    return mode == mode_triangle_strip || mode == mode_triangle_fan ? std::max<size_t>(corners, 2) - 2 : 0;
}

/// The positions of a triangle's corners in the index list (glTF 2.0, section 3.7.2.1).
uvec3 triangle_corners(int mode, unsigned triangle) {
    if (mode == mode_triangle_fan) return {triangle + 1, triangle + 2, 0};
    if (mode == mode_triangle_strip) return {triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2};
    return {3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
}

std::vector<uvec3> read_triangles(const File& file, JsonValue primitive) {
    const size_t vertices = Accessor(file, primitive["attributes"]["POSITION"].index(), 3, 3).size();
    const int mode = mode_of(primitive);
    std::vector<uvec3> triangles(triangle_count(file, primitive));
    for (unsigned index = 0; index < triangles.size(); ++index) triangles[index] = triangle_corners(mode, index);
    const int accessor = primitive["indices"].index();
    if (accessor < 0) return triangles;
    const Accessor indices(file, accessor, 1, 1);
    for (uvec3& corners : triangles) {
        for (int corner = 0; corner < 3; ++corner) {
            const double vertex = indices.component(corners[corner], 0);
            if (!(vertex >= 0 && vertex < static_cast<double>(vertices))) {
                fail("{}: accessor {} holds the index {}, but there are {} vertices", file.name(), accessor, vertex,
                     vertices);
            }
            corners[corner] = static_cast<unsigned>(vertex);
        }
    }
    return triangles;
}

/// Renumbers the vertices in the order of their first use, and returns the file's index of each. Many primitives may
/// share one huge accessor, so only the used vertices are read. Without `share`, every corner gets its own vertex.
std::vector<unsigned> compact_vertices(std::vector<uvec3>& triangles, bool share) {
    unsigned lowest = ~0U;
    unsigned highest = 0;
    for (const uvec3& corners : triangles) {
        lowest = std::min({lowest, corners.x, corners.y, corners.z});
        highest = std::max({highest, corners.x, corners.y, corners.z});
    }
    constexpr unsigned unused = ~0U;
    std::vector<unsigned> file_vertices;
    std::vector<unsigned> renumbered(highest - lowest + 1, unused);
    for (uvec3& corners : triangles) {
        for (int corner = 0; corner < 3; ++corner) {
            unsigned& number = renumbered[corners[corner] - lowest];
            if (number == unused || !share) {
                number = static_cast<unsigned>(file_vertices.size());
                file_vertices.push_back(corners[corner]);
            }
            corners[corner] = number;
        }
    }
    return file_vertices;
}

struct AttributeReader {
    const File& file;
    std::vector<unsigned> file_vertices;  // The ones to read.
    size_t file_vertex_count;

    /// Empty if there is no such attribute.
    template <typename Vector>
    std::vector<Vector> read(JsonValue attributes, std::string_view name, int min_components = Vector::length()) const {
        if (!attributes[name].exists()) return {};
        const int index = attributes[name].index();
        const Accessor accessor(file, index, min_components, Vector::length());
        if (accessor.size() < file_vertex_count) {
            fail("{}: accessor {} has {} values of {} for {} vertices", file.name(), index, accessor.size(), name,
                 file_vertex_count);
        }
        std::vector<Vector> values(file_vertices.size());
        std::ranges::transform(file_vertices, values.begin(), [&](unsigned at) { return Vector(accessor[at]); });
        return values;
    }
};

MorphTarget read_target(const AttributeReader& reader, JsonValue source) {
    MorphTarget target{reader.read<vec3>(source, "POSITION"), reader.read<vec3>(source, "NORMAL"),
                       reader.read<vec4>(source, "COLOR_0", 3)};
    if (!target.colors.empty() &&
        reader.file["accessors"].element(source["COLOR_0"].index())["type"].text() == "VEC3") {
        for (vec4& shift : target.colors) shift.a = 0;
    }
    return target;
}

void read_influences(Primitive& primitive, const AttributeReader& reader, JsonValue attributes) {
    constexpr float max_joint = 1e9F;    // Converts to unsigned safely. The skin's own count is checked later.
    constexpr float max_weight = 65535;  // For 16-bit weights that lack their "normalized" flag.
    for (int set = 0;; ++set) {
        const std::vector<vec4> joints = reader.read<vec4>(attributes, fmt::format("JOINTS_{}", set));
        const std::vector<vec4> weights = reader.read<vec4>(attributes, fmt::format("WEIGHTS_{}", set));
        if (joints.empty() || weights.empty()) return;
        std::vector<Influence>& influences = primitive.influences.emplace_back(joints.size());
        for (size_t vertex = 0; vertex < joints.size(); ++vertex) {
            for (int slot = 0; slot < 4; ++slot) {
                const float joint = joints[vertex][slot];
                if (!(weights[vertex][slot] > 0 && joint >= 0 && joint < max_joint)) continue;
                influences[vertex].joints[slot] = static_cast<unsigned>(joint);
                influences[vertex].weights[slot] = std::min(weights[vertex][slot], max_weight);
            }
        }
    }
}

}  // namespace

PrimitiveSize primitive_size(const File& file, JsonValue primitive) {
    const size_t triangles = triangle_count(file, primitive);
    const bool is_flat = !primitive["attributes"]["NORMAL"].exists();  // Then no vertex is shared.
    const size_t vertices = (is_flat ? triangles : std::min(vertex_count(file, primitive) / 3, triangles)) * 3;
    return {triangles, vertices * (1 + primitive["targets"].size())};
}

std::vector<uvec3> file_triangles(const File& file, JsonValue primitive) {
    return triangle_count(file, primitive) > 0 ? read_triangles(file, primitive) : std::vector<uvec3>();
}

Primitive read_primitive(const File& file, JsonValue source, const Materials& materials) {
    Primitive primitive;
    Mesh& mesh = primitive.mesh;
    const size_t material_count = file["materials"].size();
    const int material = source["material"].index();
    if (material >= 0) file.check_index(material, material_count, "material");
    mesh.material = material >= 0 ? material : static_cast<int>(material_count);
    if (triangle_count(file, source) == 0) return primitive;

    const JsonValue attributes = source["attributes"];
    primitive.flat = !attributes["NORMAL"].exists();
    mesh.triangles = read_triangles(file, source);
    const AttributeReader reader{file, compact_vertices(mesh.triangles, !primitive.flat), vertex_count(file, source)};
    const int second_uv_set = materials.second_uv_sets[mesh.material];
    primitive.positions = reader.read<dvec3>(attributes, "POSITION");
    mesh.normals = reader.read<vec3>(attributes, "NORMAL");
    if (!primitive.flat && materials.materials[mesh.material].normal_texture.image)
        mesh.tangents = reader.read<vec4>(attributes, "TANGENT");
    mesh.colors = reader.read<vec4>(attributes, "COLOR_0", 3);
    mesh.uvs = reader.read<vec2>(attributes, "TEXCOORD_0");
    mesh.second_uvs = reader.read<vec2>(attributes, fmt::format("TEXCOORD_{}", second_uv_set));
    if (second_uv_set != 1) mesh.lightmap_uvs = reader.read<vec2>(attributes, "TEXCOORD_1");
    mesh.back_uvs = reader.read<vec2>(attributes, back_uv_attribute);
    for (const JsonValue target : source["targets"].elements())
        primitive.targets.push_back(read_target(reader, target));
    read_influences(primitive, reader, attributes);
    return primitive;
}

}  // namespace gnomon::gltf
