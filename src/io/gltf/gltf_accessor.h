#pragma once

#include <unordered_map>

#include "io/gltf/gltf_file.h"

namespace gnomon::gltf {

/// How many elements an accessor says that it has. Its data is not checked.
size_t accessor_size(const File& file, int index);

struct ComponentType;

/// Reads any accessor as numbers: interleaved, sparse, quantised, or all zero because it has no buffer view.
class Accessor {
public:
    /// Throws Error unless the data lies within its buffer, and the elements have a number of components in the range.
    Accessor(const File& file, int index, int min_components, int max_components);

    size_t size() const { return size_; }
    double component(size_t element, int component) const;

    /// Components that the element lacks are 1, which makes an RGB colour opaque.
    dvec4 operator[](size_t element) const;

    /// All components of all elements. Throws Error if one is not finite.
    std::vector<float> numbers() const;

private:
    /// The first of `count` elements in the buffer view that `source` names, once their range is checked.
    const char* locate(JsonValue source, size_t count, size_t stride, size_t element_bytes) const;
    void read_sparse(JsonValue sparse);

    const File& file_;
    int index_;
    size_t size_;
    int components_ = 0;
    const ComponentType* type_ = nullptr;
    bool normalized_ = false;
    const char* data_ = nullptr;
    size_t stride_ = 0;
    std::unordered_map<size_t, const char*> sparse_elements_;
};

}  // namespace gnomon::gltf
