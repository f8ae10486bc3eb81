// Compiled both as GLSL and as C++ (src/render/uniforms.h). Positions are in light space, relative to the eye.
// See fog/slices.glsl for the terms.

const int fog_block = 9;
const int fog_map_unit = 28;
const int fog_table_unit = 29;
const int fog_slices_per_group = 32;

// One of the fog's shadow maps.
struct FogMapUniforms {
    vec2 eye_texel;
    float texels_per_metre;
    int layer;
};

struct FogSliceUniforms {
    mat4 picture_from_light;  // To normalised device coordinates, before the division by the view depth in z.
    vec3 forward;             // The camera's.
    float decay;              // Of the cells' weights, per metre of radius.
    vec2 middle;              // The unit direction of the middle slice.
    float first;              // The outer edge of the first slice.
    float width;              // Of one slice.
    vec2 depths;              // The least and the greatest of the view rays.
    vec2 radii;               // Where the cells begin and end.
    int count;
    float depth_step;  // Between the view rays that are tested: about one block of the picture.
    vec2 block_scale;  // From the picture's texture coordinates to those of its blocks.
};

struct FogUniforms {
    mat4 light_from_scene;
    vec3 color;
    float density;
    float anisotropy;
    float ambient;
    float end_distance;
    float shadowed_length;  // Of a view ray: too little light gets through from beyond it to matter.
    float weight_density;   // As `density`, but never 0.
    int steps;
    float map_near_z;
    float map_depth;
    FogMapUniforms inner_map;
    FogMapUniforms outer_map;
    FogSliceUniforms slices;
};
