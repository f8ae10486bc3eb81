#include "io/obj/obj.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_map>

#include "core/parallel.h"
#include "core/text.h"
#include "io/obj/obj_file.h"
#include "io/polygon.h"

namespace gnomon {
namespace {

std::span<const ObjFile::Corner> face_corners(const ObjFile& obj, size_t face) {
    return std::span(obj.corners).subspan(obj.faces[face].first_corner, obj.faces[face].corner_count);
}

void get_face_positions(const ObjFile& obj, size_t face, std::vector<dvec3>& points) {
    points.clear();
    for (const ObjFile::Corner& corner : face_corners(obj, face)) points.push_back(obj.positions[corner.position]);
}

/// Computes the vertex normals that a file lacks: the mean over the faces that share a position, weighted by their
/// areas and their angles at it.
class NormalGenerator {
public:
    explicit NormalGenerator(const ObjFile& obj) : obj_(obj) {
        if (std::ranges::all_of(obj.corners, [](const ObjFile::Corner& corner) { return corner.normal >= 0; })) return;
        weld_positions();
        std::vector<dvec3> points;
        for (size_t face = 0; face < obj.faces.size(); ++face) {
            get_face_positions(obj, face, points);
            const dvec3 normal = polygon_normal(points);
            const double area = glm::length(normal);
            const bool usable = area > 0 && std::isfinite(area);
            face_normals_.push_back(usable ? normal / area : dvec3(0));
            for (size_t index = 0; usable && index < points.size(); ++index) {
                const dvec3 back = points[(index + points.size() - 1) % points.size()] - points[index];
                const dvec3 ahead = points[(index + 1) % points.size()] - points[index];
                const double angle = std::atan2(glm::length(glm::cross(back, ahead)), glm::dot(back, ahead));
                adjacent_faces_[welded_[face_corners(obj, face)[index].position]].push_back({face, angle * area});
            }
        }
    }

    vec3 normal_at(size_t face, int position) const {
        // Where the file has no smoothing groups, faces that meet at over 40 degrees keep a hard edge.
        static const double crease_cosine = std::cos(glm::radians(40.0));
        // Within a group, only the back of a double-sided sheet is left out.
        constexpr double opposite_cosine = -0.99;
        // The hub of a huge fan is subsampled, since it would take quadratic time.
        constexpr size_t max_adjacent = 256;

        const int group = obj_.faces[face].smoothing_group;
        const dvec3& own = face_normals_[face];
        if (group == ObjFile::smoothing_off) return own;
        const double min_cosine = group == ObjFile::smoothing_unspecified ? crease_cosine : opposite_cosine;
        const std::vector<AdjacentFace>& adjacent = adjacent_faces_[welded_[position]];
        dvec3 sum(0);
        for (size_t index = 0; index < adjacent.size(); index += 1 + adjacent.size() / max_adjacent) {
            const auto& [other, weight] = adjacent[index];
            if (obj_.faces[other].smoothing_group == group && glm::dot(face_normals_[other], own) > min_cosine) {
                sum += face_normals_[other] * weight;
            }
        }
        return glm::dot(sum, own) > 0 ? glm::normalize(sum) : own;
    }

private:
    struct AdjacentFace {
        size_t face;
        double weight;
    };

    /// Gives equal positions one index.
    void weld_positions() {
        std::vector<int> order(obj_.positions.size());
        std::iota(order.begin(), order.end(), 0);
        const auto key = [&](int index) {
            const dvec3& p = obj_.positions[index];
            return std::tuple(p.x, p.y, p.z);
        };
        std::ranges::sort(order, {}, key);
        welded_.resize(order.size());
        for (size_t index = 0; index < order.size(); ++index) {
            if (index == 0 || key(order[index]) != key(order[index - 1])) adjacent_faces_.emplace_back();
            welded_[order[index]] = adjacent_faces_.size() - 1;
        }
    }

