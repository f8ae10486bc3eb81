#include "render/shadows/view_job.h"

namespace gnomon {

bool ViewJob::holds(const GpuMeshes& meshes) const {
    if (&meshes == &scene.statics) return view.casters != Casters::dynamic_only;
    return view.casters != Casters::static_only;
}

ClusterList ViewJob::casters(const GpuMeshes& meshes, const TileSet& tiles, bool translucent) const {
    if (!holds(meshes) || (translucent && !scene.caster_kinds.translucent)) return {};
    const vec2 pad(margin());
    return meshes.select([&](const Cluster& cluster) {
        const Material& material = scene.materials[cluster.material];
        const ShadowOpacity rule = drawn_opacity(material);
        if (!cluster.casts_shadows || rule.opacity == 0 || material.is_glass()) return false;
        // A blended texture has both opaque and translucent parts.
        const bool dithers = format.holds_raw_depth();
        if (translucent ? dithers || !rule.is_translucent() : !dithers && rule.opacity < 1) return false;
        const Bounds box = view.footprint(cluster.bounds);
        return box.min.z < view.far_z && (view.pancakes || box.max.z >= view.near_z) &&
               tiles.touches_box(vec2(box.min) - pad, vec2(box.max) + pad, box.min.z);
    });
}

ClusterList ViewJob::glass(const GpuMeshes& meshes, const TileSet& tiles) const {
    if (!holds(meshes) || !scene.caster_kinds.glass) return {};
    const vec2 pad(margin());
    return meshes.select([&](const Cluster& cluster) {
        const Material& material = scene.materials[cluster.material];
        if (!cluster.casts_shadows || !material.is_glass() || shadow_opacity(material).opacity == 0) return false;
        const Bounds box = view.footprint(cluster.bounds);
        return box.min.z < view.far_z && tiles.touches_box(vec2(box.min) - pad, vec2(box.max) + pad, box.min.z);
    });
}

}  // namespace gnomon
