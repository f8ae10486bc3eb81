#include <algorithm>
#include <cstring>

#include "io/gltf/gltf_file.h"
#include "scene/model_limits.h"

namespace gnomon {
namespace {

template <typename Stored>
double load(const unsigned char* bytes, bool normalized) {
    Stored value{};
    std::memcpy(&value, bytes, sizeof(value));
    if (!normalized || std::is_floating_point_v<Stored>) return value;
    return std::max(value / static_cast<double>(std::numeric_limits<Stored>::max()), -1.0);
}

double load(const unsigned char* bytes, int type, bool normalized) {
    switch (type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE:
            return load<int8_t>(bytes, normalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
            return load<uint8_t>(bytes, normalized);
        case TINYGLTF_COMPONENT_TYPE_SHORT:
            return load<int16_t>(bytes, normalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return load<uint16_t>(bytes, normalized);
        case TINYGLTF_COMPONENT_TYPE_INT:
            return load<int32_t>(bytes, normalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
            return load<uint32_t>(bytes, normalized);
        case TINYGLTF_COMPONENT_TYPE_FLOAT:
            return load<float>(bytes, normalized);
        default:
            return load<double>(bytes, normalized);
    }
}

/// 0 for an unknown type.
size_t bytes_of(int type) {
    return std::max(tinygltf::GetComponentSizeInBytes(type), 0);
}

}  // namespace

Accessor::Accessor(const GltfFile& file, int index, int least, int most) : file_(file), index_(index) {
    const tinygltf::Accessor& accessor = file.at(file.content.accessors, index, "accessor");
    size_ = accessor.count;
    components_ = tinygltf::GetNumComponentsInType(accessor.type);
    type_ = accessor.componentType;
    normalized_ = accessor.normalized;
    if (components_ < least || components_ > most || bytes_of(type_) == 0) {
        fail("{}: accessor {} has the wrong type for its use", file.name, index);
    }
    if (size_ > limits::vertices) {
        fail("{}: accessor {} has {} elements, over the limit of {}", file.name, index, size_, limits::vertices);
    }
    if (accessor.bufferView >= 0) {
        const size_t element_bytes = components_ * bytes_of(type_);
        stride_ = file.at(file.content.bufferViews, accessor.bufferView, "buffer view").byteStride;
        if (stride_ == 0) stride_ = element_bytes;
        data_ = locate(accessor.bufferView, accessor.byteOffset, size_, stride_, element_bytes);
    }
    if (accessor.sparse.isSparse) read_sparse(accessor);
}

const unsigned char* Accessor::locate(int view, size_t offset, size_t count, size_t stride,
                                      size_t element_bytes) const {
    const std::span bytes = file_.view_bytes(view);
    if (offset > bytes.size() || (count > 0 && (count - 1) * stride + element_bytes > bytes.size() - offset)) {
        fail("{}: accessor {} runs past the end of buffer view {}", file_.name, index_, view);
    }
    return bytes.data() + offset;
}

void Accessor::read_sparse(const tinygltf::Accessor& accessor) {
    const auto& [count, is_sparse, indices, values] = accessor.sparse;
    const size_t index_bytes = bytes_of(indices.componentType);
    const size_t value_bytes = components_ * bytes_of(type_);
    if (count < 0 || index_bytes == 0) fail("{}: accessor {} has garbled sparse data", file_.name, index_);
    const unsigned char* places = locate(indices.bufferView, indices.byteOffset, count, index_bytes, index_bytes);
    const unsigned char* data = locate(values.bufferView, values.byteOffset, count, value_bytes, value_bytes);
    for (int entry = 0; entry < count; ++entry) {
        const double element = load(places + entry * index_bytes, indices.componentType, false);
        if (!(element >= 0 && element < static_cast<double>(size_))) {
            fail("{}: accessor {} replaces element {} of its {}", file_.name, index_, element, size_);
        }
        replaced_[static_cast<size_t>(element)] = data + entry * value_bytes;
    }
}

double Accessor::component(size_t element, int component) const {
    const unsigned char* bytes = data_ != nullptr ? data_ + element * stride_ : nullptr;
    if (const auto found = replaced_.find(element); found != replaced_.end()) bytes = found->second;
    return bytes != nullptr ? load(bytes + component * bytes_of(type_), type_, normalized_) : 0;
}

dvec4 Accessor::operator[](size_t element) const {
    dvec4 value(1);
    for (int index = 0; index < std::min(components_, 4); ++index) value[index] = component(element, index);
    return value;
}

std::vector<float> Accessor::numbers() const {
    std::vector<float> values;
    for (size_t element = 0; element < size_; ++element) {
        for (int index = 0; index < components_; ++index) {
            values.push_back(static_cast<float>(component(element, index)));
            if (!std::isfinite(values.back())) fail("{}: accessor {} holds NaN or infinity", file_.name, index_);
        }
    }
    return values;
}

}  // namespace gnomon
