// Moment shadow maps that fade into a baked shadowmask, for any engine with OpenGL 4.5 and GLM. MIT licence.
// docs/pipeline.md walks through it.
#pragma once

#include <functional>
#include <string>

#include "gnomon/shadows/filter.h"
#include "gnomon/shadows/fit.h"

namespace gnomon::shadows {

/// Called once for each map, with its depth buffer bound and cleared. Draw every caster with this matrix. The depth
/// test is on and face culling is off. Clip depth runs from 0 to 1 and is clamped, so do not cull at the near plane.
using DrawCasters = std::function<void(const glm::mat4& clip_from_world)>;

/// One light's shadows. Its OpenGL context must be current for every call, the destructor included.
class ShadowMaps {
public:
    explicit ShadowMaps(Loader loader);
    ~ShadowMaps();
    ShadowMaps(ShadowMaps&& other) noexcept;
    ShadowMaps& operator=(ShadowMaps&& other) noexcept;

    /// Fits, draws and filters the maps. `scene` bounds all surfaces. It may be empty, but tight boxes give sharper
    /// shadows that leak less; one that changes from frame to frame can make edges shimmer.
    ///
    /// All OpenGL state that the library changes is put back, also if `draw` throws. So is the program; whatever else
    /// `draw` changes, such as the vertex array, stays changed.
    void update(const Settings& settings, const Sun& sun, const Camera& camera, std::span<const Box> scene,
                const DrawCasters& draw);
    void update(const Settings& settings, const Spot& spot, const Camera& camera, std::span<const Box> scene,
                const DrawCasters& draw);

    /// Changes that texture unit and its sampler, that uniform block binding, and GL_UNIFORM_BUFFER.
    void bind(int texture_unit, int block_binding) const;

    /// As the last update placed them.
    std::span<const Map> maps() const;

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

/// Put it after a shader's `#version` line. It declares no uniforms, and defines
///
///     struct GnomonShadows
///     float gnomon_visibility(GnomonShadows shadows, sampler2DArray maps, vec3 position, vec3 normal,
///                             vec3 face_normal, float mask)
std::string lookup_glsl();

}  // namespace gnomon::shadows
