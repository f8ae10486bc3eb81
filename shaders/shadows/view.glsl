// The shadow view that is being filtered.
#include "shadows/light_depth.glsl"

layout(std140, binding = view_block) uniform ViewBlock { ViewUniforms view; };

// From the depth buffer's value to the depth that moments are made of.
float moment_depth(float value) {
    return depth_from_buffer(value, view.near_depth);
}
