// Looks inside shadow maps that are complete and bound.
#pragma once

#include "render/debug/inspection.h"
#include "render/renderer.h"
#include "render/shadows/shadow_maps.h"

namespace gnomon {

std::optional<Inspection> inspect_point(Toolkit& tools, const ShadowRequest& maps, const vec3& position,
                                        const vec3& normal);

void draw_map_picture(Toolkit& tools, const ShadowRequest& maps, int cascade, MapPicture kind, gl::Texture& picture);

std::vector<CascadeOutline> outlines_of(const ShadowRequest& maps);

}  // namespace gnomon
