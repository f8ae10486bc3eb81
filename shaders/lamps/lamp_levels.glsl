// Which level of a lamp's pages serves a point. Compiled both as GLSL and as C++ (src/render/uniforms.h).

const int cube_faces = 6;

// On this level one page covers a face of a lamp's cube. Only soft shadows read coarser ones.
const int whole_face_level = 9;

// A point counts as at least this share of its texel size from the lamp. That bounds the pages round a lamp which is
// too small in the picture for its depth to tell how near a surface comes.
const float nearest_texel_share = 0.25F;

// Keeps a point on a cube's edge within the pages of its face, which spans 0 to 2.
const float last_face_position = 1.999998F;

// Where a lamp grazes a face, the point moves off it by up to this many texels. No depth bias could follow the slope
// of a wall that the lamp nearly touches.
const float grazing_lift_texels = 2.0F;

// Soft shadows: a caster counts as at least this share of the receiver's distance from the lamp, and a penumbra's
// half-width as at most this tangent.
const float nearest_blocker_share = 1.0F / 12.0F;
const float widest_lamp_penumbra = 0.3F;

// Soft shadows: a lamp's radius counts as at most this share of its distance from a wall. A filter knows nothing of the
// wall's plane, and a wider one would carry light round its foot.
const float radius_per_wall_distance = 0.5F;

// The width in metres that a lamp's texels should have at a point: about a pixel's. It grows where the lamp is dim,
// which is where `dimness` passes 1, and as `mask_share` goes from 0 to 1 and the maps only stand in for a mask.
SHARED float lamp_texel_size(LampUniforms lamps, float distance_to_eye, float dimness, float mask_share) {
    const float most_for_dimness = 8.0F;
    const float for_mask = 2.5F;
    return max(distance_to_eye * lamps.size_per_metre, lamps.least_size) * clamp(dimness, 1.0F, most_for_dimness) *
           (1.0F + (for_mask - 1.0F) * mask_share);
}

// 0 before the fade into the shadowmask, and 1 after it.
SHARED float mask_share_at(float view_depth, float max_distance, float fade) {
    return clamp((view_depth / max_distance - 1.0F) / max(fade, 1e-3F) + 1.0F, 0.0F, 1.0F);
}

// No texel of a point or spot light is wider than those of `whole_face_level`, whatever is wanted.
SHARED float widest_texel(LampUniforms lamps, float distance_to_lamp) {
    return distance_to_lamp * lamps.pages.unit * float(1 << whole_face_level);
}

// As `page_lod`, for a texel size in the units of level 0.
SHARED float lamp_lod(float size, bool is_directional) {
    const float coarsest_directional = 60.0F;
    return clamp(log2(size) + 0.5F, 0.0F, is_directional ? coarsest_directional : float(whole_face_level));
}
