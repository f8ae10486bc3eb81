#pragma once

#include "render/pass_context.h"
#include "render/scene/gpu_scene.h"

namespace gnomon {

/// Subtracting the eye before the matrix keeps precision where it is needed, near the eye.
struct Projection {
    mat4 clip_from_eye{1};
    vec3 eye{0};

    /// Sets the two uniforms that every vertex shader of meshes has.
    void apply() const;
};

/// Draws meshes' depth, for the camera or for the sun, into whatever target is set.
struct DepthPass {
    Toolkit& tools;
    GpuMaterials& materials;
    Projection projection;
    int samples = 1;
    bool for_camera = false;         // Single-sided materials lose their backs, and translucent ones count as solid.
    bool solid_texels_only = false;  // Cuts out wherever the texture is not wholly opaque.
    float tolerance = 0;             // Metres by which simpler versions of the meshes may stray.

    void draw(const GpuMeshes& meshes, ClusterSpan clusters) const;

private:
    void use_program(bool cut_out, bool stochastic) const;
};

}  // namespace gnomon
