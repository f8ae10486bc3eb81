#pragma once

#include "render/frustum.h"
#include "render/gpu_lighting.h"
#include "render/picture_target.h"

namespace gnomon {

/// Where baked light or the mask comes from; the values are the shaders' FROM_ macros.
enum class LightSource { nothing, lightmap, probes, overview };

/// The static or the dynamic meshes in view, and how they are lit.
struct VisibleMeshes {
    const GpuMeshes* meshes = nullptr;
    Selection clusters;
    LightSource ambient = LightSource::nothing;
    LightSource mask = LightSource::nothing;
};

/// Draws the picture: depth first, so that each pixel is shaded once, then surfaces, sky and blended surfaces.
class ForwardPass {
public:
    struct Job {
        Toolkit& tools;
        const Frame& frame;
        GpuMaterials& materials;
        const GpuLighting& lighting;
        std::span<const VisibleMeshes> visible;
        MaskMode mode;
        PictureTarget& target;
    };

    /// The shadow maps are bound already.
    void draw(const Job& job);

private:
    gl::Buffer camera_{"camera"};
    gl::Handle no_vertices_ = gl::make_vertex_array("sky");
};

}  // namespace gnomon
