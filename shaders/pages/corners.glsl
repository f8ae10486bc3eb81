// Whether a corner shuts a light out of a pixel, where a filter's bias would let it in. Include surface_point.glsl first.
#include "pages/base.glsl"

struct CornerVerdict {
    int need;  // These two are the base's own: see BaseVerdict.
    bool is_unreached;
    bool is_shut_out;
};

// A curved surface also has points whose normal is their triangle's, but there it turns from pixel to pixel.
bool is_on_flat_face(SurfacePoint point) {
    const float flat_cosine = 0.9999, most_turn = 5e-5;
    float turn = length(fwidth(smooth_normal));
    return dot(point.normal, point.face_normal) > flat_cosine && turn < most_turn;
}

// A look-up limits the slope of a grazed face, and a lamp's lifts the point off it. The base needs the face as it is.
Receiver on_true_plane(LightUniforms light, Incidence incidence, SurfacePoint point, Receiver receiver) {
    const float steepest = 200.0;
    if (!receiver.is_perspective) {
        float cosine = dot(point.face_normal, incidence.to_light);
        receiver.gradient *= clamp(1.0 / cosine, steepest_slope, steepest) / steepest_slope;
        return receiver;
    }
    float axial_depth;
    Receiver unlifted = cube_receiver(light, point.position, point.face_normal, steepest, axial_depth);
    receiver.position = unlifted.position;
    receiver.gradient = unlifted.gradient;
    receiver.space = unlifted.space;
    return receiver;
}

// By the casters of the receiver's kind. Only a flat face is sure to show in the base wherever light reaches it. The mask
// knows better, but may have missed a slit, whose light the base would show. `to_eye` is in light space.
CornerVerdict judge_corner(Incidence incidence, SurfacePoint point, Receiver receiver, vec3 to_eye, bool is_flat,
                           float mask) {
    const float steep_cosine = 0.25;  // Past it, a lit strip can lie between the base's samples.
    float cosine = dot(point.face_normal, incidence.to_light);
    BaseVerdict base = judge_by_base(receiver, to_eye, mask);

    bool is_judged = is_absent_from(receiver.kind) || is_flat;
    bool is_closed = base.has_contact && base.is_unreached && is_judged;
    bool is_masked = is_dark_mask(mask) && base.has_contact && (cosine < steep_cosine ? is_flat || point.is_card : base.is_unlit);
    bool is_behind_crease = base.is_behind_crease && (is_flat || cosine >= steep_cosine);
    return CornerVerdict(base.need, base.is_unreached, is_closed || is_masked || is_behind_crease);
}
