#pragma once

#include "scene/scene.h"
#include "scene/sky.h"

namespace gnomon {

struct OpenScene {
    Path file;
    std::vector<std::string> overrides;
    SceneDescription description;  // Complete: it has a camera, and the lights and cameras of the model files.
    std::shared_ptr<const Scene> scene;
    Sky sky;
    Warnings warnings;
};

/// Opens a scene file, or a bare model with a sun, camera and distances that suit it. `overrides` are KEY=VALUE.
/// If `earlier` has the same models or sky, they are shared and not read again, and their warnings are not repeated.
OpenScene open_scene(const Path& file, std::span<const std::string> overrides = {}, const OpenScene* earlier = nullptr);

/// By name or index; the first if `name` is empty.
const Camera& camera_named(const OpenScene& open, std::string_view name);

/// The camera moved along its line of sight until the scene fills the picture.
Camera framing(Camera camera, const Scene& scene, ivec2 picture_size);

}  // namespace gnomon
