// Rectified coordinates, after Klehm, Seidel and Eisemann, "Prefiltered Single Scattering", I3D 2014.
//
// A slice is a plane that holds both view rays and the sun's rays. In it, each ray of the sun has one radius, and its
// depth grows. Each view ray has one depth, and its radius grows. So the slice's cells, which divide the radius, are a
// row of a shadow map, and a view ray's visibility is a filter along that row at one depth.
//
//                 slice                     radius                     depth
//   perspective   angle about the axis      distance from the axis     angle from the sun
//   orthographic  metres across the rays    metres along their ground  metres across the rays, within the slice
//
// The axis is the line from the eye to the sun, and a ray's ground is its shadow on the xy plane.
#include "fog/medium.glsl"

// x runs along the middle slice, and y across it.
vec2 about_middle(vec2 place) {
    vec2 middle = fog.slices.middle;
    return vec2(dot(place, middle), place.y * middle.x - place.x * middle.y);
}

// Places in a slice are `origin + radius * along`.
struct Slice {
    vec2 origin;
    vec2 along;
};

Slice slice_at(float coordinate) {
    vec2 middle = fog.slices.middle;
    vec2 across = vec2(-middle.y, middle.x);
#if FOG_ORTHOGRAPHIC
    return Slice(coordinate * across, middle);
#else
    return Slice(vec2(0.0), cos(coordinate) * middle + sin(coordinate) * across);
#endif
}

float slice_depth(float radius, float z) {
#if FOG_ORTHOGRAPHIC
    return z * length(fog.slices.forward.xy) - radius * fog.slices.forward.z;
#else
    return atan(radius, -z);
#endif
}

// From -1 to 1 over the view rays.
float moment_depth(float depth) {
    vec2 depths = fog.slices.depths;
    return clamp((2.0 * depth - depths.x - depths.y) / (depths.y - depths.x), -1.0, 1.0);
}

// `share` runs from 0 to 1 over the cells. Under perspective they are narrow near the eye, where short rays end.
float radius_at(float share) {
    return mix(fog.slices.radii.x, fog.slices.radii.y, FOG_ORTHOGRAPHIC != 0 ? share : share * share);
}

float share_at(float radius) {
    float share = (radius - fog.slices.radii.x) / (fog.slices.radii.y - fog.slices.radii.x);
    return FOG_ORTHOGRAPHIC != 0 ? share : sqrt(share);
}

// Of all the cells up to a radius.
float weight_up_to(float radius) {
    return fog_opacity(fog.slices.decay * (radius - fog.slices.radii.x));
}
