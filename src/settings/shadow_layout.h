// The layouts' names and keys, and what `shadow.layout = "auto"` stands for. Release 1.0 had only cascades, and its
// side files name all their keys, so such files keep their layout.
#pragma once

#include <string_view>

#include "settings/description.h"

namespace gnomon {

/// Whether a key of [shadow] is one of those that choose cascades.
inline bool is_cascade_key(std::string_view key) {
    return key == "cascades" || key == "resolution" || key == "split" || key == "cascade_blend";
}

/// Whether a key of [shadow] has any effect under the settings' layout.
inline bool layout_uses_key(const ShadowSettings& shadow, std::string_view key) {
    if (shadow.uses_pages()) return !is_cascade_key(key) && key != "anisotropy";
    return key != "dynamic_distance";
}

inline std::string_view layout_name(const ShadowSettings& shadow) {
    return shadow.uses_pages() ? "pages" : "cascades";
}

/// Pages for cascades, and cascades for pages. All other keys stay.
inline ShadowSettings with_other_layout(ShadowSettings shadow) {
    shadow.layout = shadow.uses_pages() ? ShadowLayout::cascades : ShadowLayout::pages;
    return shadow;
}

/// The views `pages` and `cascades` draw the same. This picks the one that is called after the layout.
inline View named_for_layout(View view, const ShadowSettings& shadow) {
    if (view != View::pages && view != View::cascades) return view;
    return shadow.uses_pages() ? View::pages : View::cascades;
}

/// Call after reading each key of [shadow].
inline void note_shadow_key(ShadowSettings& shadow, std::string_view key) {
    shadow.names_cascade_key.is_set |= is_cascade_key(key);
    if (shadow.layout == ShadowLayout::automatic && shadow.names_cascade_key.is_set)
        shadow.layout = ShadowLayout::cascades;
}

/// In metres. "auto" stands for a depth past any scene, where the layout can use it.
inline double dynamic_distance_of(const ShadowSettings& shadow) {
    constexpr double past_any_scene = 1e12;
    return shadow.dynamic_distance.value_or(shadow.uses_pages() ? past_any_scene : 0);
}

/// Call once all keys have been read, and before writing them: a written file names every key.
inline void resolve_layout(ShadowSettings& shadow) {
    if (shadow.layout == ShadowLayout::automatic) shadow.layout = ShadowLayout::pages;
}

}  // namespace gnomon
