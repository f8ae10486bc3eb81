// The look-up for soft shadows. Include it after
//
//   float blocker_depth(Receiver receiver, MapPoint point, float radius, float deepest)
//   Lookup filter_disc(Receiver receiver, MapPoint point, float radius, float deepest)
//
// which take a radius in texels, and ignore whatever lies behind the depth `deepest`. On pages it also needs
//
//   float lod_for_radius(float radius)
//   const float search_reach, filter_reach
//
// The first gives the level that serves a radius, with the share of the next as its fraction. The radius is in units of
// the one that level 0 serves. On each level, the search and the filter reach those multiples of its radius.
#include "shadows/map_point.glsl"
#include "shadows/soft_cascades.glsl"
#include "shadows/soft_pages.glsl"

Lookup look_up(Receiver receiver, int level) {
    return uses_pages() ? look_up_in_pages(receiver) : look_up_in_cascades(receiver, level);
}
