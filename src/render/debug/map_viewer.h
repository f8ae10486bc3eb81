// The pictures and outlines of the viewer's shadow map display.
#pragma once

#include "render/renderer.h"
#include "render/shadows/frame_shadows.h"

namespace gnomon {

std::vector<MapOutline> outlines_of(const FrameShadows& shadows);

/// Draws a cascade, or a level of pages as the light sees it. The shadow maps are bound, and cascades are complete.
void draw_map_picture(PassContext& context, GpuScene& scene, FrameShadows& shadows, int level, MapPicture kind,
                      gl::Texture& picture);

}  // namespace gnomon
