#include "io/obj/obj.h"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <sstream>
#include <unordered_map>

#include "core/error.h"
#include "core/parallel.h"
#include "io/obj/obj_parser.h"
#include "io/polygon.h"

namespace gnomon {
namespace {

/// Faces that meet at more than this keep an edge, where the file has neither normals nor smoothing groups.
const double crease_cosine = std::cos(glm::radians(40.0));

struct Geometry {
    tinyobj::attrib_t lists;
    std::vector<tinyobj::index_t> corners;  // Of all faces in a row.
    std::vector<size_t> first_corners;      // By face.

    dvec3 position(int vertex) const { return triple(lists.vertices, vertex); }

    static dvec3 triple(const std::vector<double>& list, size_t index) {
        return {list[3 * index], list[3 * index + 1], list[3 * index + 2]};
    }

    void outline_of(size_t face, std::vector<dvec3>& points) const {
        points.clear();
        for (size_t corner = first_corners[face]; corner < first_corners[face + 1]; ++corner) {
            points.push_back(position(corners[corner].vertex_index));
        }
    }
};

/// A bad vertex index is an error; a bad normal or texture coordinate is done without.
void check_indices(Geometry& geometry, const ObjOutline& outline, Import& import) {
    const tinyobj::attrib_t& lists = geometry.lists;
    for (size_t face = 0; face < outline.faces.size(); ++face) {
        const auto forget_if_outside = [&](int& index, size_t count) {
            if (index == -1 || static_cast<size_t>(index) < count) return;
            index = -1;
            import.problems.note("indices out of range, ignored", "of normals or texture coordinates");
        };
        for (size_t index = geometry.first_corners[face]; index < geometry.first_corners[face + 1]; ++index) {
            tinyobj::index_t& corner = geometry.corners[index];
            if (static_cast<size_t>(corner.vertex_index) >= lists.vertices.size() / 3) {
                fail("{}:{}: there is no vertex {}; the file has {}", to_utf8(import.file), outline.faces[face].line,
                     corner.vertex_index + 1, lists.vertices.size() / 3);
            }
            forget_if_outside(corner.normal_index, lists.normals.size() / 3);
            forget_if_outside(corner.texcoord_index, lists.texcoords.size() / 2);
        }
    }
}

/// A vertex without a colour has been given (1, 1, 1).
void tidy_colors(std::vector<double>& colors) {
    const auto is_one = [](double value) { return value == 1; };
    if (std::ranges::all_of(colors, is_one)) colors = std::vector<double>();
    if (std::ranges::none_of(colors, [](double value) { return value > 2; })) return;
    for (size_t first = 0; first < colors.size(); first += 3) {  // Scanners write 0 to 255.
        const std::span color = std::span(colors).subspan(first, 3);
        if (std::ranges::all_of(color, is_one)) continue;
        for (double& value : color) value /= 255;
    }
}

Geometry parse_geometry(ObjOutline& outline, Import& import) {
    Geometry geometry;
    std::istringstream stream(std::move(outline.geometry));
    std::vector<tinyobj::shape_t> shapes;
    std::vector<tinyobj::material_t> no_materials;
    tinyobj::LoadObj(&geometry.lists, &shapes, &no_materials, nullptr, nullptr, &stream, nullptr, false, true);
    if (!shapes.empty()) geometry.corners = std::move(shapes.front().mesh.indices);
    geometry.first_corners.push_back(0);
    for (const ObjOutline::Face& face : outline.faces) {
        geometry.first_corners.push_back(geometry.first_corners.back() + face.corners);
    }
    if (geometry.corners.size() != geometry.first_corners.back()) fail("{}: a face is garbled", to_utf8(import.file));
    check_indices(geometry, outline, import);

    tidy_colors(geometry.lists.colors);
    return geometry;
}

/// Makes the normals that a file lacks, from the faces that meet at a position.
class Smoother {
public:
    Smoother(const Geometry& geometry, const ObjOutline& outline) : outline_(outline) {
        if (std::ranges::all_of(geometry.corners, [](const auto& corner) { return corner.normal_index >= 0; })) return;
        weld(geometry);
        std::vector<dvec3> points;
        for (size_t face = 0; face < outline.faces.size(); ++face) {
            geometry.outline_of(face, points);
            const dvec3 across = polygon_normal(points);
            const double area = glm::length(across);
            const bool usable = area > 0 && std::isfinite(area);
            normals_.push_back(usable ? across / area : dvec3(0));
            for (size_t index = 0; usable && index < points.size(); ++index) {
                const dvec3 in = points[(index + points.size() - 1) % points.size()] - points[index];
                const dvec3 out = points[(index + 1) % points.size()] - points[index];
                const double angle = std::atan2(glm::length(glm::cross(in, out)), glm::dot(in, out));
                const int vertex = geometry.corners[geometry.first_corners[face] + index].vertex_index;
                meetings_[welded_[vertex]].push_back({face, angle * area});
            }
        }
    }

