#include "io/two_faced.h"

#include <algorithm>
#include <map>
#include <span>

namespace gnomon {
namespace {

struct FaceCorner {
    std::array<double, 3> position;
    vec3 normal;
    uint32_t primitive;
    uint32_t triangle;
};

/// For each triangle of each primitive, the number of its corners at which a face that may look different lies against
/// it.
std::vector<std::vector<uint8_t>> count_backed_corners(const std::vector<Primitive>& shape) {
    constexpr float opposite_cosine = -0.9999F;
    constexpr size_t most_faces = 64;  // Bounds the work at the hub of a huge fan.
    std::vector<FaceCorner> corners;
    std::vector<std::vector<uint8_t>> counts;
    for (uint32_t index = 0; index < shape.size(); ++index) {
        const std::vector<dvec3>& p = shape[index].positions;
        counts.emplace_back(shape[index].mesh.triangles.size());
        for (uint32_t triangle = 0; triangle < counts.back().size(); ++triangle) {
            const uvec3& t = shape[index].mesh.triangles[triangle];
            if (!has_area(p[t.x], p[t.y], p[t.z])) continue;
            const vec3 normal = glm::normalize(glm::cross(p[t.y] - p[t.x], p[t.z] - p[t.x]));
            for (const dvec3& at : {p[t.x], p[t.y], p[t.z]})
                corners.push_back({{at.x, at.y, at.z}, normal, index, triangle});
        }
    }
    std::ranges::sort(corners, {}, &FaceCorner::position);
    for (size_t first = 0, end = 0; first < corners.size(); first = end) {
        while (end < corners.size() && corners[end].position == corners[first].position) ++end;
        const auto fan = std::span(corners).subspan(first, end - first);
        for (const FaceCorner& own : fan.first(fan.size() <= most_faces ? fan.size() : 0)) {
            const Mesh& mesh = shape[own.primitive].mesh;
            counts[own.primitive][own.triangle] += std::ranges::any_of(fan, [&](const FaceCorner& other) {
                return glm::dot(own.normal, other.normal) < opposite_cosine &&
                       (shape[other.primitive].mesh.material != mesh.material || !mesh.uvs.empty() ||
                        !mesh.colors.empty());
            });
        }
    }
    return counts;
}

}  // namespace

void separate_back_to_back_faces(Model& model) {
    std::map<int, int> single_sided;  // Copies of materials.
    for (std::vector<Primitive>& shape : model.shapes) {
        const std::vector<std::vector<uint8_t>> counts = count_backed_corners(shape);
        for (size_t index = 0; index < counts.size(); ++index) {
            const int material = shape[index].mesh.material;
            // Both sides of a blended sheet are meant to show.
            if (model.materials[material].is_blended() || std::ranges::count(counts[index], 3) == 0) continue;
            std::vector<uvec3> open, backed;
            for (size_t triangle = 0; triangle < counts[index].size(); ++triangle)
                (counts[index][triangle] == 3 ? backed : open).push_back(shape[index].mesh.triangles[triangle]);
            const auto [copy, is_new] = single_sided.try_emplace(material, static_cast<int>(model.materials.size()));
            if (is_new) model.materials.emplace_back(Material(model.materials[material])).double_sided = false;
            shape[index].mesh.triangles = std::move(open);
            Primitive& part = shape.emplace_back(Primitive(shape[index]));
            part.mesh.triangles = std::move(backed);
            part.mesh.material = copy->second;
        }
    }
}

}  // namespace gnomon
