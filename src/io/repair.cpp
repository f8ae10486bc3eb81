#include "io/repair.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "io/face_flags.h"
#include "io/tangents.h"

namespace gnomon {
namespace {

template <typename Vector>
bool is_finite(const Vector& vector) {
    return !glm::any(glm::isnan(vector)) && !glm::any(glm::isinf(vector));
}

/// Reorders every vertex attribute, so that the new vertex i is the old vertex sources[i].
void gather_vertices(Primitive& primitive, const std::vector<unsigned>& sources) {
    const auto gather = [&]<typename Value>(std::vector<Value>& values) {
        if (values.empty()) return;
        std::vector<Value> gathered(sources.size());
        std::ranges::transform(sources, gathered.begin(), [&](unsigned source) { return values[source]; });
        values = std::move(gathered);
    };
    Mesh& mesh = primitive.mesh;
    gather(primitive.positions);
    gather(mesh.normals);
    gather(mesh.tangents);
    gather(mesh.colors);
    gather(mesh.flags);
    for (std::vector<vec2>* set : {&mesh.uvs, &mesh.second_uvs, &mesh.lightmap_uvs, &mesh.back_uvs}) gather(*set);
    for (std::vector<Influence>& set : primitive.influences) gather(set);
    for (MorphTarget& target : primitive.targets) {
        gather(target.positions);
        gather(target.normals);
        gather(target.colors);
    }
}

void drop_unused_vertices(Primitive& primitive) {
    constexpr unsigned unused = ~0U;
    std::vector<unsigned> renumbered(primitive.positions.size(), unused);
    std::vector<unsigned> sources;
    for (uvec3& corners : primitive.mesh.triangles) {
        for (int corner = 0; corner < 3; ++corner) {
            unsigned& number = renumbered[corners[corner]];
            if (number == unused) {
                number = static_cast<unsigned>(sources.size());
                sources.push_back(corners[corner]);
            }
            corners[corner] = number;
        }
    }
    gather_vertices(primitive, sources);
}

bool is_degenerate(const Primitive& primitive, const uvec3& corners) {
    const std::vector<dvec3>& p = primitive.positions;
    return !has_area(p[corners[0]], p[corners[1]], p[corners[2]]);
}

/// Whether a morph target moves the corners apart, which can give a degenerate triangle an area.
bool may_morph_open(const Primitive& primitive, const uvec3& corners) {
    return std::ranges::any_of(primitive.targets, [&](const MorphTarget& target) {
        const std::vector<vec3>& p = target.positions;
        return !p.empty() && (p[corners[0]] != p[corners[1]] || p[corners[0]] != p[corners[2]]);
    });
}

/// Whether the vertex colours alone make the whole triangle fail the alpha test.
bool is_cut_away(const Primitive& primitive, const uvec3& corners, const Material& material) {
    const Mesh& mesh = primitive.mesh;
    if (material.alpha_mode != AlphaMode::mask || mesh.colors.empty()) return false;
    if (std::ranges::any_of(primitive.targets, [](const MorphTarget& target) { return !target.colors.empty(); }))
        return false;
    const float alpha = std::max({mesh.colors[corners[0]].a, mesh.colors[corners[1]].a, mesh.colors[corners[2]].a});
    return alpha * material.base_color.a < material.alpha_cutoff;
}

vec3 face_normal(const Primitive& primitive, const uvec3& corners) {
    if (is_degenerate(primitive, corners)) return {0, 1, 0};
    const std::vector<dvec3>& p = primitive.positions;
    return glm::normalize(glm::cross(p[corners[1]] - p[corners[0]], p[corners[2]] - p[corners[0]]));
}

/// The sum of the triangle's vertex normals.
vec3 smooth_normal(const Primitive& primitive, const uvec3& corners) {
    const std::vector<vec3>& n = primitive.mesh.normals;
    return n[corners[0]] + n[corners[1]] + n[corners[2]];
}

/// Gives the vertices their triangles' flags, and copies those whose triangles disagree.
void set_flags(Primitive& primitive, const std::vector<uint8_t>& face_flags) {
    if (std::ranges::all_of(face_flags, [](uint8_t flags) { return flags == 0; })) return;
    std::map<std::pair<unsigned, uint8_t>, unsigned> copies;
    std::vector<unsigned> sources(primitive.positions.size());
    std::iota(sources.begin(), sources.end(), 0U);
    std::vector<uint8_t> flags(sources.size());
    for (size_t index = 0; index < face_flags.size(); ++index) {
        for (int corner = 0; corner < 3 && face_flags[index] != 0; ++corner) {
            unsigned& vertex = primitive.mesh.triangles[index][corner];
            const auto [copy, is_new] = copies.try_emplace({vertex, face_flags[index]}, sources.size());
            if (is_new) {
                sources.push_back(vertex);
                flags.push_back(face_flags[index]);
            }
            vertex = copy->second;
        }
    }
    gather_vertices(primitive, sources);
    primitive.mesh.flags = std::move(flags);
}

bool is_bent(const Mesh& mesh, const uvec3& corners) {
    return !mesh.flags.empty() && (mesh.flags[corners.x] & bent_normals) != 0;
}

bool has_reversed_normals(const Primitive& primitive, const uvec3& corners) {
    if (is_degenerate(primitive, corners) || is_bent(primitive.mesh, corners)) return false;
    constexpr float reversed_cosine = -0.5F;
    const vec3 smooth = smooth_normal(primitive, corners);
    return glm::dot(smooth, face_normal(primitive, corners)) < reversed_cosine * glm::length(smooth);
}

/// Mirrored in the triangle's plane, if it points behind it.
vec3 in_front(const vec3& normal, const vec3& face) {
    return glm::dot(normal, face) < 0 ? glm::reflect(normal, face) : normal;
}

/// Where a triangle's normals are missing or point behind it, gives it new vertices with sound ones.
void repair_normals(Primitive& primitive) {
    Mesh& mesh = primitive.mesh;
    std::vector<unsigned> sources(primitive.positions.size());
    std::iota(sources.begin(), sources.end(), 0U);
    std::vector<vec3> added;
    for (uvec3& corners : mesh.triangles) {
        const bool reversed = has_reversed_normals(primitive, corners);
        const vec3 own = face_normal(primitive, corners);
        const bool behind = !is_degenerate(primitive, corners) && !is_bent(mesh, corners) &&
                            glm::dot(smooth_normal(primitive, corners), own) < 0;
        for (int corner = 0; corner < 3; ++corner) {
            const vec3 normal = mesh.normals[corners[corner]];
            if (normal != vec3(0) && !behind) continue;
            added.push_back(normal == vec3(0) ? own : (reversed ? -normal : in_front(normal, own)));
            sources.push_back(corners[corner]);
            corners[corner] = static_cast<unsigned>(sources.size() - 1);
        }
    }
    if (added.empty()) return;
    gather_vertices(primitive, sources);
    std::ranges::copy_backward(added, mesh.normals.end());
}

void clean_attributes(Primitive& primitive) {
    const auto zero_unless_finite = []<typename Vector>(std::vector<Vector>& values) {
        std::ranges::replace_if(
            values, [](const Vector& value) { return !is_finite(value); }, Vector(0));
    };
    Mesh& mesh = primitive.mesh;
    mesh.normals.resize(primitive.positions.size(), vec3(0));
    zero_unless_finite(mesh.normals);
    zero_unless_finite(mesh.colors);
    for (std::vector<vec2>* set : {&mesh.uvs, &mesh.second_uvs, &mesh.lightmap_uvs, &mesh.back_uvs})
        zero_unless_finite(*set);
    for (MorphTarget& target : primitive.targets) {
        zero_unless_finite(target.positions);
        zero_unless_finite(target.normals);
        zero_unless_finite(target.colors);
    }
    for (vec3& normal : mesh.normals) {
        if (normal != vec3(0)) normal = glm::normalize(dvec3(normal));
    }
    for (vec4& color : mesh.colors) color = glm::clamp(color, 0.0F, 1.0F);
}

/// Keeps the file's tangents if all are sound. Otherwise makes them, and copies the vertices at which UVs mirror.
void complete_tangents(Primitive& primitive, const TextureUse& normal_map) {
    Mesh& mesh = primitive.mesh;
    const auto is_sound = [](const vec4& tangent) {
        return is_finite(tangent) && std::abs(glm::length(vec3(tangent)) - 1) < 0.5F;
    };
    if (!mesh.tangents.empty() && std::ranges::all_of(mesh.tangents, is_sound)) {
        for (vec4& tangent : mesh.tangents) tangent = {glm::normalize(vec3(tangent)), tangent.w < 0 ? -1 : 1};
        return;
    }
    const std::vector<vec4> corners = corner_tangents(primitive, normal_map);
    const auto count = static_cast<unsigned>(primitive.positions.size());
    std::vector<unsigned> sources(2 * size_t{count});
    for (unsigned vertex = 0; vertex < sources.size(); ++vertex) sources[vertex] = vertex % count;
    gather_vertices(primitive, sources);
    mesh.tangents.resize(sources.size());
    for (size_t index = 0; index < corners.size(); ++index) {
        unsigned& vertex = mesh.triangles[index / 3][static_cast<int>(index % 3)];
        if (corners[index].w < 0) vertex += count;
        mesh.tangents[vertex] = corners[index];
    }
}

}  // namespace

size_t repair_primitive(Primitive& primitive, const Material& material) {
    std::vector<uvec3>& triangles = primitive.mesh.triangles;
    const std::vector<dvec3>& p = primitive.positions;
    const size_t not_finite =
        std::erase_if(triangles, [&](const uvec3& c) { return !is_finite(p[c[0]] + p[c[1]] + p[c[2]]); });
    clean_attributes(primitive);
    std::erase_if(triangles, [&](const uvec3& c) {
        return (is_degenerate(primitive, c) && !may_morph_open(primitive, c)) || is_cut_away(primitive, c, material);
    });
    set_flags(primitive, find_face_flags(primitive, material));

    // Exporting a mirrored object leaves the normals right and the winding wrong, so the winding is flipped. A
    // single-sided material keeps its winding, since that decided which faces the author saw.
    const size_t reversed =
        std::ranges::count_if(triangles, [&](const uvec3& c) { return has_reversed_normals(primitive, c); });
    if (material.double_sided && 2 * reversed > triangles.size()) {
        for (uvec3& corners : triangles) std::swap(corners[1], corners[2]);
    }
    repair_normals(primitive);
    if (material.normal_texture.image) complete_tangents(primitive, material.normal_texture);
    drop_unused_vertices(primitive);
    return not_finite;
}

}  // namespace gnomon
