// The depth of point and spot lights: the logarithm of the distance from the lamp. A texel's width grows with the
// distance, so this is depth in texels, and it is the same on both sides of a cube's edge.
#if RADIAL_DEPTH

layout(location = 2) uniform vec3 radial_depth;  // A scale and an offset onto the depth buffer, and the bulb's radius.

// At the centroid, since a steep triangle's plane may be anywhere at the centre of a texel that it only touches.
centroid VARYING vec4 from_lamp;  // w is 1, which cancels llvmpipe's use of the pixel centre's w.
centroid VARYING float outside_bulb;  // 0 over a triangle whose corners all lie in the lamp's sphere.

#endif
