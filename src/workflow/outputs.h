#pragma once

#include <set>

#include "core/image_io.h"
#include "workflow/open_scene.h"

namespace gnomon {

bool is_same_file(const Path& a, const Path& b);

/// All that the scene is read from.
std::set<Path> input_files_of(const OpenScene& open);

/// Makes missing folders, and throws unless the file could be written: call it before long work.
void require_writable(const Path& file);

/// The same, and the file is none of those that the scene is read from.
void require_writable(const Path& file, const OpenScene& open);

/// Throws unless the name ends in .png or .exr.
void require_picture_name(const Path& file);

Path side_file_of(Path picture);

/// Whether the file exists, and Gnomon wrote it as a side file.
bool is_side_file(const Path& file);

/// Users' text as part of a file's name: it cannot lead out of the folder, and needs no quoting.
std::string as_file_name(std::string text);

/// The values that a file of that name holds. A PNG rounds them to bytes; an EXR takes them as linear, decoded if
/// `is_srgb`.
Image<vec4> as_stored(const Path& file, Image<vec4> picture, bool is_srgb);

/// As a PNG or an EXR, as the name says.
std::string encode_picture(const Path& file, const Image<vec4>& stored, Channels channels);

/// For a picture that has no side file. That of an earlier capture with this name is removed.
void write_picture(const Path& file, Image<vec4> picture, bool is_srgb);

}  // namespace gnomon
