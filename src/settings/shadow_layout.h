// What `shadow.layout = "auto"` stands for. Release 1.0 had only cascades, and its side files name all their keys, so
// such files keep their layout.
#pragma once

#include <string_view>

#include "settings/description.h"

namespace gnomon {

/// Whether a key of [shadow] is one of those that choose cascades.
inline bool is_cascade_key(std::string_view key) {
    return key == "cascades" || key == "resolution" || key == "split" || key == "cascade_blend";
}

/// Call after reading each key of [shadow].
inline void note_shadow_key(ShadowSettings& shadow, std::string_view key) {
    shadow.names_cascade_key.is_set |= is_cascade_key(key);
    if (shadow.layout == ShadowLayout::automatic && shadow.names_cascade_key.is_set)
        shadow.layout = ShadowLayout::cascades;
}

/// Call once all keys have been read, and before writing them: a written file names every key.
inline void resolve_layout(ShadowSettings& shadow) {
    if (shadow.layout == ShadowLayout::automatic) shadow.layout = ShadowLayout::pages;
}

}  // namespace gnomon
