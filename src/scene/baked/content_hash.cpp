#include "scene/baked/content_hash.h"

#include <map>

#include "scene/model/model.h"

namespace gnomon {
namespace {

Hash hash_of(const Material& material, std::map<const Image<Rgba8>*, Hash>& images) {
    Hash hash;
    hash.add(material.base_color).add(material.emission).add(material.metallic).add(material.roughness);
    hash.add(material.specular).add(material.alpha_mode).add(material.alpha_cutoff).add(material.double_sided);
    hash.add(material.normal_scale)
        .add(material.alpha_from_vertices)
        .add(material.transmission)
        .add(material.clearcoat);
    for (const TextureUse* use :
         {&material.base_color_texture, &material.emission_texture, &material.metallic_roughness_texture,
          &material.normal_texture, &material.transmission_texture}) {
        const auto [entry, is_new] = images.try_emplace(use->image.get());
        if (is_new && use->image) entry->second.add(use->image->size()).add(use->image->pixels);
        hash.add(entry->second).add(use->second_uv_set).add(use->uv_transform);
        hash.add(use->wrap_u).add(use->wrap_v).add(use->nearest);
    }
    return hash;
}

Hash hash_of(const Primitive& primitive) {
    const Mesh& mesh = primitive.mesh;
    Hash hash;
    hash.add(mesh.triangles).add(primitive.positions).add(mesh.normals).add(primitive.flat).add(mesh.colors);
    hash.add(mesh.uvs)
        .add(mesh.second_uvs)
        .add(mesh.lightmap_uvs)
        .add(mesh.back_uvs)
        .add(mesh.flags)
        .add(mesh.tangents);
    hash.add(primitive.targets.size());
    for (const MorphTarget& target : primitive.targets)
        hash.add(target.positions).add(target.normals).add(target.colors);
    for (const std::vector<Influence>& set : primitive.influences) hash.add(set);
    return hash;
}

}  // namespace

Hash hash_static_content(const Scene& scene) {
    std::map<const Image<Rgba8>*, Hash> images;
    std::vector<std::optional<Hash>> materials(scene.materials.size());
    std::vector<std::optional<Hash>> meshes(scene.meshes.size());
    Hash hash;
    hash.add(scene.origin);
    for (const MeshInstance& instance : scene.static_instances) {
        std::optional<Hash>& material = materials[instance.material];
        std::optional<Hash>& mesh = meshes[instance.mesh];
        if (!material) material = hash_of(scene.materials[instance.material], images);
        if (!mesh) mesh = hash_of(*scene.meshes[instance.mesh].primitive);
        hash.add(*material).add(*mesh).add(instance.casts_shadows);
        hash.add(instance.pose.scene_from_mesh).add(instance.pose.morph_weights).add(instance.pose.joint_matrices);
    }
    return hash;
}

}  // namespace gnomon
