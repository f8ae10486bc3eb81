// Takes a surface point into a light's space, and chooses the levels of its pages that the point reads.
// src/render/shadows/shadow_view.h describes the spaces.
#include "lib/shadowmask.glsl"
#include "lights/light_list.glsl"

// In scene space.
struct SurfacePoint {
    vec3 position;
    vec3 normal;
    vec3 face_normal;
    float terminator_height;  // Metres: see forward/surface_point.glsl.
    bool is_card;             // With bent normals. Light may fall on it from behind.
};

// Where the light grazes a face, a shadow texel stretches along it by 1 / cosine. So such faces read finer pages.
float grazing_levels(float cosine) {
    const float full_cosine = 0.8;       // From here up, the stretch does not show.
    const float lit_from_cosine = -0.1;  // With smooth normals, a face that is turned a little away is still lit.
    float levels = clamp(log2(full_cosine / max(cosine, 1e-3)), 0.0, shadow.detail.grazing_levels);
    return levels * clamp(1.0 - cosine / lit_from_cosine, 0.0, 1.0);
}

// Into the space of a cube's face, which looks along +z. Faces 0 to 5 look along +x, -x, +y, -y, +z and -z.
vec3 turn_to_face(vec3 vector, int face) {
    vec3 turned = face < 2 ? vector.yzx : (face < 4 ? vector.zxy : vector);
    return vec3(turned.xy, (face & 1) == 0 ? turned.z : -turned.z);
}

int face_towards(vec3 offset) {
    vec3 size = abs(offset);
    if (size.x >= size.y && size.x >= size.z) return int(offset.x < 0.0);
    return size.y >= size.z ? 2 + int(offset.y < 0.0) : 4 + int(offset.z < 0.0);
}

mat3 rotation_of(LightUniforms light) {
    return transpose(mat3(light.across, cross(light.direction, light.across), light.direction));
}

// Takes a direction at the receiver into its light space. The length is lost.
vec3 turn_to_light(LightUniforms light, Receiver receiver, vec3 direction) {
    if (!receiver.is_perspective) return rotation_of(light) * direction;
    vec3 turned = turn_to_face(mat3(shadow.cube_from_scene) * direction, receiver.space - light.first_space);
    vec3 ray = vec3(receiver.position.xy - 1.0, 1.0);
    return vec3(turned.xy - ray.xy * turned.z, dot(turned, ray) / dot(ray, ray));
}

// Sets `axial_depth` to the metres that a unit of the face's x and y spans.
Receiver cube_receiver(LightUniforms light, vec3 position, vec3 face_normal, float steepest, out float axial_depth) {
    vec3 in_cube = mat3(shadow.cube_from_scene) * (position - light.position);
    int face = face_towards(in_cube);
    vec3 offset = turn_to_face(in_cube, face);
    vec3 plane = turn_to_face(mat3(shadow.cube_from_scene) * face_normal, face);
    axial_depth = max(offset.z, shadow.lamp_near_plane);
    vec3 ray = vec3(offset.xy / axial_depth, 1.0);
    float stretch = length(ray);

    Receiver receiver = make_receiver(mat3(1.0), vec3(0.0), vec3(0.0), plane, vec3(0.0), vec3(0.0));
    const float last_position = 1.999998;  // Keeps a point on the cube's edge within its face, which spans 0 to 2.
    receiver.position = vec3(clamp(ray.xy + 1.0, 0.0, last_position), log(axial_depth * stretch) - light.origin_z);
    // On the triangle's plane, the distance is a constant times |ray| / (plane . ray). This is its logarithm's gradient.
    float facing = dot(plane, ray);
    float clamped = max(abs(facing), stretch / steepest) * (facing < 0.0 ? -1.0 : 1.0);
    receiver.gradient = ray.xy / (stretch * stretch) - plane.xy / clamped;
    receiver.space = light.first_space + face;
    receiver.is_perspective = true;

    bool is_behind_wall = dot(position - light.position, light.to_wall) > light.wall_distance;
    float room = is_behind_wall ? light.wall_distance : light.second_wall_distance;
    // An angle spans `stretch` times its tangent around the face's centre, and the square of that away from it.
    receiver.light_radius = min(light.radius, radius_per_wall_distance * room) / axial_depth * sqrt(stretch);
    // A filter's bias is about its width times the slope. Past this, it would be as deep as the gap to the caster.
    const float most_radius_by_slope = 0.15;
    receiver.light_radius = min(receiver.light_radius, most_radius_by_slope / max(length(receiver.gradient), 1.0));
    // A caster counts as at least a twelfth as far from the lamp as the point. A filter that reached the horizon of the
    // point's own plane would take that plane for a caster.
    const float widest_tangent = 0.3;
    const float share_of_elevation = 0.5;
    receiver.widest_penumbra = min(min(11.0 * receiver.light_radius, widest_tangent), share_of_elevation * abs(facing));
    return receiver;
}

// Only where the light grazes a triangle is the point lifted: see src/scene/geometry/terminator.h.
float grazing_share(SurfacePoint point, vec3 to_light) {
    const float grazing_cosine = 0.1;
    return clamp(1.0 - dot(point.face_normal, to_light) / grazing_cosine, 0.0, 1.0);
}

