#pragma once

#include "io/read_model.h"
#include "scene/light/sky.h"
#include "scene/scene.h"
#include "workflow/first_picture/hints.h"

namespace gnomon {

/// By the name's extension.
bool is_scene_file(const Path& file);

/// `open_scene` resolves its lights, as scene/light/resolve_lights.h describes.
struct OpenScene {
    Path file;
    std::vector<std::string> overrides;
    SceneDescription description;  // Complete: it has a camera, and the lights and cameras of the model files.
    std::shared_ptr<const Scene> scene;
    Sky sky;
    Warnings warnings;
    std::vector<Hint> hints;
};

/// Opens a scene file, or a bare model with a sun, cameras, a ground and distances that suit it. `overrides` are
/// KEY=VALUE; `ground=false` leaves out every ground.
/// If `earlier` has the same models or sky, they are shared and not read again, and their warnings are not repeated.
OpenScene open_scene(const Path& file, std::span<const std::string> overrides = {}, const OpenScene* earlier = nullptr);

/// By name or index; the first if `name` is empty.
const Camera& camera_named(const OpenScene& open, std::string_view name);

/// The same scene less its grounds, as `info` counts it and an export holds it. Fails if it has nothing else.
OpenScene without_grounds(OpenScene open);

}  // namespace gnomon
