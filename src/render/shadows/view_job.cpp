#include "render/shadows/view_job.h"

namespace gnomon {
namespace {

/// Whether a caster in a scene-space box can reach the tiles.
auto box_test(const ViewJob& job, const TileSet& tiles, bool keeps_near_casters) {
    return [&view = job.view, &tiles, pad = vec2(job.margin()), keeps_near_casters](const Bounds& bounds) {
        const Bounds box = view.footprint(bounds);
        return box.min.z < view.far_z && (keeps_near_casters || box.max.z >= view.near_z) &&
               tiles.touches_box(vec2(box.min) - pad, vec2(box.max) + pad, box.min.z);
    };
}

}  // namespace

bool ViewJob::holds(const GpuMeshes& meshes) const {
    if (&meshes == &scene.statics) return view.casters != Casters::dynamic_only;
    return view.casters != Casters::static_only;
}

ClusterList ViewJob::casters(const GpuMeshes& meshes, const TileSet& tiles, bool translucent) const {
    if (!holds(meshes) || (translucent && !scene.caster_kinds.translucent)) return {};
    return meshes.select(box_test(*this, tiles, view.pancakes), [&](const Cluster& cluster) {
        const Material& material = scene.materials[cluster.material];
        const ShadowOpacity rule = drawn_opacity(material);
        if (!cluster.casts_shadows || rule.opacity == 0 || material.is_glass()) return false;
        // A blended texture has both opaque and translucent parts.
        const bool dithers = format.holds_raw_depth();
        return translucent ? !dithers && rule.is_translucent() : dithers || rule.opacity >= 1;
    });
}

ClusterList ViewJob::glass(const GpuMeshes& meshes, const TileSet& tiles) const {
    if (!holds(meshes) || !scene.caster_kinds.glass) return {};
    return meshes.select(box_test(*this, tiles, true), [&](const Cluster& cluster) {
        const Material& material = scene.materials[cluster.material];
        return cluster.casts_shadows && material.is_glass() && shadow_opacity(material).opacity != 0;
    });
}

}  // namespace gnomon
