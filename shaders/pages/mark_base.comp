// Asks for the base under the camera's depth, and for the pages that soft shadows search. It need not find all: a pixel
// that lacks one is in doubt.
#define DYNAMIC_RECEIVER 0
#define RECEIVER_CASTS 1
#define RECEIVER_IS_VEIL 0
#include "lights/page_receiver.glsl"
#include "pages/base.glsl"

layout(local_size_x = image_group_side, local_size_y = image_group_side) in;
layout(binding = camera_depth_unit) uniform SAMPLER depths;
layout(location = 0) uniform ivec4 region;  // The lowest pixel, and the one past the highest.
layout(location = 1) uniform vec2 reach;    // The view depths to which the sun's and the lamps' static pages are read.

void request_level(Receiver receiver, int level) {
    request_page(key_of(receiver, place_in_pages(receiver, level, 0.0)), receiver.need);
}

// `bases` says whether to ask for the static casters' base, and for the dynamic ones'.
void request_coarse_pages(Receiver receiver, bvec2 bases, bool dynamics) {
    if (bases.x) request_level(in_base(receiver), receiver.base_level);
    receiver.kind = dynamic_page;
    if (bases.y) request_level(in_base(receiver), receiver.base_level);
#if SOFT
    if (!bases.x) return;
    float radii = widest_penumbra_at(receiver) / (receiver.grid.soft_radius * receiver.grid.unit);
    int levels = max(min(int(ceil(log2(max(radii, 1.0)))), page_level_mask) - receiver.search_level, 0) + 1;
    int count = 0;
    do {
        receiver.kind = count < levels ? static_page : dynamic_page;
        request_level(receiver, receiver.search_level + count % levels);
    } while (++count < (dynamics ? 2 * levels : levels));
#endif
}

// The next frames may need the pages of a point a few pixels away, on a slightly different level. A thread's number
// says which way.
void request_base(LightUniforms light, Incidence incidence, vec3 position, bool statics) {
    SurfacePoint point = SurfacePoint(position, incidence.to_light, incidence.to_light, 0.0, false);
    bool dynamics = SOFT != 0 && shadow.dynamic_sphere.w > 0.0 && may_meet_dynamic_caster(light, incidence, position);
    bvec2 bases = bvec2(statics || dynamics, may_touch_dynamic_caster(position, 2.0));
    if (!any(bases)) return;
    request_coarse_pages(page_receiver(light, incidence, point), bvec2(bases.x, may_touch_dynamic_caster(position, 1.0)), dynamics);

    vec4 way = vec4(gl_LocalInvocationID.xxyy >> uvec4(0, 1, 0, 1) & 1u) * 2.0 - 1.0;
    point.position += shadow.detail.forecast_reach.x * pixel_size(position) * way.xyz;
    Receiver soon = page_receiver(light, incidence, point, shadow.detail.forecast_reach.y * way.w);
    soon.need = needed_soon;
    request_coarse_pages(soon, bases, dynamics);
}

void main() {
    ivec2 pixel = min(region.xy + ivec2(gl_GlobalInvocationID.xy) * base_marking_step, region.zw - 1);
    float depth = texelFetch(depths, pixel, 0).r;
    if (depth == 0.0) return;
    vec3 position = camera_point((vec2(pixel) + 0.5) / camera.size, view_depth_of(depth));
    float view_depth = dot(position - shadow.eye, shadow.forward);
    request_base(shadow.sun, sun_incidence(), position, view_depth < reach.x);
#if LAMPS
    for (TileList list = lamps_at(pixel); list.bits != 0u;) {
        LightUniforms light = lights[next_entry(list)];
        Incidence incidence = incidence_of(light, position);
        bool is_read = view_depth < reach.y || light.follows_mask_mode == 0 || light.mask_id < 0;
        if (light.first_space >= 0 && incidence.strength > 0.0) request_base(light, incidence, position, is_read);
    }
#endif
}
