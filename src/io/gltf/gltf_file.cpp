#include "io/gltf/gltf_file.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/text.h"
#include "io/gltf/compression.h"
#include "io/gltf/extensions.h"
#include "io/gltf/uri.h"

namespace gnomon::gltf {
namespace {

struct Chunks {
    std::string_view json;
    std::optional<std::string_view> binary;
};

size_t read_uint32(std::string_view bytes, size_t offset) {
    size_t value = 0;
    for (size_t index = 4; index-- > 0;) value = value << 8 | static_cast<unsigned char>(bytes[offset + index]);
    return value;
}

/// The GLB container (glTF 2.0, section 4.4): a header, a JSON chunk, and perhaps a binary chunk.
Chunks split_glb(std::string_view bytes, std::string_view name) {
    constexpr size_t header_bytes = 12;       // Magic, version, total length.
    constexpr size_t chunk_header_bytes = 8;  // Length, type.
    const auto require = [&](size_t size) {
        if (size > bytes.size()) fail("{}: is cut short: it has {} bytes and needs {}", name, bytes.size(), size);
    };
    const auto chunk_at = [&](size_t offset) {
        require(offset + chunk_header_bytes);
        require(offset + chunk_header_bytes + read_uint32(bytes, offset));
        return bytes.substr(offset + chunk_header_bytes, read_uint32(bytes, offset));
    };
    require(header_bytes + chunk_header_bytes);
    const size_t version = read_uint32(bytes, 4);
    const size_t total_length = read_uint32(bytes, 8);
    if (version != 2) fail("{}: is binary glTF {}; only 2.0 can be read", name, version);
    require(total_length);
    Chunks chunks{chunk_at(header_bytes)};
    const size_t json_end = header_bytes + chunk_header_bytes + chunks.json.size();
    if (json_end < total_length) chunks.binary = chunk_at(json_end);
    return chunks;
}

}  // namespace

std::string excerpt(std::string_view text) {
    constexpr size_t longest = 200;
    return printable(text.substr(0, longest));
}

File::File(ImportContext& context) : File(context, read_file(context.file)) {}

File::File(ImportContext& context, std::string content) : name_(to_utf8(context.file)) {
    const std::string_view bytes = storage_.emplace_back(std::move(content));
    const Chunks chunks = bytes.starts_with("glTF") ? split_glb(bytes, name_) : Chunks{bytes};
    json_ = parse_json(text_of(chunks.json, name_), name_);
    if (!chunks.binary) storage_.clear();
    check_version_and_extensions();
    read_buffers(context, chunks.binary);
    expand_meshopt(*this);
    expand_draco(*this);
    read_image_uris(context);
}

void File::check_version_and_extensions() const {
    const std::string_view version = (*this)["asset"]["version"].text();
    if (version.empty()) fail("{}: not glTF: it has no asset.version", name_);
    if (!version.starts_with("2.")) fail("{}: is glTF \"{}\"; only 2.0 can be read", name_, excerpt(version));
    const std::string_view least = (*this)["asset"]["minVersion"].text();
    if (!least.empty() && least != "2.0") fail("{}: needs glTF \"{}\"; only 2.0 can be read", name_, excerpt(least));
    std::vector<std::string> unsupported;
    for (const JsonValue required : (*this)["extensionsRequired"].elements()) {
        if (may_be_required(required.text())) continue;
        unsupported.push_back(fmt::format("\"{}\"", excerpt(required.text())));
    }
    if (!unsupported.empty()) {
        fail("{}: requires the extension {}, which is not supported; export it without", name_,
             fmt::join(unsupported, " and "));
    }
}

void File::read_buffers(ImportContext& context, std::optional<std::string_view> binary_chunk) {
    for (const JsonValue buffer : (*this)["buffers"].elements()) {
        const size_t index = buffers_.size();
        if (meshopt_extension_of(buffer)["fallback"].is_true()) {  // Only for readers that cannot decode.
            buffers_.emplace_back();
            continue;
        }
        const std::string_view uri = buffer["uri"].text();
        std::string_view bytes = binary_chunk.value_or("");
        if (!uri.empty()) {
            std::optional<std::string> read = read_uri(uri, context);
            if (!read && is_data_uri(uri)) fail("{}: the data of buffer {} is not base64", name_, index);
            if (!read) fail("{}: cannot find {}, the file of buffer {}", name_, excerpt(uri), index);
            bytes = storage_.emplace_back(std::move(*read));
        }
        const size_t length = buffer["byteLength"].count().value_or(bytes.size());
        // A meshopt fallback need not say that it is one. Any buffer but a .glb's first is one if it has no URI.
        const bool has_data = !uri.empty() || (index == 0 && binary_chunk);
        if (has_data && length > bytes.size()) {
            fail("{}: buffer {} is cut short: it has {} bytes and needs {}", name_, index, bytes.size(), length);
        }
        buffers_.push_back(bytes.substr(0, length));
    }
}

void File::read_image_uris(ImportContext& context) {
    for (const JsonValue image : (*this)["images"].elements()) {
        std::string& bytes = images_.emplace_back();
        if (image["uri"].text().empty()) continue;
        try {
            bytes = read_uri(image["uri"].text(), context).value_or("");
        } catch (const Error& error) {
            context.warnings.add("unusable files", error.what());
        }
    }
}

void File::check_index(int index, size_t count, std::string_view kind) const {
    if (index < 0) fail("{}: not valid glTF: a required {} index is missing or negative", name_, kind);
    if (static_cast<size_t>(index) >= count) fail("{}: there is no {} {}; the file has {}", name_, kind, index, count);
}

JsonValue File::at(JsonValue array, int index, std::string_view kind) const {
    check_index(index, array.size(), kind);
    return array.element(index);
}

std::string_view File::buffer_view_bytes(int view) const {
    return range_bytes(at((*this)["bufferViews"], view, "buffer view"), view);
}

std::string_view File::range_bytes(JsonValue range, int view) const {
    check_index(range["buffer"].index(), buffers_.size(), "buffer");
    const std::string_view buffer = buffers_[range["buffer"].index()];
    const size_t offset = range["byteOffset"].count().value_or(0);
    const std::optional<size_t> length = range["byteLength"].count();
    if (!length) fail("{}: not valid glTF: buffer view {} has no byteLength", name_, view);
    if (offset + *length > buffer.size()) fail("{}: buffer view {} runs past the end of its buffer", name_, view);
    return buffer.substr(offset, *length);
}

std::string_view File::image_bytes(int image) const {
    const int view = at((*this)["images"], image, "image")["bufferView"].index();
    return view >= 0 ? buffer_view_bytes(view) : std::string_view(images_[image]);
}

std::string File::image_name(int image) const {
    const std::string_view uri = at((*this)["images"], image, "image")["uri"].text();
    return uri.empty() || is_data_uri(uri) ? fmt::format("image {}", image) : excerpt(uri);
}

int File::append(const std::string& array, nlohmann::json element) {
    nlohmann::json& elements = (*json_)[array];
    if (!elements.is_array()) elements = nlohmann::json::array();
    elements.push_back(std::move(element));
    return static_cast<int>(elements.size()) - 1;
}

int File::add_buffer(std::string bytes) {
    buffers_.emplace_back(storage_.emplace_back(std::move(bytes)));
    return append("buffers", {{"byteLength", buffers_.back().size()}});
}

void File::drop_extension(std::string_view extension) {
    for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
        if ((*this)[list].size() == 0) continue;
        auto& names = (*json_)[list].get_ref<nlohmann::json::array_t&>();
        if (std::erase_if(names, [&](const nlohmann::json& each) { return JsonValue(each).text() == extension; }) > 0)
            dropped_extensions_.emplace(extension);
        if (names.empty()) json_->erase(list);
    }
}

}  // namespace gnomon::gltf
