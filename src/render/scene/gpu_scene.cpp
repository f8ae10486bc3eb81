#include "render/scene/gpu_scene.h"
#include "render/scene/static_meshes.h"
#include "scene/geometry/pinholes.h"

namespace gnomon {
namespace {

CasterKinds caster_kinds_of(const Scene& scene) {
    CasterKinds kinds;
    for (const auto* instances : {&scene.static_instances, &scene.dynamic_instances}) {
        for (const MeshInstance& instance : *instances) {
            const Material& material = scene.materials[instance.material];
            kinds.glass |= instance.casts_shadows && material.is_glass();
            if (!instance.casts_shadows || material.is_glass() || !drawn_opacity(material).is_translucent()) continue;
            kinds.translucent = true;
            kinds.dynamic_translucent |= instances == &scene.dynamic_instances;
        }
    }
    return kinds;
}

}  // namespace

void GpuScene::update(const Frame& frame) {
    const Scene& scene = *frame.scene;
    const bool is_new = frame.scene != scene_;
    // A layout cuts triangles and changes the clusters, so an earlier one could show in a frame without a bake.
    const std::shared_ptr<const AtlasLayout> layout = frame.baked ? frame.baked->layout : nullptr;
    const bool uploads_statics = is_new || layout != layout_;
    if (is_new) {
        scene_.reset();  // If memory runs out below, the next frame starts over.
        materials.upload(scene);
        caster_kinds = caster_kinds_of(scene);
        poser_.upload(scene, dynamics);
        occluder_boxes_ = OccluderBoxes(scene);
        pinholes = pinholes_of(scene);
        boxes = static_boxes(scene);
        if (!scene.motion_bounds.empty()) boxes.push_back(scene.motion_bounds);
    }
    if (uploads_statics) {
        scene_.reset();
        layout_ = layout;
        upload_static_meshes(scene, layout_.get(), statics);
    }
    if (is_new || (scene.has_dynamic_instances() && frame.time != time_)) {
        poser_.pose(scene, frame.time, dynamics);
        occluders = occluder_boxes_.posed(scene, poser_.poses());
    }
    scene_ = frame.scene;
    time_ = frame.time;
}

}  // namespace gnomon
