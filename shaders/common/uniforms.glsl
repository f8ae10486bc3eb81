// Compiled both as GLSL and as C++ (src/render/uniforms.h). To suit std140, every struct is a whole number of vec4s.
// Light space is scene space rotated so that the light travels along +z. Its unit is the metre.

const int max_cascades = 4;
const int tile_size = 64;         // Texels along a side of the squares in which shadow maps are updated.
const int depth_block_size = 16;  // Pixels along a side of the blocks for which lamps are listed.
const int occlusion_block_size = 4;  // The same for occlusion culling.
const int max_soft_radius = 31;   // Texels. Wider penumbrae are read from a coarser cascade.
const int material_texture_count = 5;
const int most_reflections = 12;
const int most_occluders = 2048;

// The work groups' sizes.
const int image_group_side = 8;
const int tiled_group_side = 16;
const int tile_lists_per_group = 8;
const int serial_scans_per_group = 32;

const int glass_tile_size = tile_size / 2;  // Glass maps have half the shadow maps' resolution.

// A page is stored as one tile, in a layer of the pool.
const int page_pool_side = 512;
const float level_blend = 0.3F;  // The last share of each level's octave of distance, which blends into the next level.
const int base_marking_step = 4;  // The base is marked for one pixel in each square of this side.

const int cube_faces = 6;
const int whole_face_level = 12;  // On this level one page covers a face of a lamp's cube.

// Soft shadows: a lamp's radius counts as at most this share of its distance from a wall. A filter knows nothing of the
// wall's plane, and a wider one would carry light round its foot.
const float radius_per_wall_distance = 0.5F;

const int lightmap_table_width = 8192;
const uint table_page_bits = 11U;  // An array texture is promised 2048 layers.

const float largest_half = 65504.0F;
const float no_distant_casters = -1e30F;

const int triangles_per_run = 64;

struct TriangleRun {
    int first_position;  // These three count indices.
    int first_index;
    int count;
    int double_sided;
};

// The view that is being filtered.
struct ViewUniforms {
    int layer;  // Of the depth texture.
    int resolution;
    float near_depth;  // At most -1: the moments' depth at the start of the depth buffer.
    float moment_bias;
    float depth_scale;  // Pages: the moments' depth per unit of the depth buffer.
    float box_centre;   // Pages: as in FilterTile, for translucent casters.
    vec2 unused;
};

// One tile for the filter to make. It is in a std430 buffer.
struct FilterTile {
    ivec2 source;  // Its lowest texel in the view.
    ivec2 target;  // And in the stored map.
    int target_layer;
    float box_centre;  // Pages: the depth buffer's value at the middle of the page's box.
};

// A grid of pages: see src/render/pages/page_grid.h. Lengths are in texels of any level, unless they say so.
struct PageUniforms {
    float unit;  // The texels of level 0: metres, or a tangent for point and spot lights.
    float sigma;
    float stride;
    float apron;
    float box_step;
    float box_shift;  // From the middle of a box's receivers to the middle of the box.
    float box_depth;
    float near_depth;
    float soft_radius;   // The penumbra's half-width that one level serves.
    float caster_range;  // If not 0, no page holds a caster that is farther than this from its receivers.
    vec2 unused;
};

struct CascadeUniforms {
    vec2 corner;          // Light-space position of the map's texel coordinate (0, 0).
    float texel_size;     // Metres.
    float sigma;          // Of the Gaussian, in texels.
    float depth_centre;   // Light-space z of depth 0.
    float depth_scale;    // Depth per metre; receivers lie between depths -1 and 1.
    float near_depth;     // At most -1: where the depth buffer begins. Nearer casters are pancaked onto it.
    float limit;          // The greatest `csm_distance` that it serves.
};

