// Finds a surface point in a lamp's pages. src/render/lamps/lamp_grids.h describes their light spaces.
#include "lamps/lamp_list.glsl"
#include "shadows/map_point.glsl"
#include "lamps/lamp_levels.glsl"

// In scene space.
struct LampPoint {
    vec3 position;
    vec3 normal;
    vec3 face_normal;
    float terminator_height;  // Metres: see `terminator_lift` in forward/forward.frag.
};

#if LAMP_MAPS

struct LampReceiver {
    Receiver receiver;
    LevelChoice choice;
    int face;
};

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

LampReceiver cube_receiver(LightUniforms light, vec3 position, vec3 face_normal, float texel_size) {
    int face = face_towards(position - light.position);
    vec3 offset = turn_to_face(position - light.position, face);
    vec3 plane = turn_to_face(face_normal, face);
    float axial_depth = max(offset.z, lamps.near_plane);
    vec3 ray = vec3(offset.xy / axial_depth, 1.0);
    float stretch = length(ray);
    float distance = axial_depth * stretch;

    // On the triangle's plane, the distance is a constant times |ray| / (plane . ray). This is its logarithm's gradient.
    float facing = dot(plane, ray);
    float clamped = max(abs(facing), stretch / steepest_slope) * (facing < 0.0 ? -1.0 : 1.0);
    vec2 gradient = ray.xy / (stretch * stretch) - plane.xy / clamped;

    bool is_behind_wall = dot(position - light.position, light.to_wall) > light.wall_distance;
    float room = is_behind_wall ? light.wall_distance : light.second_wall_distance;
    // An angle spans `stretch` times its tangent around the face's centre, and the square of that away from it.
    shadow.sun_radius = min(light.radius, radius_per_wall_distance * room) / axial_depth * sqrt(stretch);
    shadow.nearest_caster_z = light.nearest_z;
    shadow.widest_penumbra = min(shadow.sun_radius * (1.0 / nearest_blocker_share - 1.0), widest_lamp_penumbra);
    // A filter that reached the horizon of the point's own plane would take that plane for a caster.
    const float share_of_elevation = 0.5;
    shadow.widest_penumbra = min(shadow.widest_penumbra, share_of_elevation * abs(facing));
    float z = max(log(max(distance, nearest_texel_share * texel_size)) - light.origin_z, light.nearest_z);
    vec3 place = vec3(clamp(ray.xy + 1.0, 0.0, last_face_position), z);
    return LampReceiver(Receiver(place, vec3(0.0), gradient, vec2(0.0), vec2(0.0), 0.0, false),
                        level_at_lod(lamp_lod(texel_size / (axial_depth * lamps.pages.unit), false)), face);
}

LampReceiver directional_receiver(LightUniforms light, vec3 position, vec3 face_normal, float texel_size) {
    shadow.pages.unit = lamps.directional_unit;
    shadow.sun_radius = light.radius;
    shadow.nearest_caster_z = light.nearest_z;
    shadow.widest_penumbra = light.widest_penumbra;
    mat3 rotation = transpose(mat3(light.across, cross(light.direction, light.across), light.direction));
    return LampReceiver(make_receiver(rotation, position, vec3(0.0), face_normal, vec3(0.0), vec3(0.0)),
                        level_at_lod(lamp_lod(texel_size / lamps.directional_unit, true)), 0);
}

// Also turns `shadow` to the lamp, so that the technique's look-ups read its pages from here on.
LampReceiver lamp_receiver(LightUniforms light, Incidence incidence, LampPoint point) {
    vec3 from_eye = point.position - shadow.eye;
    float mask_share = mask_share_at(dot(from_eye, shadow.forward), shadow.max_distance, shadow.fade);
    float texel_size = lamp_texel_size(lamps, length(from_eye), incidence.distance * light.dimness_per_metre,
                                       light.follows_mask_mode != 0 ? mask_share : 0.0);

    // The point moves before its face is chosen, so that it cannot leave it.
    float grazing = clamp(1.0 - dot(point.face_normal, incidence.to_light) / grazing_cosine, 0.0, 1.0);
    float width = is_directional(light) ? texel_size : min(texel_size, widest_texel(lamps, incidence.distance));
    float lift = grazing * (min(point.terminator_height, most_lift * width) + grazing_lift_texels * width);
    vec3 position = point.position + point.normal * (lift + shadow.normal_bias * width);

    reads_lamp = true;
    is_perspective = !is_directional(light);
    shadow.pages = lamps.pages;
    LampReceiver found = is_perspective ? cube_receiver(light, position, point.face_normal, texel_size)
                                        : directional_receiver(light, position, point.face_normal, texel_size);
    page_offset = space_offset(light.first_space + found.face);
    return found;
}

#endif
