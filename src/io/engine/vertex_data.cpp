#include "io/engine/vertex_data.h"

#include <algorithm>

#include "io/gltf/gltf_accessor.h"

namespace gnomon::engine {
namespace {

constexpr int matrix_components = 16;

int components_of(const gltf::File& file, int accessor) {
    const std::string_view type = file["accessors"].element(accessor)["type"].text();
    if (type.starts_with("VEC")) return type.back() - '0';
    return type == "MAT4" ? matrix_components : 1;
}

float finite_float(double value) {
    return std::abs(value) <= std::numeric_limits<float>::max() ? static_cast<float>(value) : 0;
}

/// Interpolation and quantisation both leave directions a little short. Those that are right keep their bits.
void normalise_directions(Values& values) {
    constexpr double tolerance = 1e-4;
    for (size_t at = 0; at < values.numbers.size(); at += values.components) {
        float* vector = &values.numbers[at];
        const double length = glm::length(dvec3(vector[0], vector[1], vector[2]));
        for (int axis = 0; axis < 3 && std::abs(length - 1) > tolerance; ++axis)
            vector[axis] = length > 0 ? static_cast<float>(vector[axis] / length) : (axis == 1 ? 1.0F : 0.0F);
        if (values.components == 4) vector[3] = vector[3] < 0 ? -1 : 1;  // A tangent's handedness.
    }
}

}  // namespace

Values read_values(const gltf::File& file, int accessor) {
    const gltf::Accessor source(file, accessor, 1, matrix_components);
    if (source.size() == 0) fail("{}: accessor {} is empty", file.name(), accessor);
    Values values{.components = components_of(file, accessor)};
    for (size_t element = 0; element < source.size(); ++element) {
        for (int index = 0; index < values.components; ++index)
            values.numbers.push_back(finite_float(source.component(element, index)));
    }
    return values;
}

Values read_values(const gltf::File& file, int accessor, std::string_view attribute,
                   std::span<const SourceVertex> vertices) {
    const gltf::Accessor source(file, accessor, 1, matrix_components);
    const bool interpolates = !attribute.starts_with("JOINTS_") && !attribute.starts_with("WEIGHTS_");
    Values values{.components = components_of(file, accessor)};
    values.numbers.reserve(vertices.size() * values.components);
    for (const auto& [corners, weights] : vertices) {
        if (std::max({corners.x, corners.y, corners.z}) >= source.size())
            fail("{}: accessor {} has too few values", file.name(), accessor);
        const int nearest = weights.x >= std::max(weights.y, weights.z) ? 0 : (weights.y >= weights.z ? 1 : 2);
        for (int index = 0; index < values.components; ++index) {
            // From the nearest corner, so that a value which all three share stays exact.
            const double base = source.component(corners[nearest], index);
            double value = base;
            for (int corner = 0; corner < 3 && interpolates && weights[nearest] < 1; ++corner)
                value += weights[corner] * (source.component(corners[corner], index) - base);
            values.numbers.push_back(finite_float(value));
        }
    }
    return values;
}

int add_values(GlbDocument& document, std::string_view attribute, Values values) {
    if (attribute.starts_with("JOINTS_")) {
        std::vector<uint16_t> joints(values.numbers.size());
        std::ranges::transform(values.numbers, joints.begin(), [](float joint) {
            return static_cast<uint16_t>(std::clamp<float>(joint, 0, UINT16_MAX));
        });
        return document.add_accessor(std::span<const uint16_t>(joints), values.components);
    }
    if ((attribute == "NORMAL" || attribute == "TANGENT") && values.components >= 3) normalise_directions(values);
    if (attribute == "COLOR_0") {
        for (float& number : values.numbers) number = std::clamp(number, 0.0F, 1.0F);
    }
    const bool bounded = attribute.ends_with("POSITION") || attribute == key_times;
    return document.add_accessor(std::span<const float>(values.numbers), values.components, bounded);
}

int add_indices(GlbDocument& document, std::span<const uint32_t> indices) {
    // The largest value of each type restarts a strip, so glTF forbids it.
    if (std::ranges::max(indices) >= UINT16_MAX) return document.add_accessor(indices, 1);
    const std::vector<uint16_t> shorts(indices.begin(), indices.end());
    return document.add_accessor(std::span(shorts), 1);
}

}  // namespace gnomon::engine