// A live light. The lamps' are in a std430 buffer.
struct LightUniforms {
    vec3 position;
    float range;     // 0: no limit.
    vec3 direction;  // The way the light travels.
    int directional;
    vec3 intensity;
    float radius;  // Metres. Of a directional light, the tangent of its angular radius.
    vec3 shadow_color;
    float dimness_per_metre;  // Where its light is dim, its texels are wider by this times the distance to it.
    vec2 cone;                // Scale and offset on the cosine to the axis.
    int mask_id;              // -1: it has no shadowmask.
    int first_space;          // Of its pages, with one for each face of its cube. -1: it has none.
    vec3 across;              // Directional: the x axis of its pages' light space.
    int follows_mask_mode;    // If not, its shadows are real-time at any distance.
    float nearest_z;          // In its light space. No surface is nearer.
    float origin_z;           // Point and spot: as in src/render/shadows/shadow_view.h.
    float widest_penumbra;    // Directional: the half-width in metres that no shadow in the scene exceeds.
    float crowding;           // Among many lamps, its texels are this many times as wide.
    vec3 to_wall;             // These three are for soft shadows: see src/render/lights/nearby_walls.h.
    float wall_distance;
    float second_wall_distance;
    float unused_first;
    vec2 unused;
};

// How fine the pages are, and how far the base is trusted.
struct DetailUniforms {
    float size_per_metre;   // Of a pixel over `shadow.detail`, per metre from the eye.
    float least_size;       // Metres.
    float finer_levels;     // By which pages are finer than that, in a small picture,
    float grazing_levels;   // and at most this many more where the light grazes a face.
    float longest_lift;     // Of the shadow terminator, in such pixels.
    float filter_margin;    // Texels from which a shadow's edge reaches into the next page.
    int may_skip_lit;       // The technique, at these biases, is known to draw no acne,
    int may_skip_dark;      // and to leak only at contact.
    vec2 forecast_reach;    // Pixels and levels: see pages/mark_base.comp.
    int mixes_casters;      // Dynamic pages hold the static casters too.
    float most_widening;    // Of a lamp's texels, where it is dim or one of many.
    vec4 sample_x;          // Where the base's samples lie, from their texel's centre.
    vec4 sample_y;
};

struct ShadowUniforms {
    mat4 light_from_scene;                   // Of the cascades.
    CascadeUniforms cascades[max_cascades];  // Spare ones repeat the last.
    vec4 distant_caster_z;  // By cascade: the casters that it leaves out lie before this light-space z.
    vec3 eye;               // Of the camera that the maps follow.
    float max_distance;
    vec3 forward;
    float fade;
    float cascade_blend;
    int cascade_count;
    int resolution;
    int orthographic;
    float depth_bias;   // Texels.
    float normal_bias;  // Texels.
    float moment_bias;
    float bleed;
    float dynamic_distance;
    float lamp_near_plane;  // Metres from a lamp. Nothing nearer casts a shadow.
    float cube_unit;        // PageUniforms::unit for point and spot lights.
    int shown_lamp;         // Whose visibility the view shows.
    vec4 dynamic_sphere;    // The centre and the radius of a sphere round all dynamic casters.
    mat4 cube_from_scene;   // The rotation of every lamp's cube.
    LightUniforms sun;
    DetailUniforms detail;
    PageUniforms pages;  // The sun's.
    PageUniforms lamp_pages;
    PageUniforms base_pages;
};

struct CameraUniforms {
    vec3 forward;
    int orthographic;
    vec3 right;  // Both scaled to the picture's edge at a view depth of 1.
    float exposure;  // A factor.
    vec3 up;
    int lamp_count;
    vec3 eye;
    int tiles_per_row;  // Of the lists of lamps and occluders.
    vec2 depth_line;    // Stored depth times x plus y is the view depth if orthographic, or else its inverse.
    vec2 size;          // Pixels.
    int occluder_count;
    int unused_first;
    vec2 unused;
};

// A box that stands in for a part of a dynamic model, where that hides baked light. It is in a std430 buffer.
struct OccluderUniforms {
    vec3 centre;
    float reach;    // Metres from the centre, at which it has faded out.
    vec4 axes[3];   // Each of unit length, with half the box's size along it.
    vec3 radiance;  // What the part itself reflects.
    float opacity;
    vec4 wall;  // It fades out as dot(xyz, position) - w goes from 0 to 1.
    float floor_y;       // Of the floor under it,
    float floor_weight;  // or 0 if none is near.
    float unused;
    float is_round;  // 1 if it is the ellipsoid within the box.
};
const int vectors_per_occluder = 7;

