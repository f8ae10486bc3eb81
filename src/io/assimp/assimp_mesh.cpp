#include "core/error.h"
#include "io/assimp/assimp_parts.h"
#include "io/polygon.h"
#include "scene/model/model_limits.h"

namespace gnomon::assimp {
namespace {

void add_faces(const aiMesh& mesh, std::string_view file, Primitive& primitive) {
    std::vector<dvec3> points;
    std::vector<uvec3> triangles;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices < 3) continue;
        if (face.mNumIndices > limits::polygon_corners)
            fail("{}: a face of {} corners is over the limit of {}", file, face.mNumIndices, limits::polygon_corners);
        points.clear();
        for (const unsigned vertex : std::span(face.mIndices, face.mNumIndices)) {
            if (vertex >= mesh.mNumVertices) fail("{}: is damaged: there is no vertex {}", file, vertex);
            points.push_back(primitive.positions[vertex]);
        }
        triangulate(points, triangles);
        for (const uvec3& t : triangles)
            primitive.mesh.triangles.emplace_back(face.mIndices[t.x], face.mIndices[t.y], face.mIndices[t.z]);
    }
}

Primitive primitive_of(const aiMesh& source, std::string_view file) {
    Primitive primitive;
    Mesh& mesh = primitive.mesh;
    mesh.name = source.mName.C_Str();
    mesh.material = static_cast<int>(source.mMaterialIndex);
    for (unsigned vertex = 0; vertex < source.mNumVertices; ++vertex) {
        primitive.positions.push_back(vector_of(source.mVertices[vertex]));
        if (source.HasNormals()) mesh.normals.emplace_back(vector_of(source.mNormals[vertex]));
        for (unsigned set = 0; std::vector<vec2> * uvs : {&mesh.uvs, &mesh.second_uvs}) {
            if (const aiVector3D* given = source.mTextureCoords[set++])
                uvs->emplace_back(given[vertex].x, 1 - given[vertex].y);
        }
        if (!source.HasVertexColors(0)) continue;
        const aiColor4D& color = source.mColors[0][vertex];
        mesh.colors.emplace_back(linear_from_srgb(color.r), linear_from_srgb(color.g), linear_from_srgb(color.b), 1);
    }
    add_faces(source, file, primitive);
    for (const aiAnimMesh* morph : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
        MorphTarget& target = primitive.targets.emplace_back();
        for (unsigned vertex = 0; morph->mNumVertices == source.mNumVertices && vertex < source.mNumVertices;
             ++vertex) {
            if (morph->HasPositions())
                target.positions.emplace_back(vector_of(morph->mVertices[vertex] - source.mVertices[vertex]));
            if (morph->HasNormals() && source.HasNormals())
                target.normals.emplace_back(vector_of(morph->mNormals[vertex] - source.mNormals[vertex]));
        }
    }
    return primitive;
}

void add_bones(const Source& source, const aiMesh& mesh, Primitive& primitive, Skin& skin) {
    constexpr size_t most_influences = 16;
    std::vector<size_t> counts(mesh.mNumVertices);
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        const int node = source.node_named(bone->mName);
        if (node < 0) continue;
        const auto joint = static_cast<size_t>(std::ranges::find(skin.joints, node) - skin.joints.begin());
        if (joint == skin.joints.size()) {
            skin.joints.push_back(node);
            skin.joint_from_mesh.push_back(matrix_of(bone->mOffsetMatrix));
        }
        for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
            if (weight.mVertexId >= counts.size() || !(weight.mWeight > 0) ||
                counts[weight.mVertexId] == most_influences)
                continue;
            const size_t slot = counts[weight.mVertexId]++;
            if (slot / 4 == primitive.influences.size()) primitive.influences.emplace_back(counts.size());
            Influence& influence = primitive.influences[slot / 4][weight.mVertexId];
            influence.joints[static_cast<int>(slot % 4)] = joint;
            influence.weights[static_cast<int>(slot % 4)] = std::min(weight.mWeight, 1.0F);
        }
    }
}

/// glTF wants the weights of every vertex of a skinned mesh to sum to 1.
void normalise_weights(Primitive& primitive) {
    if (primitive.influences.empty()) primitive.influences.emplace_back(primitive.positions.size());
    for (size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
        float sum = 0;
        for (const std::vector<Influence>& set : primitive.influences) sum += glm::dot(set[vertex].weights, vec4(1));
        if (sum == 0) sum = primitive.influences.front()[vertex].weights.x = 1;
        for (std::vector<Influence>& set : primitive.influences) set[vertex].weights /= sum;
    }
}

}  // namespace

Node add_shape(const Source& source, std::span<const unsigned> meshes, Model& model) {
    const std::string file = to_utf8(source.context.file);
    Node node{.shape = static_cast<int>(model.shapes.size())};
    std::vector<Primitive>& shape = model.shapes.emplace_back();
    Skin skin;
    for (const unsigned index : meshes) {
        const aiMesh& mesh = *source.scene.mMeshes[index];
        if (mesh.mMaterialIndex >= model.materials.size())
            fail("{}: is damaged: there is no material {}", file, mesh.mMaterialIndex);
        add_bones(source, mesh, shape.emplace_back(primitive_of(mesh, file)), skin);
        node.weights.resize(std::max<size_t>(node.weights.size(), mesh.mNumAnimMeshes));
    }
    for (Primitive& primitive : shape) primitive.targets.resize(node.weights.size());
    if (skin.joints.empty()) return node;
    std::ranges::for_each(shape, normalise_weights);
    node.skin = static_cast<int>(model.skins.size());
    model.skins.push_back(std::move(skin));
    return node;
}

}  // namespace gnomon::assimp