    vec3 normal_at(size_t face, int vertex) const {
        constexpr size_t most_neighbours = 256;  // The hub of a huge fan would take quadratic time.
        const int group = outline_.faces[face].smoothing;
        if (group == ObjOutline::flat) return normals_[face];
        const std::vector<Meeting>& meetings = meetings_[welded_[vertex]];
        dvec3 sum(0);
        for (size_t index = 0; index < meetings.size(); index += 1 + meetings.size() / most_neighbours) {
            const auto& [other, weight] = meetings[index];
            const double least = group == ObjOutline::by_crease_angle ? crease_cosine : -0.99;
            if (outline_.faces[other].smoothing == group && glm::dot(normals_[other], normals_[face]) > least) {
                sum += normals_[other] * weight;
            }
        }
        return glm::dot(sum, normals_[face]) > 0 ? glm::normalize(sum) : normals_[face];
    }

private:
    struct Meeting {
        size_t face;
        double weight;
    };

    void weld(const Geometry& geometry) {
        std::vector<int> order(geometry.lists.vertices.size() / 3);
        std::iota(order.begin(), order.end(), 0);
        const auto key = [&](int vertex) {
            const dvec3 p = geometry.position(vertex);
            return glm::any(glm::isnan(p)) ? std::tuple(0.0, 0.0, 0.0) : std::tuple(p.x, p.y, p.z);
        };
        std::ranges::sort(order, {}, key);
        welded_.resize(order.size());
        for (size_t index = 0; index < order.size(); ++index) {
            if (index == 0 || key(order[index]) != key(order[index - 1])) meetings_.emplace_back();
            welded_[order[index]] = meetings_.size() - 1;
        }
    }

    const ObjOutline& outline_;
    std::vector<dvec3> normals_;  // By face.
    std::vector<size_t> welded_;  // By vertex.
    std::vector<std::vector<Meeting>> meetings_;
};

struct Corner {
    int vertex;
    int uv;
    vec3 normal;
    bool operator==(const Corner&) const = default;
};

struct CornerHash {
    size_t operator()(const Corner& corner) const {
        return (static_cast<size_t>(corner.vertex) * 0x9e3779b1 + corner.uv) * 31 +
               std::bit_cast<uint32_t>(corner.normal.x + 2 * corner.normal.y + 4 * corner.normal.z + 8);
    }
};

void add_vertex(Primitive& primitive, const Geometry& geometry, const Corner& corner) {
    const tinyobj::attrib_t& lists = geometry.lists;
    primitive.positions.push_back(geometry.position(corner.vertex));
    primitive.mesh.normals.push_back(corner.normal);
    if (!lists.texcoords.empty()) {
        const size_t at = 2 * static_cast<size_t>(corner.uv);
        primitive.mesh.uvs.push_back(corner.uv < 0 ? vec2(0) : vec2(lists.texcoords[at], 1 - lists.texcoords[at + 1]));
    }
    if (!lists.colors.empty()) {
        const vec3 color = Geometry::triple(lists.colors, corner.vertex);
        primitive.mesh.colors.emplace_back(linear_from_srgb(color.r), linear_from_srgb(color.g),
                                           linear_from_srgb(color.b), 1);
    }
}

Primitive make_primitive(const Geometry& geometry, const Smoother& smoother, const std::vector<size_t>& faces) {
    Primitive primitive;
    std::unordered_map<Corner, unsigned, CornerHash> numbers(faces.size());
    std::vector<dvec3> points;
    std::vector<unsigned> vertices;
    std::vector<uvec3> triangles;
    for (const size_t face : faces) {
        vertices.clear();
        for (size_t index = geometry.first_corners[face]; index < geometry.first_corners[face + 1]; ++index) {
            const auto& [vertex, normal, uv] = geometry.corners[index];
            const Corner corner{vertex, uv,
                                normal >= 0 ? vec3(Geometry::triple(geometry.lists.normals, normal))
                                            : smoother.normal_at(face, vertex)};
            const auto [entry, is_new] = numbers.try_emplace(corner, static_cast<unsigned>(numbers.size()));
            if (is_new) add_vertex(primitive, geometry, corner);
            vertices.push_back(entry->second);
        }
        geometry.outline_of(face, points);
        triangulate(points, triangles);
        for (const uvec3& t : triangles)
            primitive.mesh.triangles.emplace_back(vertices[t[0]], vertices[t[1]], vertices[t[2]]);
    }
    return primitive;
}

std::vector<Primitive> make_primitives(ObjOutline& outline, Import& import) {
    const Geometry geometry = parse_geometry(outline, import);
    const Smoother smoother(geometry, outline);
    std::vector<std::vector<size_t>> faces_by_part(outline.parts.size());
    for (size_t face = 0; face < outline.faces.size(); ++face) faces_by_part[outline.faces[face].part].push_back(face);
    std::vector<Primitive> primitives(outline.parts.size());
    parallel_for(primitives.size(), [&](size_t part) {
        primitives[part] = make_primitive(geometry, smoother, faces_by_part[part]);
        primitives[part].mesh.name = outline.parts[part].name;
        primitives[part].mesh.material = outline.parts[part].material;
    });
    return primitives;
}

}  // namespace

Model read_obj(Import& import) {
    ObjOutline outline = outline_obj(read_file(import.file), to_utf8(import.file));
    Model model;
    model.nodes.push_back({.shape = 0});
    parallel_for(2, [&](size_t job) {
        if (job == 0) model.shapes.push_back(make_primitives(outline, import));
        if (job == 1) model.materials = read_mtl(import, outline.libraries, outline.materials);
    });
    return model;
}

}  // namespace gnomon