// Levels by which the pages are finer than pixels. Past the fade they only stand in for a mask, and are no finer than
// a pixel needs. Near a lamp, penumbrae are wide anyway.
float finer_levels(LightUniforms light, Incidence incidence, SurfacePoint point) {
    const vec2 angular_radii = vec2(0.002, 0.004);
    float near_lamp = mix(-0.25, 0.4, shadow.detail.finer_levels);
    float view_depth = dot(point.position - shadow.eye, shadow.forward);
    float fade = light.follows_mask_mode != 0 ? shadowmask_fade(view_depth, shadow.max_distance, shadow.fade) : 0.0;
    float levels = (1.0 - fade) * shadow.detail.finer_levels + grazing_levels(dot(point.face_normal, incidence.to_light));
    if (incidence.is_directional) return levels;
    return mix(levels, near_lamp, smoothstep(angular_radii.x, angular_radii.y, light.radius / incidence.distance));
}

// `coarse_shift` is added to the levels of the base and of the searches.
Receiver page_receiver(LightUniforms light, Incidence incidence, SurfacePoint point, float coarse_shift) {
    if (point.is_card) point.face_normal = faceforward(point.face_normal, -incidence.to_light, point.face_normal);
    float dimness = incidence.distance * light.dimness_per_metre * inversesqrt(max(range_window(light, incidence.distance), 1e-6));
    float widening = min(max(dimness, 1.0) * light.crowding, shadow.detail.most_widening);
    float pixel = pixel_size(point.position);
    float width = incidence.is_sun ? pixel : pixel * widening;
    float grazing = grazing_share(point, incidence.to_light);
    // Wild normals on a large triangle can ask for a lift of metres, which is no terminator.
    float lift = grazing * min(point.terminator_height, shadow.detail.longest_lift * pixel);
    float finer = finer_levels(light, incidence, point);

    Receiver receiver;
    float coarsest = 60.0;
    if (incidence.is_directional) {
        receiver = make_receiver(rotation_of(light), point.position + lift * point.normal, point.normal, point.face_normal,
                                 vec3(0.0), vec3(0.0));
        receiver.space = light.first_space;
        receiver.light_radius = light.radius;
        receiver.widest_penumbra = light.widest_penumbra;
        receiver.grid = incidence.is_sun ? shadow.pages : shadow.lamp_pages;
    } else {
        // No depth bias could follow the slope of a wall that the lamp nearly touches, so the point moves off it. It
        // moves before its face is chosen, so that it cannot leave that.
        const float grazing_texels = 2.0;
        coarsest = float(whole_face_level);
        float texel = min(width * exp2(-finer), incidence.distance * shadow.cube_unit * exp2(coarsest));
        lift += (grazing * grazing_texels + shadow.normal_bias) * texel;
        float axial_depth;
        receiver = cube_receiver(light, point.position + lift * (point.is_card ? point.face_normal : point.normal), point.face_normal,
                                 steepest_slope, axial_depth);
        receiver.grid = shadow.lamp_pages;
        receiver.grid.unit = shadow.cube_unit;
        width /= axial_depth;
    }
    receiver.nearest_caster_z = light.nearest_z;
    float lod = page_lod(width / receiver.grid.unit);
    LevelChoice choice = level_at_lod(clamp(lod - finer, 0.0, coarsest));
    // The sum must not round up to the next level, since a compiler may take its fraction from the share alone.
    receiver.lod = float(choice.level) + min(choice.next_share, 0.9999);
    lod += coarse_shift;
    receiver.base_level = int(clamp(lod - min(finer, 0.0) + 1.0, 0.0, coarsest));
    receiver.search_level = int(clamp(lod - shadow.detail.finer_levels + 2.4, 0.0, coarsest));
    return receiver;
}

Receiver page_receiver(LightUniforms light, Incidence incidence, SurfacePoint point) {
    return page_receiver(light, incidence, point, 0.0);
}

// Whether the way to the light passes the sphere round the dynamic casters, or near enough for a blur or a penumbra.
bool may_meet_dynamic_caster(LightUniforms light, Incidence incidence, vec3 position) {
    const float widest_blur = 64.0;  // Pixels, with the widening of a lamp's texels.
    vec3 offset = shadow.dynamic_sphere.xyz - position;
    float along = clamp(dot(offset, incidence.to_light), 0.0, incidence.is_directional ? 3e38 : incidence.distance);
    float spread = incidence.is_directional ? light.radius * (along + shadow.dynamic_sphere.w) : light.radius;
    float margin = 2.0 * spread + widest_blur * pixel_size(position);
    return distance(offset, along * incidence.to_light) < shadow.dynamic_sphere.w + margin;
}

// Whether a point lies near enough to that sphere, or to one of `radii` times its size, to be in a corner with them.
// Cascades have no corners.
bool may_touch_dynamic_caster(vec3 position, float radii) {
    const float widest_contact = 8.0;  // Pixels.
    float reach = radii * (shadow.dynamic_sphere.w + widest_contact * pixel_size(position));
    return shadow.cascade_count == 0 && shadow.dynamic_sphere.w > 0.0 && distance(position, shadow.dynamic_sphere.xyz) < reach;
}

LevelChoice page_choice(Receiver receiver) {
    return LevelChoice(int(receiver.lod), fract(receiver.lod), true);
}
