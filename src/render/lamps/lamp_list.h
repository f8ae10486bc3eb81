// The lamps of a frame: its live lights other than the sun. Nothing here calls OpenGL.
#pragma once

#include "render/frame.h"
#include "render/scene/gpu_scene.h"
#include "render/shadows/shadow_view.h"
#include "render/uniforms.h"

namespace gnomon {

/// All of a lamp that its stored pages depend on.
struct LampPose {
    std::optional<LampEye> eye;  // None for a directional light,
    dmat3 light_from_scene{1};   // which has this instead.

    int face_count() const { return eye ? glsl::cube_faces : 1; }

    /// `view`, in the light space of one face.
    ShadowView facing(int face, ShadowView view = {}) const;

    bool operator==(const LampPose&) const = default;
};

struct Lamp {
    int index = 0;  // Among the frame's lights.
    glsl::LightUniforms uniforms{};
    LampPose pose;
    double cone_angle = std::numbers::pi;  // Radians from its axis to the last of its light.
    bool mask_has_gaps = true;             // Some lightmapped surface in its light has no mask for it.

    bool has_maps() const { return uniforms.first_space >= 0; }

    /// It may light any point.
    bool is_unbounded() const { return !pose.eye || (uniforms.range == 0 && cone_angle >= std::numbers::pi); }
};

/// The unbounded ones come first. A view that shows a lamp's visibility ignores that lamp's range and cone.
std::vector<Lamp> lamps_of(const Frame& frame, const GpuScene& scene);

/// In metres. Nothing nearer to a lamp casts a shadow.
float lamp_near_plane(const Scene& scene);

}  // namespace gnomon
