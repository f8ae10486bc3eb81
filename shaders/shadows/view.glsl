// The shadow view that is being filtered.
#include "shadows/light_depth.glsl"

layout(std140, binding = view_block) uniform ViewBlock { ViewUniforms view; };

// From the depth buffer's value to the depth that moments are made of.
float moment_depth(float value, float box_centre) {
#if PAGES
    // Casters before the page's box count as one surface, and so does all behind it.
    return clamp((value - box_centre) * view.depth_scale, view.near_depth, 1.0);
#else
    return depth_from_buffer(value, view.near_depth);
#endif
}
