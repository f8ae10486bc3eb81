// Compiled both as GLSL and as C++ (src/render/uniforms.h). To suit std140, every struct is a whole number of vec4s.
// Light space is scene space rotated so that the light travels along +z. Its unit is the metre.

const int max_cascades = 4;
const int tile_size = 64;         // Texels along a side of the squares in which shadow maps are updated.
const int depth_block_size = 16;  // Pixels along a side of the blocks for which pages and lamps are chosen.
const int occlusion_block_size = 4;  // The same for occlusion culling.
const int depth_slices = 32;      // Into which a block's range of depth is cut: the bits of an integer.
const int max_soft_radius = 31;   // Texels. Wider penumbrae are read from a coarser cascade.
const int material_texture_count = 5;

// The work groups' sizes.
const int image_group_side = 8;
const int tiled_group_side = 16;
const int depth_blocks_per_group = 8;
const int serial_scans_per_group = 32;

const int glass_tile_size = tile_size / 2;  // Glass maps have half the shadow maps' resolution.

// A page is stored as one tile, in a layer of the pool.
const int page_pool_side = 512;
const float level_blend = 0.3F;  // The last share of each level's octave of distance, which blends into the next level.

// See `terminator_lift` in forward/forward.frag: the share of the height h by which a point is lifted, and the cosine
// between a face and the light below which that begins.
const float lift_share = 0.5F;
const float grazing_cosine = 0.1F;

const int lightmap_table_width = 8192;
const uint table_page_bits = 11U;  // An array texture is promised 2048 layers.

const float largest_half = 65504.0F;
const float no_distant_casters = -1e30F;

