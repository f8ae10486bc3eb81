// Whether a corner shuts a light out of a pixel, where a filter's bias would let it in. Include surface_point.glsl first.
#include "pages/base.glsl"

struct CornerVerdict {
    int need;  // These two are the base's own: see BaseVerdict.
    bool is_unreached;
    bool is_shut_out;
};

// By the casters of the receiver's kind. Only a flat face is sure to show in the base wherever light reaches it. The mask
// knows better, but may have missed a slit, whose light the base would show.
CornerVerdict judge_corner(LightUniforms light, Incidence incidence, SurfacePoint point, Receiver receiver, bool mask_is_dark) {
    const float flat_cosine = 0.9999;
    const float steep_cosine = 0.25;  // Past it, a lit strip can lie between the base's samples.
    bool is_flat = dot(point.normal, point.face_normal) > flat_cosine;
    float cosine = dot(point.face_normal, incidence.to_light);
    // A grazed point is lifted off its plane, unless its face is flat and the light a sun. The base needs the true slope.
    bool keeps_plane = is_flat && incidence.is_directional;
    if (keeps_plane) receiver.gradient *= clamp(1.0 / (steepest_slope * cosine), 1.0, 20.0);
    BaseVerdict base = judge_by_base(receiver, turn_to_light(light, receiver, direction_to_eye()), mask_is_dark);

    bool is_judged = is_absent_from(receiver.kind) || (is_flat && (keeps_plane || grazing_share(point, incidence.to_light) == 0.0));
    bool is_closed = base.has_contact && base.is_unreached && is_judged;
    bool is_masked = mask_is_dark && base.has_contact && (cosine < steep_cosine ? is_flat || point.is_card : base.is_unlit);
    return CornerVerdict(base.need, base.is_unreached, is_closed || is_masked || (base.is_behind_crease && cosine >= steep_cosine));
}
