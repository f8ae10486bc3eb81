#include "common/uniforms.glsl"

layout(std140, binding = camera_block) uniform CameraBlock { CameraUniforms camera; };

float view_depth_of(float stored) {
    float line = stored * camera.depth_line.x + camera.depth_line.y;
    return camera.orthographic != 0 ? line : 1.0 / line;
}

// In scene space. `share` runs from 0 to 1 over the picture, from its bottom left.
vec3 camera_point(vec2 share, float view_depth) {
    vec2 across = (2.0 * share - 1.0) * (camera.orthographic != 0 ? 1.0 : view_depth);
    return camera.eye + across.x * camera.right + across.y * camera.up + view_depth * camera.forward;
}
