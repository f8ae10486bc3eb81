// The few calls that differ between Embree 3 and 4, under one set of names.
#pragma once

#if GNOMON_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace gnomon::embree {

#if GNOMON_EMBREE_MAJOR >= 4

using Context = RTCRayQueryContext;

inline void initialise(Context& context) {
    rtcInitRayQueryContext(&context);
}

inline RTCIntersectArguments intersect_arguments(Context& context, RTCRayQueryFlags flags) {
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &context;
    arguments.flags = flags;
    return arguments;
}

inline RTCOccludedArguments occluded_arguments(Context& context, RTCRayQueryFlags flags) {
    RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.context = &context;
    arguments.flags = flags;
    return arguments;
}

inline void intersect(RTCScene scene, Context& context, RTCRayHit& ray) {
    RTCIntersectArguments arguments = intersect_arguments(context, RTC_RAY_QUERY_FLAG_INCOHERENT);
    rtcIntersect1(scene, &ray, &arguments);
}

inline void intersect(RTCScene scene, Context& context, const int* valid, RTCRayHit8& rays) {
    RTCIntersectArguments arguments = intersect_arguments(context, RTC_RAY_QUERY_FLAG_INCOHERENT);
    rtcIntersect8(valid, scene, &rays, &arguments);
}

inline void occlude(RTCScene scene, Context& context, RTCRay& ray) {
    RTCOccludedArguments arguments = occluded_arguments(context, RTC_RAY_QUERY_FLAG_INCOHERENT);
    rtcOccluded1(scene, &ray, &arguments);
}

inline void occlude(RTCScene scene, Context& context, const int* valid, RTCRay8& rays) {
    RTCOccludedArguments arguments = occluded_arguments(context, RTC_RAY_QUERY_FLAG_INCOHERENT);
    rtcOccluded8(valid, scene, &rays, &arguments);
}

#else

using Context = RTCIntersectContext;

inline void initialise(Context& context) {
    rtcInitIntersectContext(&context);
}

inline void intersect(RTCScene scene, Context& context, RTCRayHit& ray) {
    rtcIntersect1(scene, &context, &ray);
}

inline void intersect(RTCScene scene, Context& context, const int* valid, RTCRayHit8& rays) {
    rtcIntersect8(valid, scene, &context, &rays);
}

inline void occlude(RTCScene scene, Context& context, RTCRay& ray) {
    rtcOccluded1(scene, &context, &ray);
}

inline void occlude(RTCScene scene, Context& context, const int* valid, RTCRay8& rays) {
    rtcOccluded8(valid, scene, &context, &rays);
}

#endif

}  // namespace gnomon::embree
