// What the viewer shows of the shadows' workings: its pixel inspector, and its pictures of the maps.
#pragma once

#include "render/renderer.h"
#include "render/shadows/frame_shadows.h"

namespace gnomon {

/// The data behind the viewer's pixel inspector, for the frame's shown light. On pages it is that of the darker of the
/// static and the dynamic casters, whose pages it adds to the table. The shadows are bound, and cascades are complete.
std::optional<Inspection> inspect_point(PassContext& context, const Frame& frame, GpuScene& scene,
                                        FrameShadows& shadows, const vec3& position, const vec3& normal);

std::vector<MapOutline> outlines_of(const FrameShadows& shadows);

/// Draws a cascade, or a level of pages as the light sees it. The shadow maps are bound, and cascades are complete.
void draw_map_picture(PassContext& context, GpuScene& scene, FrameShadows& shadows, int level, MapPicture kind,
                      gl::Texture& picture);

}  // namespace gnomon
