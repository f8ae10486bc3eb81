#pragma once

#include "render/pass_context.h"
#include "render/scene/gpu_scene.h"

namespace gnomon {

/// Vertices are made relative to the eye before the matrix is applied, which keeps them precise near the eye.
struct Projection {
    mat4 clip_from_eye{1};
    vec3 eye{0};
    std::optional<vec3> radial_depth;  // For point and spot lights: see shaders/scene/radial_depth.glsl.

    /// Sets the uniforms that every vertex shader of meshes has.
    void apply() const;
};

/// Draws meshes' depth, for the camera or for a light, into the bound framebuffer.
struct DepthPass {
    PassContext& context;
    GpuMaterials& materials;
    Projection projection;
    int samples = 1;
    bool for_camera = false;  // Culls the backs of single-sided materials, and draws translucent ones as opaque.
    bool opaque_texels_only = false;  // Discards wherever the texture is not fully opaque.
    /// Translucent casters cover their share of the texels, and not only where they are opaque. For the camera, distant
    /// cut-outs cover their share of the samples.
    bool dithers = false;
    bool shows_specks = false;  // A cut-out's holes and strands take a sample, however small they are.
    float tolerance = 0;        // Metres by which a level of detail may differ from the full mesh.
    const gl::Buffer* culled_positions = nullptr;  // See TriangleCuller.
    const gl::Buffer* culled_vertices = nullptr;

    void draw(const GpuMeshes& meshes, ClusterSpan clusters) const;
    /// As if they were opaque and had no holes.
    void draw_solid(const GpuMeshes& meshes, ClusterSpan clusters) const;

private:
    void use_program(const GpuMeshes& meshes, bool alpha_tested, bool dithered, bool transmission_tested = false) const;
};

}  // namespace gnomon
