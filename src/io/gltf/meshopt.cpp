#include <meshoptimizer.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/parallel.h"
#include "io/gltf/compression.h"
#include "io/gltf/meshopt_codecs.h"
#include "scene/model/model_limits.h"

namespace gnomon::gltf {
namespace {

/// A stream's first byte holds its codec's tag in the high four bits, and its version in the low four.
struct MeshoptCodec {
    std::string_view mode;
    unsigned tag;
    size_t max_ratio;  // Of decoded to stored bytes. The format cannot do better.
    int (*decode)(void* elements, size_t count, size_t stride, const unsigned char* stream, size_t stream_bytes);
};

constexpr std::array meshopt_codecs{MeshoptCodec{"ATTRIBUTES", 0xa, 1024, meshopt_decodeVertexBuffer},
                                    MeshoptCodec{"TRIANGLES", 0xe, 12, meshopt_decodeIndexBuffer},
                                    MeshoptCodec{"INDICES", 0xd, 4, meshopt_decodeIndexSequence}};

/// One compressed buffer view.
class MeshoptStream {
public:
    /// Checks all that the decoders take for granted.
    MeshoptStream(const File& file, size_t view, JsonValue source)
        : file_(file),
          view_(view),
          bytes_(file.range_bytes(source, static_cast<int>(view))),
          filter_(source["filter"].text()),
          count_(source["count"].count().value_or(0)),
          stride_(source["byteStride"].count().value_or(0)) {
        constexpr unsigned newest_version = 1;
        const std::string_view mode = source["mode"].text();
        const auto codec = std::ranges::find(meshopt_codecs, mode, &MeshoptCodec::mode);
        if (codec == meshopt_codecs.end()) refuse(fmt::format("has the unknown mode \"{}\"", excerpt(mode)));
        codec_ = &*codec;
        if (count_ == 0 || !has_valid_shape()) refuse("has a count or a stride that its mode and filter do not allow");
        if (bytes_.empty() || header() >> 4 != codec_->tag) refuse("is damaged");
        if (version() > newest_version) {
            refuse(fmt::format("is in version {} of the {} codec; versions up to {} can be read", version(), mode,
                               newest_version));
        }
        if (size() > codec_->max_ratio * bytes_.size()) {
            refuse(fmt::format("claims {} bytes, more than its own {} can hold", size(), bytes_.size()));
        }
    }

    size_t view() const { return view_; }
    size_t size() const { return count_ * stride_; }

    std::string decode() const {
        std::string elements(size(), '\0');
        const auto* stream = reinterpret_cast<const unsigned char*>(bytes_.data());
        const bool is_sound = holds_attributes() && version() == 1
                                  ? decode_attributes_v1(bytes_, stride_, elements)
                                  : codec_->decode(elements.data(), count_, stride_, stream, bytes_.size()) == 0;
        if (!is_sound) refuse("is damaged");
        if (filter_ == "OCTAHEDRAL") meshopt_decodeFilterOct(elements.data(), count_, stride_);
        if (filter_ == "QUATERNION") meshopt_decodeFilterQuat(elements.data(), count_, stride_);
        if (filter_ == "EXPONENTIAL") meshopt_decodeFilterExp(elements.data(), count_, stride_);
        if (filter_ == "COLOR") decode_color_filter(elements, stride_);
        return elements;
    }

private:
    unsigned header() const { return static_cast<unsigned char>(bytes_.front()); }
    unsigned version() const { return header() & 0xfU; }
    bool holds_attributes() const { return codec_->mode == "ATTRIBUTES"; }

    bool has_valid_shape() const {
        constexpr size_t max_stride = 256;
        const bool is_filtered = !filter_.empty() && filter_ != "NONE";
        if (!holds_attributes()) {
            return !is_filtered && (stride_ == 2 || stride_ == 4) && (codec_->mode != "TRIANGLES" || count_ % 3 == 0);
        }
        if (filter_ == "OCTAHEDRAL" || filter_ == "COLOR") return stride_ == 4 || stride_ == 8;
        if (filter_ == "QUATERNION") return stride_ == 8;
        if (is_filtered && filter_ != "EXPONENTIAL") {
            refuse(fmt::format("has the unknown filter \"{}\"", excerpt(filter_)));
        }
        return stride_ > 0 && stride_ % 4 == 0 && stride_ <= max_stride;
    }

    [[noreturn]] void refuse(std::string_view cause) const {
        fail("{}: the meshopt data of buffer view {} {}", file_.name(), view_, cause);
    }

    const File& file_;
    size_t view_;
    std::string_view bytes_;
    std::string_view filter_;
    size_t count_;
    size_t stride_;
    const MeshoptCodec* codec_ = nullptr;
};

}  // namespace

JsonValue meshopt_extension_of(JsonValue owner) {
    const JsonValue older = owner.extension(meshopt_extensions[0]);
    return older.is_object() ? older : owner.extension(meshopt_extensions[1]);
}

void expand_meshopt(File& file) {
    std::vector<MeshoptStream> streams;
    uint64_t total = 0;
    for (size_t view = 0; view < file["bufferViews"].size(); ++view) {
        const JsonValue source = meshopt_extension_of(file["bufferViews"].element(view));
        if (!source.is_object()) continue;
        total += streams.emplace_back(file, view, source).size();
        if (total > limits::model_file_bytes) fail("{}: its meshopt data expands past the limit of 4 GB", file.name());
    }
    std::vector<std::string> decoded(streams.size());
    parallel_for(streams.size(), [&](size_t index) { decoded[index] = streams[index].decode(); });

    for (size_t index = 0; index < streams.size(); ++index) {
        const int buffer = file.add_buffer(std::move(decoded[index]));
        nlohmann::json& view = file.json()["bufferViews"][streams[index].view()];
        view.update({{"buffer", buffer}, {"byteOffset", 0}, {"byteLength", streams[index].size()}});
        for (const char* name : meshopt_extensions) erase_extension(view, name);
    }
    for (const char* name : meshopt_extensions) file.drop_extension(name);
}

}  // namespace gnomon::gltf
