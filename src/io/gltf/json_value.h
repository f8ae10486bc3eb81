#pragma once

#include <cstddef>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/math.h"

namespace gnomon::gltf {

/// A read-only view of a value in a JSON document, or of an absent value. No lookup throws: a value that is absent or
/// has another type gives the fallback, so `material["pbr"]["factor"].number_or(1)` is safe on any file.
class JsonValue {
public:
    JsonValue() = default;
    explicit JsonValue(const nlohmann::json& value) : value_(&value) {}

    bool exists() const { return value_ != nullptr; }
    bool is_object() const;

    JsonValue operator[](std::string_view key) const;

    /// An object's glTF extension: `(*this)["extensions"][name]`.
    JsonValue extension(std::string_view name) const { return (*this)["extensions"][name]; }

    /// Empty unless it is an object.
    std::vector<std::string> keys() const;

    // For arrays. Any other value has no elements.
    size_t size() const;
    JsonValue element(size_t index) const;
    std::vector<JsonValue> elements() const;

    /// Empty unless it is a string.
    std::string_view text() const;
    bool is_true() const;
    double number_or(double fallback) const;

    /// A whole number, which glTF also allows to be written as 6.0. It saturates at the range of int.
    int int_or(int fallback) const;

    /// An index into one of the file's arrays, or -1.
    int index() const { return int_or(-1); }

    /// A count, length or offset: a whole number that is not negative.
    std::optional<size_t> count() const;

    /// Empty unless it is an array of numbers only.
    std::vector<double> numbers() const;

    /// `fallback`, with its first components replaced by the array's numbers.
    dvec4 vector_or(dvec4 fallback) const;

private:
    const nlohmann::json* value_ = nullptr;
};

/// Removes a glTF extension from an object. Returns whether it had it.
bool erase_extension(nlohmann::json& owner, const std::string& name);

/// Errors name `file` and the line.
std::shared_ptr<nlohmann::json> parse_json(std::string_view text, std::string_view file);

}  // namespace gnomon::gltf
