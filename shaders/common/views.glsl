// The values of VIEW, in the order of the enumeration in src/scene/description.h.
#define VIEW_SHADED 0
#define VIEW_VISIBILITY 1
#define VIEW_REALTIME 2
#define VIEW_SHADOWMASK 3
#define VIEW_LIGHTMAP 4
#define VIEW_CASCADES 7
#define VIEW_TEXELS 8
