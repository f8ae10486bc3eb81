VARYING vec4 from_eye;  // w is 1.
VARYING vec3 smooth_normal;
#if NORMAL_TEXTURE
VARYING vec4 smooth_tangent;
#endif
VARYING vec2 terminator;  // N.V, and the vertex's own lift: see `terminator_height`.
flat VARYING int is_bent;  // See `bent_normals` in src/scene/model/mesh.h.
VARYING vec4 texture_uvs;
VARYING vec4 vertex_color;
VARYING vec4 atlas_uvs;         // Front, then back.
flat VARYING vec4 atlas_pages;  // The front's page, the back's page, and a number for each one's chart.
