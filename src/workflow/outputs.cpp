#include "workflow/outputs.h"

#include <algorithm>

#include "core/staged_files.h"
#include "io/load_scene.h"
#include "measure/judge.h"
#include "settings/scene_text.h"

namespace gnomon {

namespace fs = std::filesystem;

bool is_same_file(const Path& a, const Path& b) {
    std::error_code error;
    return fs::equivalent(a, b, error);
}

std::set<Path> input_files_of(const OpenScene& open) {
    std::set<Path> files = files_read_for(open.description, *open.scene);
    files.insert(open.file);
    return files;
}

void require_writable(const Path& file) {
    std::error_code error;
    if (const fs::file_status status = fs::status(file, error); fs::exists(status) && !fs::is_regular_file(status)) {
        fail("{}: cannot write: it is {}", to_utf8(file), fs::is_directory(status) ? "a folder" : "not a plain file");
    }
    StagedFiles(file.parent_path()).add(file.filename(), "");
}

void require_writable(const Path& file, const OpenScene& open) {
    if (std::ranges::any_of(input_files_of(open), [&](const Path& input) { return is_same_file(file, input); }))
        fail("{}: the scene is read from this file, so it is not written over; choose another name", to_utf8(file));
    require_writable(file);
}

void require_picture_name(const Path& file) {
    const std::string extension = lower_case_extension(file);
    if (extension != ".png" && extension != ".exr")
        fail("{}: a picture's name must end in .png or .exr", to_utf8(file));
}

Path side_file_of(Path picture) {
    return picture += ".toml";
}

bool is_side_file(const Path& file) {
    std::error_code absent;
    return fs::is_regular_file(file, absent) && is_side_file_text(read_file(file));
}

std::string as_file_name(std::string text) {
    const auto is_unsafe = [](unsigned char letter) {
        return letter < 128 && std::isalnum(letter) == 0 && letter != '-';
    };
    std::ranges::replace_if(text, is_unsafe, '_');
    return text;
}

Image<vec4> as_stored(const Path& file, Image<vec4> picture, bool is_srgb) {
    if (lower_case_extension(file) != ".png")
        return is_srgb ? decoded_from_srgb(std::move(picture)) : std::move(picture);
    const Image<Rgba8> bytes = to_bytes(picture);
    std::ranges::transform(bytes.pixels, picture.pixels.begin(),
                           [](const Rgba8& pixel) { return vec4(pixel) / 255.0F; });
    return picture;
}

std::string encode_picture(const Path& file, const Image<vec4>& stored, Channels channels) {
    if (lower_case_extension(file) == ".png") return encode_png(to_bytes(stored), channels);
    return encode_exr(stored, channels, ExrPrecision::full);
}

void write_picture(const Path& file, Image<vec4> picture, bool is_srgb) {
    const std::string bytes = encode_picture(file, as_stored(file, std::move(picture), is_srgb), Channels::rgb);
    StagedFiles staged(file.parent_path());
    staged.add(file.filename(), bytes);
    if (is_side_file(side_file_of(file))) staged.remove(side_file_of(file).filename());
    staged.commit();
}

}  // namespace gnomon
