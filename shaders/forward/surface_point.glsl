// What the fragment shaders of surfaces know of their point.
#include "lights/page_receiver.glsl"

#define VARYING in
#include "forward/surface_varyings.glsl"

// Keeps a multisampled edge pixel from reading light outside its triangle, behind a wall or in a gutter. The `centroid`
// qualifier would spoil derivatives. Dividing by an interpolated 1 cancels llvmpipe's use of the pixel centre's w.
#if MULTISAMPLED
#define ON_TRIANGLE(varying_name) (interpolateAtCentroid(varying_name) / interpolateAtCentroid(from_eye).w)
#else
#define ON_TRIANGLE(varying_name) varying_name
#endif

layout(location = 1) uniform vec3 eye;

vec3 unit_or(vec3 vector, vec3 fallback) {
    float square = dot(vector, vector);
    return square > 1e-36 ? vector * inversesqrt(square) : fallback;
}

vec3 direction_to_eye() {
    return camera.orthographic != 0 ? -camera.forward : normalize(-from_eye.xyz);
}

// The height of the smooth surface over the triangle: see src/scene/geometry/terminator.h. With barycentric weights w, vertices V
// and normals N, it is half of
//
//   h = sum over the edges of w_i w_j (N_i - N_j).(V_i - V_j) = interpolated(N.V) - interpolated(N).interpolated(V).
//
// That is 0 at the vertices, whose own heights come from `corner_lifts` there.
float terminator_height() {
    vec2 terms = ON_TRIANGLE(terminator);
    float h = terms.x - dot(ON_TRIANGLE(smooth_normal), ON_TRIANGLE(from_eye).xyz);
    return gl_FrontFacing && is_bent == 0 ? 0.5 * max(h, 0.0) + terms.y : 0.0;
}

SurfacePoint surface_point() {
    float side = gl_FrontFacing || is_bent != 0 ? 1.0 : -1.0;
    vec3 normal = unit_or(side * ON_TRIANGLE(smooth_normal), direction_to_eye());
    vec3 face_normal = unit_or(cross(dFdx(from_eye.xyz), dFdy(from_eye.xyz)), normal);
    return SurfacePoint(eye + ON_TRIANGLE(from_eye).xyz, normal, face_normal, terminator_height(), is_bent != 0);
}

// (u, v, page) in the lightmap.
vec3 lightmap_place() {
    vec4 both_sides = ON_TRIANGLE(atlas_uvs);
    return gl_FrontFacing ? vec3(both_sides.xy, atlas_pages.x) : vec3(both_sides.zw, atlas_pages.y);
}
