// Uniform fog, and the stretch of a view ray that lies in it.
#include "common/uniforms.glsl"
#include "fog/uniforms.glsl"

layout(std140, binding = fog_block) uniform FogBlock { FogUniforms fog; };

struct FogRay {
    vec3 start;      // Relative to the eye. It is zero, unless the camera is orthographic.
    vec3 direction;  // Unit length.
    float span;      // Metres.
};

// 1 - exp(-x), which would lose its digits in thin fog.
float fog_opacity(float optical_depth) {
    return optical_depth < 0.005 ? optical_depth * (1.0 - 0.5 * optical_depth) : 1.0 - exp(-optical_depth);
}

// Its inverse.
float fog_optical_depth(float opacity) {
    return opacity < 0.005 ? opacity * (1.0 + 0.5 * opacity) : -log(1.0 - opacity);
}
