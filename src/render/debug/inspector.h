// The data behind the viewer's pixel inspector and map viewer. The shadow maps must be complete and bound.
#pragma once

#include "render/debug/inspection.h"
#include "render/renderer.h"
#include "render/shadows/shadow_plan.h"

namespace gnomon {

std::optional<Inspection> inspect_point(PassContext& context, const MapSet& maps, const vec3& position,
                                        const vec3& normal);

void draw_map_picture(PassContext& context, const MapSet& maps, int cascade, MapPicture kind, gl::Texture& picture);

std::vector<CascadeOutline> outlines_of(const MapSet& maps);

}  // namespace gnomon