// A square block of a depth buffer. It is in a std430 buffer.
struct DepthBlock {
    float greatest;
    float least_above_zero;
    float least;
    // The rest is for pages. The range from `least_above_zero` to `greatest` is cut into slices, and a bit is set for each
    // that holds a surface that may be lit. At a silhouette, that tells the two surfaces from the gap between them. The
    // slices are even in the floats' bit patterns, and so roughly logarithmic.
    uint occupied;
    float finer;         // The most `grazing_levels` of its faces.
    float least_cosine;  // Between the light and those of its faces that may be lit.
    uint surfaces;       // For lamps: as `occupied`, but whichever way the surfaces face.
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

// The grid of pages: see src/render/shadows/pages/page_grid.h. Lengths are in texels of any level, unless they say so.
struct PageUniforms {
    float unit;            // The texels of level 0, in metres.
    float size_per_metre;  // The texel size that is wanted, in units, per metre from the eye.
    float least_size;      // In units.
    float sigma;
    float stride;
    float apron;
    float box_step;
    float box_shift;  // From the middle of a box's receivers to the middle of the box.
    float box_depth;
    float near_depth;
    float soft_radius;   // The penumbra's half-width that one level serves.
    float most_finer;    // The most levels by which grazing light may refine a face's pages.
    float caster_range;  // If not 0, no page holds a caster that is farther than this from its receivers.
    float longest_lift;  // Of the shadow terminator, in texels of the size that is wanted.
    vec2 unused;
};

struct CascadeUniforms {
    vec2 corner;          // Light-space position of the map's texel coordinate (0, 0).
    float texel_size;     // Metres.
    float sigma;          // Of the Gaussian, in texels.
    float depth_centre;   // Light-space z of depth 0.
    float depth_scale;    // Depth per metre; receivers lie between depths -1 and 1.
    float near_depth;     // At most -1: where the depth buffer begins. Nearer casters are pancaked onto it.
    float limit;          // The greatest `cascade_distance` that it serves.
};

struct ShadowUniforms {
    mat4 light_from_scene;
    CascadeUniforms cascades[max_cascades];  // Spare ones repeat the last.
    vec3 eye;  // Of the camera that the cascades follow.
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
    float sun_radius;       // Tangent of the sun's angular radius.
    float widest_penumbra;  // Half-width in metres that no shadow in the scene exceeds.
    float nearest_caster_z;  // In light space.
    float dynamic_distance;
    PageUniforms pages;
    vec4 distant_caster_z;  // By cascade: the casters that it leaves out lie before this light-space z.
};

struct CameraUniforms {
    vec3 forward;
    int orthographic;
    vec3 right;  // Both scaled to the picture's edge at a view depth of 1.
    float exposure;  // A factor.
    vec3 up;
    float unused_after_up;
};

struct LightingUniforms {
    vec3 to_sun;
    float sun_radius;
    vec3 sun_irradiance;
    float unused_after_sun_irradiance;
    vec3 shadow_color;
    float unused_after_shadow_color;
    vec3 sky_scale;
    float sky_levels;
    vec3 probe_corner;  // Scene space.
    float unused_after_probe_corner;
    vec3 probes_per_metre;
    float unused_after_probes_per_metre;
    vec4 open_sky[6];  // The ambient cube of the unobstructed sky.
};

// A lamp: a live light other than the sun. It is in a std430 buffer.
struct LightUniforms {
    vec3 position;
    float range;     // 0: no limit.
    vec3 direction;  // The way the light travels.
    int directional;
    vec3 intensity;
    float radius;  // Metres. Of a directional light, the tangent of its angular radius.
    vec3 shadow_color;
    float dimness_per_metre;  // See `lamp_texel_size`.
    vec2 cone;                // Scale and offset on the cosine to the axis.
    int mask_id;              // -1: it has no shadowmask.
    int first_space;          // Of its pages, with one for each face of its cube. -1: it has none.
    vec3 across;              // Directional: the x axis of its light space.
    int follows_mask_mode;    // If not, its shadows are real-time at any distance.
    float nearest_z;  // In its light space. No surface is nearer.
    float origin_z;   // Point and spot: as in src/render/shadows/shadow_view.h.
    int has_dynamic_pages;
    float second_wall_distance;  // These three are for soft shadows: see src/render/lamps/nearby_walls.h.
    vec3 to_wall;
    float wall_distance;
    vec3 unused;
    float widest_penumbra;  // Directional: as in ShadowUniforms.
};

// What all lamps share.
struct LampUniforms {
    PageUniforms pages;      // Of point and spot lights, whose `unit` is a tangent.
    float directional_unit;  // Takes its place for directional lights.
    float size_per_metre;    // The texel size that is wanted, per metre from the eye.
    float least_size;        // Metres.
    float near_plane;        // Metres from a lamp. Nothing nearer casts a shadow.
    int unbounded_count;     // The first lamps reach every tile of the picture, and are in no tile's list.
    int tiles_per_row;
    int shown;  // The lamp whose visibility the view shows.
    int unused;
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
    float roughness;
    float specular;
    float normal_scale;
    float shadow_cutoff;
    float shadow_opacity;
    float transmission;
    int shadow_follows_alpha;
    float seen_cutoff;  // Of alpha, for a camera that does not blend.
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
    ivec4 page;  // Pages: x, y, z, and the face of a lamp's cube.
    vec2 bound[inspection_steps];  // std430.
};

const int camera_block = 0;
const int lighting_block = 1;
const int material_block = 2;
const int shadow_block = 3;
const int scene_maps_block = 4;
const int view_block = 5;
const int lamp_block = 6;
const int parameter_block = 7;

// Vertex attributes of instances. A matrix takes three locations.
const int instance_rows_location = 6;
const int normal_matrix_location = 9;
const int first_entry_location = 13;

// FaceFlag in src/scene/mesh.h.
const int flags_location = 14;
const int bent_normals_flag = 1;
const int repeated_face_flag = 2;

const int lights_buffer = 0;
const int tiles_buffer = 1;
const int result_buffer = 2;
const int tile_lamps_buffer = 3;

const int base_color_unit = 0;
const int emission_unit = 1;
const int metallic_roughness_unit = 2;
const int normal_unit = 3;
const int transmission_unit = 4;
const int lightmap_unit = 20;
const int direction_unit = 18;
const int lamp_masks_unit = 19;
const int probes_unit = 5;
const int sky_unit = 6;
const int shadow_map_unit = 7;
const int shadow_compare_unit = 8;
const int summed_area_table_unit = shadow_compare_unit;  // No technique has both.
const int scene_maps_unit = 9;
const int light_depth_unit = 10;
const int translucent_sum_unit = 11;
const int translucent_weight_unit = 12;
const int all_glass_unit = translucent_sum_unit;
const int first_glass_unit = translucent_weight_unit;
const int glass_map_unit = 21;
const int lamp_glass_unit = 22;
const int scene_glass_unit = 23;
const int shadowmask_tint_unit = 25;
const int blur_source_unit = 13;
const int shadowmask_unit = 14;
const int page_table_unit = 15;
const int lamp_map_unit = 16;
const int lamp_table_unit = 17;
const int lamp_compare_unit = 24;
const int lightmap_table_unit = 26;
