// Which shadow map serves a point. Compiled both as GLSL and as C++ (src/render/uniforms.h), after a `shadow` of type
// ShadowUniforms has been declared. A level is a cascade's index, or a level of pages.

struct LevelChoice {
    int level;
    float next_share;  // From 0 to 1: how far the next coarser level has taken over.
    bool is_covered;   // False where no map holds the point.
};

#include "lib/cascades.glsl"

LevelChoice choose_cascade(vec3 scene_position) {
    float diameter = csm_distance(scene_position - shadow.eye, shadow.forward, shadow.orthographic != 0);
    int level = 0;
    float limit = shadow.cascades[0].limit;
    for (int i = 1; i < max_cascades; ++i) {
        if (i < shadow.cascade_count && diameter > limit) {
            level = i;
            limit = shadow.cascades[i].limit;
        }
    }
    LevelChoice choice;
    choice.level = level;
    choice.next_share = level + 1 < shadow.cascade_count ? csm_next_share(diameter, limit, shadow.cascade_blend) : 0.0F;
    choice.is_covered = diameter <= shadow.cascades[max_cascades - 1].limit;
    return choice;
}

// In metres, over `shadow.detail`. It depends on the distance, not the view depth, so turning the camera changes nothing.
float pixel_size(vec3 scene_position) {
    return max(length(scene_position - shadow.eye) * shadow.detail.size_per_metre, shadow.detail.least_size);
}

// The level of pages whose texels are about this many of level 0's wide. Its fraction tells how near the next level is.
float page_lod(float width) {
    return log2(width) + 0.5F;
}

LevelChoice level_at_lod(float lod) {
    float t = clamp((lod - floor(lod) - 1.0F) / level_blend + 1.0F, 0.0F, 1.0F);
    LevelChoice choice;
    choice.level = int(lod);
    choice.next_share = t * t * (3.0F - 2.0F * t);
    choice.is_covered = true;
    return choice;
}
