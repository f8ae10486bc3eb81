// Asks for the base under the camera's depth. It need not find all: a pixel that has no base is in doubt.
#include "lights/page_receiver.glsl"
#include "pages/base.glsl"

layout(local_size_x = image_group_side, local_size_y = image_group_side) in;
layout(binding = camera_depth_unit) uniform SAMPLER depths;
layout(location = 0) uniform ivec4 region;  // The lowest pixel, and the one past the highest.
layout(location = 1) uniform vec2 reach;    // The view depths to which the sun's and the lamps' static pages are read.

void request_base(Receiver receiver) {
    receiver = in_base(receiver);
    request_page(key_of(receiver, place_in_pages(receiver, receiver.base_level, 0.0)), receiver.need);
}

void request_base(LightUniforms light, Incidence incidence, vec3 position) {
    SurfacePoint point = SurfacePoint(position, incidence.to_light, incidence.to_light, 0.0, false);
    request_base(page_receiver(light, incidence, point));
    request_base(forecast_receiver(light, incidence, point, int(gl_LocalInvocationID.x % 4u + 4u * gl_LocalInvocationID.y)));
}

void main() {
    ivec2 pixel = min(region.xy + ivec2(gl_GlobalInvocationID.xy) * base_marking_step, region.zw - 1);
    float depth = texelFetch(depths, pixel, 0).r;
    if (depth == 0.0) return;
    vec3 position = camera_point((vec2(pixel) + 0.5) / camera.size, view_depth_of(depth));
    float view_depth = dot(position - shadow.eye, shadow.forward);
    if (view_depth < reach.x) request_base(shadow.sun, sun_incidence(), position);
#if LAMPS
    for (TileList list = lamps_at(pixel); list.bits != 0u;) {
        LightUniforms light = lights[next_entry(list)];
        Incidence incidence = incidence_of(light, position);
        bool is_read = view_depth < reach.y || light.follows_mask_mode == 0 || light.mask_id < 0;
        if (light.first_space >= 0 && incidence.strength > 0.0 && is_read) request_base(light, incidence, position);
    }
#endif
}
