#pragma once

#include <deque>

#include "core/error.h"
#include "io/gltf/json_value.h"
#include "io/import_context.h"

namespace gnomon::gltf {

/// The start of a string from the file, short enough and safe for a one-line message.
std::string excerpt(std::string_view text);

/// A .gltf or .glb file: its JSON and the bytes of its buffers and images. The file is not trusted, so every index and
/// byte range that it holds is resolved through here, and one that is out of range throws Error.
/// Compressed geometry is expanded on opening: see compression.h.
class File {
public:
    explicit File(ImportContext& context);
    /// For a file that is only in memory.
    File(ImportContext& context, std::string content);
    File(const File&) = delete;
    File& operator=(const File&) = delete;

    /// The file's path, with which error messages start.
    const std::string& name() const { return name_; }

    /// A member of the JSON's root, such as "nodes".
    JsonValue operator[](std::string_view key) const { return JsonValue(*json_)[key]; }

    /// The root, unchecked, for copying.
    const nlohmann::json& json() const { return *json_; }

    /// `kind` names what the array holds, for the error message.
    void check_index(int index, size_t count, std::string_view kind) const;
    JsonValue at(JsonValue array, int index, std::string_view kind) const;

    std::string_view buffer_view_bytes(int view) const;

    /// What an object's `buffer`, `byteOffset` and `byteLength` name. Errors blame buffer view `view`.
    std::string_view range_bytes(JsonValue range, int view) const;

    /// Still encoded, as PNG for instance. Empty if the image's file is missing.
    std::string_view image_bytes(int image) const;

    /// The image's URI, or its number if it has no file.
    std::string image_name(int image) const;

    // For changing the file in memory. `append` adds to one of the root's arrays; it and `add_buffer` return the index.
    nlohmann::json& json() { return *json_; }
    int append(const std::string& array, nlohmann::json element);
    int add_buffer(std::string bytes);
    /// Removes it from the lists of those that are used and required.
    void drop_extension(std::string_view extension);
    const std::set<std::string>& dropped_extensions() const { return dropped_extensions_; }

private:
    void check_version_and_extensions() const;
    void read_buffers(ImportContext& context, std::optional<std::string_view> binary_chunk);
    void read_image_uris(ImportContext& context);

    std::string name_;
    std::shared_ptr<nlohmann::json> json_;
    std::deque<std::string> storage_;  // What `buffers_` points into. A deque never moves its elements.
    std::vector<std::string_view> buffers_;
    std::vector<std::string> images_;  // Empty for an image in a buffer view.
    std::set<std::string> dropped_extensions_;
};

}  // namespace gnomon::gltf
