#pragma once

#include "scene/scene.h"

namespace gnomon {

/// The value of Scene::content. It hashes each mesh, material and image once, however often it is placed. Names and
/// indices do not count, so adding or editing a dynamic model leaves it the same.
Hash hash_static_content(const Scene& scene);

}  // namespace gnomon
