#include "render/scene/gpu_scene.h"

namespace gnomon {

void GpuScene::update(const Frame& frame) {
    const Scene& scene = *frame.scene;
    const bool is_new = frame.scene != scene_;
    if (is_new) {
        materials.upload(scene.materials);
        boxes = cluster_bounds(scene.static_meshes, scene.materials);
        if (!scene.motion_bounds.empty()) boxes.push_back(scene.motion_bounds);
    }

    // A frame without a bake does not read the lightmap's coordinates, so any will do.
    if (is_new || (frame.baked && frame.baked->layout != layout_)) {
        layout_ = frame.baked ? frame.baked->layout : nullptr;
        statics.upload(optimized_mesh_data(scene.static_meshes, scene.materials, layout_.get()));
    }
    if (is_new || (scene.moving && frame.time != time_)) {
        dynamics.upload(plain_mesh_data(dynamic_meshes_at(scene, frame.time)));
    }
    scene_ = frame.scene;
    time_ = frame.time;
}

}  // namespace gnomon