// ProbeBox in src/scene/baked/baked_lighting.h.
struct ReflectionUniforms {
    vec3 position;
    float margin;
    vec3 low;
    float across_x;
    vec3 high;
    float across_z;
    float headroom;
    float unused_first;
    vec2 unused;
};

struct LightingUniforms {
    vec3 to_sun;
    float sun_radius;
    vec3 sun_irradiance;
    float sky_turns;  // The image's rotation about Y, over a whole turn.
    vec3 shadow_color;
    int reflection_count;
    vec3 sky_scale;
    float sky_levels;
    vec3 probe_corner;  // Scene space.
    int has_baked_lamps;
    vec3 probes_per_metre;
    float unused_after_probes_per_metre;
    vec4 open_sky[6];  // The ambient cube of the unobstructed sky.
    ReflectionUniforms reflections[most_reflections];
};

// The rows multiply both sets of texture coordinates, so they choose a set and transform it.
struct TextureUniforms {
    vec4 u_row;
    vec4 v_row;
    vec2 offset;
    vec2 unused;
};

struct MaterialUniforms {
    vec4 base_color;
    vec3 emission;
    float metallic;
    vec3 specular_color;
    float specular;
    float roughness;
    float normal_scale;
    float shadow_cutoff;
    float shadow_opacity;
    float transmission;
    int shadow_follows_alpha;
    float seen_cutoff;  // Of alpha, for a camera that does not blend.
    float clearcoat;
    vec3 scene_corner;  // A place that does not depend on where scene space has its origin.
    float clearcoat_roughness;
    TextureUniforms textures[material_texture_count];  // By texture unit.
};

const int inspection_steps = 512;
const int inspection_radius = max_soft_radius + 1;

struct InspectionResult {
    vec4 stored;
    vec2 texel;
    float depth;
    float biased_depth;
    float radius;
    float visibility;
    int level;
    int is_covered;
    ivec4 page;  // Pages: its key.
    vec2 bound[inspection_steps];  // std430.
};

const int camera_block = 0;
const int lighting_block = 1;
const int material_block = 2;
const int shadow_block = 3;
const int view_block = 5;
const int parameter_block = 7;

// Vertex attributes of instances, with no gaps. A matrix takes three locations.
const int instance_rows_location = 6;
const int normal_matrix_location = 9;
const int first_entry_location = 12;

// FaceFlag in src/scene/model/mesh.h.
const int flags_location = 14;
const int bent_normals_flag = 1;
const int repeated_face_flag = 2;

const int lights_buffer = 0;
const int tiles_buffer = 1;
const int result_buffer = 2;
const int tile_lists_buffer = 3;
const int requests_buffer = 4;
const int mesh_buffers = 5;  // And the next two.

// What shaders only fetch is bound as images, which leaves the 16 texture units that OpenGL promises to the rest.
const int page_table_image = 1;
const int lamp_masks_image = 2;
const int glass_map_image = 3;
const int page_glass_image = 4;

const int base_color_unit = 0;
const int emission_unit = 1;
const int metallic_roughness_unit = 2;
const int normal_unit = 3;
const int transmission_unit = 4;
const int lightmap_unit = 20;
const int direction_unit = 18;
const int probes_unit = 5;
const int sky_unit = 6;
const int reflections_unit = 19;
const int sky_dome_unit = 27;
const int picture_unit = 28;
const int shadow_map_unit = 7;
const int shadow_compare_unit = 8;
const int summed_area_table_unit = shadow_compare_unit;  // No technique has both.
const int light_depth_unit = 10;
const int translucent_sum_unit = 11;
const int all_glass_unit = translucent_sum_unit;
const int first_glass_unit = 12;
const int shadowmask_tint_unit = 25;
const int traced_unit = shadowmask_tint_unit;
const int blur_source_unit = 13;
const int shadowmask_unit = 14;
const int base_pages_unit = 15;
const int corners_unit = 17;
const int camera_depth_unit = 9;
const int page_map_unit = 16;
const int page_compare_unit = 24;
const int lightmap_table_unit = 26;
const int depth_blocks_unit = 30;
