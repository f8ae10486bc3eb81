// What a capture's side file holds besides the scene's settings.
#pragma once

#include "core/pixel_rect.h"
#include "settings/description.h"

namespace gnomon {

/// How one picture was taken. These are top-level keys of its side file, and no settings of the scene.
struct CaptureRecord {
    std::optional<PixelRect> crop;   // The part of the frame that the picture shows.
    std::optional<double> baked_at;  // Seconds: the moment whose bake lit it, if that is not its own.
    bool operator==(const CaptureRecord&) const = default;
};

/// A file that is not at its path from the side file, but was found from the folder `saved_in`.
struct StrayFile {
    Path wanted, found;
};

struct SideFile {
    SceneDescription description;
    CaptureRecord record;
    std::vector<StrayFile> strays;
};

/// Takes any scene file. Fails with the file's name and the line if a key is unknown or a value is not allowed.
SideFile read_side_file(const Path& path);

/// A side file's text with the record's keys added.
std::string with_capture_record(std::string text, const CaptureRecord& record);

}  // namespace gnomon
