#include <assimp/version.h>

#include "io/assimp/assimp_parts.h"
#include "io/classic_material.h"
#include "io/gltf/gltf.h"

namespace gnomon::assimp {
namespace {

/// Adds a node under the named one, whose -Z is `forward` there and whose Y is `up`. Returns its index, or -1.
int add_mount(const Source& source, const aiString& name, const dvec3& forward, const dvec3& up, Model& model) {
    const int parent = source.node_named(name);
    if (parent < 0) return -1;
    model.nodes.push_back(
        {.name = name.C_Str(), .parent = parent, .matrix = dmat4(dmat3(glm::cross(forward, up), up, -forward))});
    return static_cast<int>(model.nodes.size()) - 1;
}

Light light_of(const Source& source, const aiLight& given) {
    constexpr double max_intensity = 1e9;  // As for glTF.
    Light light{.name = given.mName.C_Str(), .bake = LightBake::automatic};
    const aiColor3D& color = given.mColorDiffuse;
    light.color = clamped_color({color.r, color.g, color.b}, max_intensity);
    light.intensity = std::max({light.color.r, light.color.g, light.color.b});
    light.color = light.intensity > 0 ? light.color / light.intensity : dvec3(1);
    if (given.mType == aiLightSource_DIRECTIONAL) return light;
    light.type = given.mType == aiLightSource_SPOT ? LightType::spot : LightType::point;
    light.size = bulb_size;
    if (source.is_from_blender) light.intensity /= 4 * pi;  // It writes watts.
    // Both formats give whole angles. Collada has only one, which Assimp passes as the inner.
    light.angle = clamped_number(
        glm::degrees(source.format == ".dae" ? given.mAngleInnerCone : given.mAngleOuterCone) / 2, 0.1, 90);
    light.inner_angle =
        source.format == ".dae" ? 0 : clamped_number(glm::degrees(given.mAngleInnerCone) / 2, 0, light.angle);
    return light;
}

Camera camera_of(const Source& source, const aiCamera& given) {
    constexpr double usual_aspect = 16.0 / 9;
    // Assimp documents half the angle. It gives the whole for Collada, and before version 5.3 for FBX too.
    const bool is_whole =
        source.format == ".dae" || std::pair(aiGetVersionMajor(), aiGetVersionMinor()) < std::pair(5U, 3U);
    const double half_angle = is_whole ? given.mHorizontalFOV / 2 : given.mHorizontalFOV;
    const double half_height = std::tan(half_angle) / (given.mAspect > 0 ? given.mAspect : usual_aspect);
    return {.name = given.mName.C_Str(), .fov = clamped_number(2 * glm::degrees(std::atan(half_height)), 1, 170)};
}

}  // namespace

// FBX's lights shine along their node's -Y, and its cameras look along +X. Collada's are as glTF's.
void add_lights_and_cameras(const Source& source, Model& model) {
    const bool is_fbx = source.format == ".fbx";
    const dvec3 ahead(0, 0, -1), up(0, 1, 0);
    for (const aiLight* light : std::span(source.scene.mLights, source.scene.mNumLights)) {
        if (light->mType == aiLightSource_AMBIENT) continue;
        const int node = add_mount(source, light->mName, is_fbx ? -up : ahead, is_fbx ? ahead : up, model);
        if (node >= 0) model.lights.push_back({light_of(source, *light), node});
    }
    for (const aiCamera* camera : std::span(source.scene.mCameras, source.scene.mNumCameras)) {
        const int node = add_mount(source, camera->mName, is_fbx ? dvec3(1, 0, 0) : ahead, up, model);
        if (node >= 0) model.cameras.push_back({camera_of(source, *camera), node});
    }
}

}  // namespace gnomon::assimp
