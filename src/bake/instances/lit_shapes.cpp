#include "bake/instances/lit_shapes.h"

#include "core/parallel.h"
#include "scene/model/model_instance.h"

namespace gnomon::bake {
namespace {

LitTriangles lit_triangles(const Scene& scene, const MeshInstance& instance, const MeshLayout& layout) {
    if (layout.front.empty()) return {};
    const Primitive& primitive = *scene.meshes[instance.mesh].primitive;
    const Mesh placed = placed_static_mesh(scene, instance);
    const Mesh& drawn = layout.cut ? *layout.cut : placed;
    LitTriangles lit{locate_pieces(corners_of(primitive.mesh.triangles, placed.positions),
                                   corners_of(drawn.triangles, drawn.positions)),
                     layout.front, layout.back};
    if (!mirrors(instance.pose.scene_from_mesh)) return lit;
    // Placing the mesh reversed its winding. An engine does that itself, from the node's transform.
    for (Piece& piece : lit.pieces) std::swap(piece.corners[1], piece.corners[2]);
    for (FacePlacement& face : lit.front) std::swap(face.uvs[1], face.uvs[2]);
    for (FacePlacement& face : lit.back) std::swap(face.uvs[1], face.uvs[2]);
    return lit;
}

/// Writes one side of each whole triangle to every second element of `faces`. Returns false if one spans two charts.
bool join_pieces(std::span<const Piece> pieces, std::span<const FacePlacement> placed, std::span<FacePlacement> faces) {
    // A triangle that rounding collapsed has no pieces, and gets a point of another.
    const vec2 point = placed.front().uvs[0];
    for (size_t face = 0; face < faces.size(); face += 2) faces[face] = {{point, point, point}, placed[0].page, -1};
    for (size_t index = 0; index < pieces.size(); ++index) {
        FacePlacement& whole = faces[2 * size_t{pieces[index].whole}];
        if (whole.chart >= 0 && whole.chart != placed[index].chart) return false;
        if (whole.chart < 0) {
            whole = placed[index];
            whole.uvs.fill(placed[index].uvs[0]);
        }
        for (int corner = 0; corner < 3; ++corner) {
            for (int own = 0; own < 3; ++own) {
                if (pieces[index].corners[corner][own] == 1) whole.uvs[own] = placed[index].uvs[corner];
            }
        }
    }
    for (size_t face = 0; face < faces.size(); face += 2) {
        if (faces[face].chart < 0) faces[face].chart = placed.front().chart;
    }
    return true;
}

}  // namespace

const std::vector<Primitive>& shape_of(const Scene& scene, const CopyKey& copy) {
    const Model& model = *scene.model_instances[std::get<0>(copy)]->model;
    return model.shapes[model.nodes[std::get<1>(copy)].shape];
}

std::map<CopyKey, LitShape> lit_shapes(const Scene& scene, const AtlasLayout& layout) {
    std::map<CopyKey, LitShape> shapes;
    std::vector<LitTriangles*> slots;
    for (const MeshInstance& instance : scene.static_instances) {
        const CopyKey key{instance.model, instance.node, instance.node_copy};
        const std::vector<Primitive>& primitives = shape_of(scene, key);
        LitShape& shape = shapes.try_emplace(key, primitives.size()).first->second;
        slots.push_back(&shape[scene.meshes[instance.mesh].primitive.get() - primitives.data()]);
    }
    parallel_for(slots.size(), [&](size_t index) {
        *slots[index] = lit_triangles(scene, scene.static_instances[index], layout.meshes[index]);
    });
    return shapes;
}

std::optional<Faces> whole_faces(const LitShape& shape, const std::vector<Primitive>& primitives) {
    Faces faces;
    for (size_t index = 0; index < shape.size(); ++index) {
        const LitTriangles& lit = shape[index];
        const size_t first = faces.size();
        faces.resize(first + 2 * primitives[index].mesh.triangles.size());
        if (lit.pieces.empty() || !join_pieces(lit.pieces, lit.front, std::span(faces).subspan(first)) ||
            !join_pieces(lit.pieces, lit.back.empty() ? lit.front : lit.back, std::span(faces).subspan(first + 1))) {
            return std::nullopt;
        }
    }
    return faces;
}

}  // namespace gnomon::bake
