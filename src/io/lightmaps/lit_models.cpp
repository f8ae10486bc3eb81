#include "io/lightmaps/lit_models.h"

#include <array>

#include "core/parallel.h"

namespace gnomon {
namespace {

/// Builds a primitive with lightmap UVs, duplicating a vertex wherever its triangles give it different ones.
struct LitPrimitive {
    Primitive primitive;
    std::map<std::pair<unsigned, std::array<float, 4>>, unsigned> numbers;

    unsigned vertex(const Mesh& source, unsigned index, const vec2& front, const vec2* back) {
        const vec2 behind = back != nullptr ? *back : front;
        const auto [entry, is_new] =
            numbers.try_emplace({index, {front.x, front.y, behind.x, behind.y}}, static_cast<unsigned>(numbers.size()));
        if (!is_new) return entry->second;
        Mesh& mesh = primitive.mesh;
        primitive.positions.emplace_back(source.positions[index]);
        mesh.normals.push_back(source.normals[index]);
        if (!source.tangents.empty()) {
            const vec4& tangent =
                source.tangents[index];  // A cut triangle's is interpolated, and so too short for glTF.
            mesh.tangents.emplace_back(vec3(tangent) != vec3(0) ? glm::normalize(vec3(tangent)) : vec3(1, 0, 0),
                                       tangent.w < 0 ? -1 : 1);
        }
        if (!source.uvs.empty()) mesh.uvs.push_back(source.uvs[index]);
        if (!source.second_uvs.empty()) mesh.second_uvs.push_back(source.second_uvs[index]);
        if (!source.colors.empty()) mesh.colors.push_back(source.colors[index]);
        mesh.lightmap_uvs.push_back(front);
        if (back != nullptr) mesh.back_uvs.push_back(behind);
        return entry->second;
    }
};

std::map<LitGroup, Primitive> split_by_page(const Mesh& whole, const MeshLayout& layout) {
    const Mesh& mesh = layout.cut ? *layout.cut : whole;
    std::map<LitGroup, LitPrimitive> parts;
    for (size_t triangle = 0; triangle < layout.front.size(); ++triangle) {
        const FacePlacement& front = layout.front[triangle];
        const FacePlacement* back = layout.back.empty() ? nullptr : &layout.back[triangle];
        LitPrimitive& part = parts[{front.page, back != nullptr ? back->page : front.page, whole.casts_shadows}];
        uvec3 corners(0);
        for (int corner = 0; corner < 3; ++corner) {
            corners[corner] = part.vertex(mesh, mesh.triangles[triangle][corner], front.uvs[corner],
                                          back != nullptr ? &back->uvs[corner] : nullptr);
        }
        part.primitive.mesh.triangles.push_back(corners);
    }
    std::map<LitGroup, Primitive> primitives;
    for (auto& [group, part] : parts) {
        part.primitive.mesh.name = whole.name;
        part.primitive.mesh.material = whole.material;
        primitives[group] = std::move(part.primitive);
    }
    return primitives;
}

}  // namespace

std::map<LitGroup, Model> lit_models(const Scene& scene, const AtlasLayout& layout) {
    std::vector<std::map<LitGroup, Primitive>> by_mesh(scene.static_instances.size());
    parallel_for(by_mesh.size(), [&](size_t index) {
        by_mesh[index] = split_by_page(placed_static_mesh(scene, scene.static_instances[index]), layout.meshes[index]);
    });
    std::map<LitGroup, Model> models;
    for (std::map<LitGroup, Primitive>& primitives : by_mesh) {
        for (auto& [group, primitive] : primitives) {
            Model& model = models[group];
            if (model.nodes.empty()) {  // The origin goes in a node, whose numbers are doubles.
                model.materials = scene.materials;
                model.nodes.push_back({.name = "origin", .transform = {.translation = scene.origin}});
            }
            model.nodes.push_back(
                {.name = primitive.mesh.name, .parent = 0, .shape = static_cast<int>(model.shapes.size())});
            model.shapes.emplace_back().push_back(std::move(primitive));
        }
    }
    return models;
}

}  // namespace gnomon
