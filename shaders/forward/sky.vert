// One triangle over the whole picture, on the far plane.
#include "forward/camera.glsl"

out vec3 view_ray;
out vec3 view_ray_start;  // Relative to the eye.

void main() {
    vec2 place = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    gl_Position = vec4(place, 0.0, 1.0);
    view_ray = camera.forward;
    if (camera.orthographic == 0) view_ray += place.x * camera.right + place.y * camera.up;
    view_ray_start = camera.orthographic != 0 ? place.x * camera.right + place.y * camera.up : vec3(0.0);
}
