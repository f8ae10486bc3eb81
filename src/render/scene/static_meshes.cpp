#include "render/scene/static_meshes.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <map>

#include "core/parallel.h"
#include "scene/model/model.h"

namespace gnomon {
namespace {

// A smaller mesh makes too small a draw, and merging fewer triangles than this costs under a megabyte.
constexpr size_t fewest_instanced_triangles = 32;
constexpr size_t fewest_saved_triangles = 8192;
constexpr size_t fewest_copies = 8;

/// Indices into Scene::static_instances.
struct Partition {
    std::vector<size_t> merged;
    std::vector<std::vector<size_t>> instanced;  // The copies of each mesh.
};

/// Neighbours in the list are then culled together.
std::vector<size_t> in_spatial_order(const Scene& scene, const std::vector<size_t>& copies) {
    std::vector<vec3> centres;
    centres.reserve(copies.size());
    for (const size_t index : copies) centres.push_back(scene.static_instances[index].bounds.centre());
    std::vector<uint32_t> places(copies.size());
    meshopt_spatialSortRemap(places.data(), &centres.front().x, centres.size(), sizeof(vec3));
    std::vector<size_t> sorted(copies.size());
    for (size_t i = 0; i < copies.size(); ++i) sorted[places[i]] = copies[i];
    return sorted;
}

Partition partition_instances(const Scene& scene, const AtlasLayout* layout) {
    Partition partition;
    std::map<int, std::vector<size_t>> by_mesh;
    for (size_t index = 0; index < scene.static_instances.size(); ++index) {
        const MeshInstance& instance = scene.static_instances[index];
        const size_t triangles = scene.meshes[instance.mesh].primitive->mesh.triangles.size();
        // The baker may have split some of this copy's triangles, or left out collapsed ones.
        const bool has_same_triangles =
            layout == nullptr || (!layout->meshes[index].cut && layout->meshes[index].front.size() == triangles);
        const bool can_share = !instance.deforms && has_same_triangles && triangles >= fewest_instanced_triangles;
        (can_share ? by_mesh[instance.mesh] : partition.merged).push_back(index);
    }
    for (auto& [mesh, copies] : by_mesh) {
        const size_t saved = (copies.size() - 1) * scene.meshes[mesh].primitive->mesh.triangles.size();
        if (copies.size() >= fewest_copies && saved >= fewest_saved_triangles) {
            partition.instanced.push_back(in_spatial_order(scene, copies));
        } else {
            partition.merged.insert(partition.merged.end(), copies.begin(), copies.end());
        }
    }
    std::ranges::sort(partition.merged);
    return partition;
}

std::vector<Mesh> placed_meshes(const Scene& scene, std::span<const size_t> instances) {
    std::vector<Mesh> meshes(instances.size());
    parallel_for(meshes.size(),
                 [&](size_t i) { meshes[i] = placed_static_mesh(scene, scene.static_instances[instances[i]]); });
    return meshes;
}

float widest_cluster(const Scene& scene) {
    constexpr float widest_share = 1.0F / 16;
    Bounds all;
    for (const MeshInstance& instance : scene.static_instances) all.add(instance.bounds);
    return widest_share * all.diagonal();
}

/// Collects the instanced meshes beside the merged ones.
struct Copies {
    MeshData data;
    std::vector<InstanceTransform> transforms{transform_of({})};  // The first is for the merged meshes.

    void add(const Scene& scene, const AtlasLayout* layout, std::span<const size_t> copies, LightmapTable& table) {
        const MeshInstance& first = scene.static_instances[copies.front()];
        const Mesh mesh = local_mesh(scene, first);
        std::vector<DynamicPose> poses;
        std::vector<LightmapTable::Copy> lit;
        for (const size_t index : copies) {
            poses.push_back(rigid_pose(scene.meshes[first.mesh], scene.static_instances[index].pose));
            if (layout != nullptr) lit.push_back({&layout->meshes[index], poses.back().mirrored});
        }
        const LightmapTable::Entries entries = table.add(lit);
        const MeshLayout* numbers = &entries.numbers;
        const std::vector<Cluster> shared =
            append_geometry(data, optimized_mesh_data({&mesh, 1}, scene.materials, {&numbers, 1}, infinity));

        // The copies of a cluster follow each other, so that one command draws them all.
        for (const Cluster& part : shared) {
            for (size_t copy = 0; copy < copies.size(); ++copy) {
                const MeshInstance& instance = scene.static_instances[copies[copy]];
                Cluster& cluster = data.clusters.emplace_back(part);
                transform_cluster(cluster, poses[copy]);
                cluster.instance = static_cast<int>(transforms.size() + copy);
                cluster.material = instance.material;
                cluster.casts_shadows = instance.casts_shadows;
            }
        }
        for (size_t copy = 0; copy < copies.size(); ++copy) {
            transforms.push_back(transform_of(poses[copy]));
            if (!lit.empty()) transforms.back().first_entry = static_cast<int>(entries.first + copy * entries.count);
        }
    }
};

}  // namespace

void upload_static_meshes(const Scene& scene, const AtlasLayout* layout, GpuMeshes& meshes) {
    const Partition partition = partition_instances(scene, layout);
    // The baker's cuts add triangles and keep them from being simplified, so a cut mesh casts its shadow uncut.
    struct Batch {
        std::vector<Mesh> meshes;
        std::vector<const MeshLayout*> layouts;
    } whole, cut;
    std::vector<Mesh> merged = placed_meshes(scene, partition.merged);
    for (size_t i = 0; i < merged.size(); ++i) {
        const MeshLayout* own = layout != nullptr ? &layout->meshes[partition.merged[i]] : nullptr;
        Batch& batch = own != nullptr && own->cut && merged[i].casts_shadows ? cut : whole;
        batch.meshes.push_back(std::move(merged[i]));
        if (own != nullptr) batch.layouts.push_back(own);
    }
    const float widest = widest_cluster(scene);
    Copies all{optimized_mesh_data(whole.meshes, scene.materials, whole.layouts, widest)};
    for (Cluster caster : append_geometry(all.data, optimized_mesh_data(cut.meshes, scene.materials, {}, widest))) {
        caster.is_seen = false;
        all.data.clusters.push_back(caster);
    }
    for (Mesh& mesh : cut.meshes) mesh.casts_shadows = false;
    for (Cluster seen :
         append_geometry(all.data, optimized_mesh_data(cut.meshes, scene.materials, cut.layouts, widest))) {
        seen.has_uncut_caster = true;
        all.data.clusters.push_back(seen);
    }
    meshes.lightmap_table = {};
    for (const std::vector<size_t>& copies : partition.instanced) all.add(scene, layout, copies, meshes.lightmap_table);
    std::ranges::stable_sort(all.data.clusters, {}, &Cluster::material);
    if (partition.instanced.empty()) all.transforms.clear();
    meshes.upload(std::move(all.data), GL_STATIC_DRAW, std::move(all.transforms));
    meshes.lightmap_table.upload();
}

std::vector<Bounds> static_boxes(const Scene& scene) {
    const Partition partition = partition_instances(scene, nullptr);
    std::vector<Bounds> boxes =
        cluster_bounds(placed_meshes(scene, partition.merged), scene.materials, widest_cluster(scene));
    for (const std::vector<size_t>& copies : partition.instanced) {
        for (const size_t index : copies) boxes.push_back(scene.static_instances[index].bounds);
    }
    return boxes;
}

}  // namespace gnomon
