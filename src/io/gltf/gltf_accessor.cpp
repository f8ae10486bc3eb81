#include "io/gltf/gltf_accessor.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "io/gltf/gl_numbers.h"
#include "scene/model/model_limits.h"

namespace gnomon::gltf {

struct ComponentType {
    int code;
    size_t bytes;
    double (*load)(const char* bytes, bool normalized);
};

namespace {

template <typename Stored>
double load_component(const char* bytes, bool normalized) {
    Stored value{};
    std::memcpy(&value, bytes, sizeof(value));
    if (!normalized || std::is_floating_point_v<Stored>) return value;
    return std::max(value / static_cast<double>(std::numeric_limits<Stored>::max()), -1.0);
}

template <typename Stored>
constexpr ComponentType stored_as() {
    return {component_type<Stored>, sizeof(Stored), load_component<Stored>};
}

/// Null for an unknown type.
const ComponentType* find_component_type(JsonValue code) {
    static constexpr std::array types{stored_as<int8_t>(),   stored_as<uint8_t>(), stored_as<int16_t>(),
                                      stored_as<uint16_t>(), stored_as<int32_t>(), stored_as<uint32_t>(),
                                      stored_as<float>(),    stored_as<double>()};
    for (const ComponentType& type : types) {
        if (type.code == code.int_or(0)) return &type;
    }
    return nullptr;
}

/// 0 for a type that nothing here reads.
int component_count(std::string_view type) {
    if (type == "SCALAR") return 1;
    if (type == "VEC2") return 2;
    if (type == "VEC3") return 3;
    if (type == "VEC4") return 4;
    return type == "MAT4" ? 16 : 0;
}

}  // namespace

size_t accessor_size(const File& file, int index) {
    const std::optional<size_t> count = file.at(file["accessors"], index, "accessor")["count"].count();
    if (!count) fail("{}: not valid glTF: accessor {} has no count", file.name(), index);
    return *count;
}

Accessor::Accessor(const File& file, int index, int min_components, int max_components)
    : file_(file), index_(index), size_(accessor_size(file, index)) {
    const JsonValue accessor = file["accessors"].element(index);
    components_ = component_count(accessor["type"].text());
    type_ = find_component_type(accessor["componentType"]);
    normalized_ = accessor["normalized"].is_true();
    if (components_ < min_components || components_ > max_components || type_ == nullptr) {
        fail("{}: accessor {} has the wrong type for its use", file.name(), index);
    }
    if (size_ > limits::vertices) {
        fail("{}: accessor {} has {} elements, over the limit of {}", file.name(), index, size_, limits::vertices);
    }
    if (const int view = accessor["bufferView"].index(); view >= 0) {
        constexpr size_t max_stride = 252;  // The specification's.
        const size_t element_bytes = components_ * type_->bytes;
        stride_ = file.at(file["bufferViews"], view, "buffer view")["byteStride"].count().value_or(0);
        if (stride_ > max_stride) fail("{}: buffer view {} has a stride over {} bytes", file.name(), view, max_stride);
        if (stride_ == 0) stride_ = element_bytes;
        data_ = locate(accessor, size_, stride_, element_bytes);
    }
    if (accessor["sparse"].exists()) read_sparse(accessor["sparse"]);
}

const char* Accessor::locate(JsonValue source, size_t count, size_t stride, size_t element_bytes) const {
    const int view = source["bufferView"].index();
    const std::string_view bytes = file_.buffer_view_bytes(view);
    const size_t offset = source["byteOffset"].count().value_or(0);
    if (offset + (count > 0 ? (count - 1) * stride + element_bytes : 0) > bytes.size()) {
        fail("{}: accessor {} runs past the end of buffer view {}", file_.name(), index_, view);
    }
    return bytes.data() + offset;
}

void Accessor::read_sparse(JsonValue sparse) {
    const std::optional<size_t> count = sparse["count"].count();
    const ComponentType* index_type = find_component_type(sparse["indices"]["componentType"]);
    if (!count || index_type == nullptr) fail("{}: accessor {} has garbled sparse data", file_.name(), index_);
    const size_t value_bytes = components_ * type_->bytes;
    const char* indices = locate(sparse["indices"], *count, index_type->bytes, index_type->bytes);
    const char* values = locate(sparse["values"], *count, value_bytes, value_bytes);
    for (size_t entry = 0; entry < *count; ++entry) {
        const double element = index_type->load(indices + entry * index_type->bytes, false);
        if (!(element >= 0 && element < static_cast<double>(size_))) {
            fail("{}: accessor {} replaces element {} of its {}", file_.name(), index_, element, size_);
        }
        sparse_elements_[static_cast<size_t>(element)] = values + entry * value_bytes;
    }
}

double Accessor::component(size_t element, int component) const {
    const char* bytes = data_ != nullptr ? data_ + element * stride_ : nullptr;
    if (const auto found = sparse_elements_.find(element); found != sparse_elements_.end()) bytes = found->second;
    return bytes != nullptr ? type_->load(bytes + component * type_->bytes, normalized_) : 0;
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
            if (!std::isfinite(values.back())) fail("{}: accessor {} holds NaN or infinity", file_.name(), index_);
        }
    }
    return values;
}

}  // namespace gnomon::gltf
