// From the bake's layout, which follows placed and cut meshes, back to the models' own triangles.
#pragma once

#include "scene/baked/instanced_lighting.h"
#include "scene/model/model.h"
#include "scene/scene.h"

namespace gnomon::bake {

const std::vector<Primitive>& shape_of(const Scene& scene, const CopyKey& copy);

/// One for each static copy of a shape.
std::map<CopyKey, LitShape> lit_shapes(const Scene& scene, const AtlasLayout& layout);

/// The front and then the back of each triangle of each primitive. A back without UVs of its own repeats the front.
using Faces = std::vector<FacePlacement>;

/// The faces of the uncut triangles. None if the baker has divided a triangle between charts, or if the copy's scale
/// has collapsed a whole primitive.
std::optional<Faces> whole_faces(const LitShape& shape, const std::vector<Primitive>& primitives);

}  // namespace gnomon::bake
