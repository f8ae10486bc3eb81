#include "io/assimp/assimp.h"

#include <assimp/commonMetaData.h>
#include <assimp/postprocess.h>
#include <assimp/version.h>

#include <assimp/Importer.hpp>

#include "core/error.h"
#include "core/text.h"
#include "io/assimp/assimp_parts.h"
#include "io/read_model.h"
#include "scene/model/model_limits.h"

namespace gnomon::assimp {
namespace {

template <typename Value>
Value metadata_or(const aiScene& scene, const char* key, Value value) {
    if (scene.mMetaData != nullptr) scene.mMetaData->Get(key, value);
    return value;
}

/// From an FBX file's own axes and unit. Assimp's versions differ in how much of this they apply.
dmat4 model_from_fbx(const aiScene& scene) {
    dmat3 rows(0);
    for (int axis = 0; const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const int source = std::clamp(metadata_or(scene, name.c_str(), axis), 0, 2);
        rows[axis++][source] = metadata_or(scene, (name + "Sign").c_str(), 1) < 0 ? -1 : 1;
    }
    const double centimetres =
        metadata_or(scene, "UnitScaleFactor", double{metadata_or(scene, "UnitScaleFactor", 1.0F)});
    return {(glm::determinant(rows) != 0 ? glm::transpose(rows) : dmat3(1)) *
            (centimetres > 0 ? centimetres / 100 : 0.01)};
}

dmat4 root_transform(const Source& source) {
    if (source.format == ".fbx") return model_from_fbx(source.scene);
    // Neither of these formats names its axes. CAD programs and Blender have Z up.
    const bool is_z_up = source.format == ".stl" || (source.format == ".ply" && source.is_from_blender);
    return is_z_up ? dmat4(dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0)) : matrix_of(source.scene.mRootNode->mTransformation);
}

/// Parents first. Returns Assimp's node for each.
std::vector<const aiNode*> add_nodes(Source& source, Model& model) {
    const std::string name = to_utf8(source.context.file);
    std::vector<const aiNode*> nodes{source.scene.mRootNode};
    std::vector<size_t> depths{1};
    model.nodes.push_back({.matrix = root_transform(source)});
    GeometryCounter counter;
    for (size_t index = 0; index < nodes.size(); ++index) {
        const aiNode& node = *nodes[index];
        source.nodes.try_emplace(node.mName.C_Str(), static_cast<int>(index));
        if (depths[index] > limits::node_depth)
            fail("{}: its nodes nest over the limit of {} deep", name, limits::node_depth);
        for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
            if (mesh >= source.scene.mNumMeshes) fail("{}: is damaged: there is no mesh {}", name, mesh);
            const aiMesh& drawn = *source.scene.mMeshes[mesh];
            counter.add(drawn.mNumFaces, size_t{drawn.mNumVertices} * (1 + drawn.mNumAnimMeshes), 1, name);
        }
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
            nodes.push_back(child);
            depths.push_back(depths[index] + 1);
            model.nodes.push_back({.name = child->mName.C_Str(),
                                   .parent = static_cast<int>(index),
                                   .matrix = matrix_of(child->mTransformation)});
        }
    }
    return nodes;
}

/// Assimp 5.4 binds an FBX skin with the transform of the mesh's parent alone, in place of the mesh's whole one.
void mend_bind_matrices(const Source& source, const aiNode& node, Skin& skin) {
    if (source.format != ".fbx" || aiGetVersionMajor() != 5 || aiGetVersionMinor() != 4) return;
    const std::string pivot_prefix = fmt::format("{}_$AssimpFbx$", node.mName.C_Str());
    const aiNode* parent = node.mParent;
    while (parent != nullptr && std::string_view(parent->mName.C_Str()).starts_with(pivot_prefix))
        parent = parent->mParent;
    dmat4 correction(1);
    for (const aiNode* each = &node; each->mParent != nullptr; each = each->mParent)
        correction = matrix_of(each->mTransformation) * correction;
    if (parent != nullptr && parent->mParent != nullptr)
        correction = glm::inverse(matrix_of(parent->mTransformation)) * correction;
    for (dmat4& matrix : skin.joint_from_mesh) matrix *= correction;
}

Model convert(Source& source) {
    Model model;
    const std::vector<const aiNode*> nodes = add_nodes(source, model);
    model.materials = read_materials(source);
    std::map<std::vector<unsigned>, Node> shapes;  // By their meshes.
    for (size_t index = 0; index < nodes.size(); ++index) {
        const std::span meshes(nodes[index]->mMeshes, nodes[index]->mNumMeshes);
        if (meshes.empty()) continue;
        const auto [entry, is_new] = shapes.try_emplace(std::vector(meshes.begin(), meshes.end()));
        if (is_new) entry->second = add_shape(source, entry->first, model);
        if (is_new && entry->second.skin >= 0) mend_bind_matrices(source, *nodes[index], model.skins.back());
        Node& node = model.nodes[index];
        std::tie(node.shape, node.skin, node.weights) =
            std::tie(entry->second.shape, entry->second.skin, entry->second.weights);
    }
    add_lights_and_cameras(source, model);
    add_animations(source, model);
    return model;
}

}  // namespace
}  // namespace gnomon::assimp

gnomon::Model gnomon::read_with_assimp(ImportContext& context) {
    const std::string name = to_utf8(context.file), format = lower_case_extension(context.file);
    const std::string file = read_file(context.file);
    const std::string_view bytes = format == ".dae" ? text_of(file, name) : file;
    if (bytes.empty()) fail("{}: is empty", name);
    if (format == ".ply") assimp::check_ply(bytes, name);
    if (format == ".dae") assimp::check_collada(bytes, name);

    Assimp::Importer importer;
    constexpr float crease_degrees = 40;  // As for OBJ.
    importer.SetPropertyFloat(AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, crease_degrees);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    // These two formats take their indices from the file unchecked.
    const unsigned checks = format == ".ply" || format == ".stl" ? unsigned{aiProcess_ValidateDataStructure} : 0;
    const aiScene* scene = importer.ReadFileFromMemory(
        bytes.data(), bytes.size(), checks | aiProcess_GenSmoothNormals | aiProcess_JoinIdenticalVertices,
        format.c_str() + 1);
    if (scene == nullptr || scene->mRootNode == nullptr) {
        constexpr size_t longest = 200;
        const std::string cause = printable(std::string_view(importer.GetErrorString()).substr(0, longest));
        fail("{}: cannot be read as {}{}", name, format, cause.find("$$$") == std::string::npos ? ": " + cause : "");
    }
    constexpr size_t header_bytes = 256;
    const std::string maker = format == ".ply"
                                  ? std::string(bytes.substr(0, header_bytes))
                                  : assimp::metadata_or(*scene, AI_METADATA_SOURCE_GENERATOR, aiString()).C_Str();
    assimp::Source source{*scene, context, format, maker.find("Blender") != std::string::npos};
    return assimp::convert(source);
}
