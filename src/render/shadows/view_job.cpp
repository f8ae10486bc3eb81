#include "render/shadows/view_job.h"

namespace gnomon {

bool ViewJob::holds(const GpuMeshes& meshes) const {
    return view.casters != (&meshes == &scene.statics ? Casters::dynamic_only : Casters::static_only);
}

TileSet ViewJob::tiles_under(const GpuMeshes& meshes) const {
    TileSet tiles({view.resolution});
    const vec2 pad(margin());
    for (const Cluster& cluster : meshes.clusters()) {
        const Bounds box = view.footprint(cluster.bounds);
        if (cluster.casts_shadows) tiles.add_box(vec2(box.min) - pad, vec2(box.max) + pad);
    }
    return tiles;
}

ClusterList ViewJob::casters(const GpuMeshes& meshes, const TileSet& tiles, bool translucent) const {
    if (!holds(meshes)) return {};
    const vec2 pad(margin());
    return meshes.select([&](const Cluster& cluster) {
        const float opacity = shadow_opacity(scene.materials[cluster.material]).opacity;
        const bool is_blended = opacity < 1 && !format.holds_raw_depth();
        if (!cluster.casts_shadows || opacity == 0 || is_blended != translucent) return false;
        const Bounds box = view.footprint(cluster.bounds);
        return box.min.z < view.far_z && (view.pancakes || box.max.z >= view.near_z) &&
               tiles.touches_box(vec2(box.min) - pad, vec2(box.max) + pad);
    });
}

}  // namespace gnomon