    const ObjFile& obj_;
    std::vector<dvec3> face_normals_;
    std::vector<size_t> welded_;  // For each position, its index in `adjacent_faces_`.
    std::vector<std::vector<AdjacentFace>> adjacent_faces_;
};

/// Face corners with equal keys share a vertex.
struct VertexKey {
    int position;
    int uv;
    vec3 normal;
    bool operator==(const VertexKey&) const = default;
};

struct VertexKeyHash {
    size_t operator()(const VertexKey& key) const {
        constexpr size_t golden_ratio_prime = 0x9e3779b1;  // Knuth's multiplicative hash.
        // Adding 8 keeps the sum away from zero, whose two signs are equal but differ in their bits.
        const float normal = key.normal.x + 2 * key.normal.y + 4 * key.normal.z + 8;
        return (static_cast<size_t>(key.position) * golden_ratio_prime + key.uv) * 31 + std::bit_cast<uint32_t>(normal);
    }
};

void add_vertex(Primitive& primitive, const ObjFile& obj, const VertexKey& key) {
    primitive.positions.push_back(obj.positions[key.position]);
    primitive.mesh.normals.push_back(key.normal);
    if (!obj.uvs.empty()) {
        primitive.mesh.uvs.push_back(key.uv < 0 ? vec2(0) : vec2(obj.uvs[key.uv].x, 1 - obj.uvs[key.uv].y));
    }
    if (!obj.colors.empty()) {
        const vec3 color = obj.colors[key.position];
        primitive.mesh.colors.emplace_back(linear_from_srgb(color.r), linear_from_srgb(color.g),
                                           linear_from_srgb(color.b), 1);
    }
}

Primitive make_primitive(const ObjFile& obj, const NormalGenerator& generator, const std::vector<size_t>& faces) {
    Primitive primitive;
    std::unordered_map<VertexKey, unsigned, VertexKeyHash> indices(faces.size());
    std::vector<dvec3> points;
    std::vector<unsigned> vertices;
    std::vector<uvec3> triangles;
    for (const size_t face : faces) {
        vertices.clear();
        for (const auto& [position, uv, normal] : face_corners(obj, face)) {
            const VertexKey key{position, uv, normal >= 0 ? obj.normals[normal] : generator.normal_at(face, position)};
            const auto [entry, is_new] = indices.try_emplace(key, static_cast<unsigned>(indices.size()));
            if (is_new) add_vertex(primitive, obj, key);
            vertices.push_back(entry->second);
        }
        get_face_positions(obj, face, points);
        triangulate(points, triangles);
        for (const uvec3& t : triangles) {
            primitive.mesh.triangles.emplace_back(vertices[t[0]], vertices[t[1]], vertices[t[2]]);
        }
    }
    return primitive;
}

std::vector<Primitive> make_primitives(const ObjFile& obj) {
    const NormalGenerator generator(obj);
    std::vector<std::vector<size_t>> faces_by_part(obj.parts.size());
    for (size_t face = 0; face < obj.faces.size(); ++face) faces_by_part[obj.faces[face].part].push_back(face);
    std::vector<Primitive> primitives(obj.parts.size());
    parallel_for(primitives.size(), [&](size_t part) {
        primitives[part] = make_primitive(obj, generator, faces_by_part[part]);
        primitives[part].mesh.name = obj.parts[part].name;
        primitives[part].mesh.material = obj.parts[part].material;
    });
    return primitives;
}

}  // namespace

Model read_obj(ImportContext& context) {
    const ObjFile obj = load_obj_text(read_text(context.file), to_utf8(context.file), context.warnings);
    Model model;
    model.nodes.push_back({.shape = 0});
    parallel_for(2, [&](size_t task) {  // Textures are decoded while the meshes are built.
        if (task == 0) model.shapes.push_back(make_primitives(obj));
        if (task == 1) model.materials = read_mtl(context, obj.material_libraries, obj.material_names);
    });
    return model;
}

}  // namespace gnomon
