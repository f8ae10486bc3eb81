#include "io/gltf/json_value.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "scene/model/model_limits.h"

namespace gnomon::gltf {
namespace {

/// Refuses deep nesting before the parser spends memory on it.
void check_nesting(std::string_view text, std::string_view file) {
    int64_t depth = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '"') {
            for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
        } else if (text[at] == ']' || text[at] == '}') {
            --depth;
        } else if ((text[at] == '[' || text[at] == '{') && ++depth > limits::json_depth) {
            fail("{}: its JSON nests over the limit of {} deep", file, limits::json_depth);
        }
    }
}

std::optional<double> whole_number(JsonValue value) {
    const double number = value.number_or(std::numeric_limits<double>::quiet_NaN());
    return number == std::floor(number) ? std::optional(number) : std::nullopt;
}

}  // namespace

bool JsonValue::is_object() const {
    return exists() && value_->is_object();
}

JsonValue JsonValue::operator[](std::string_view key) const {
    if (!is_object()) return {};
    const auto found = value_->find(key);
    return found == value_->end() ? JsonValue() : JsonValue(*found);
}

std::vector<std::string> JsonValue::keys() const {
    std::vector<std::string> all;
    if (!is_object()) return all;
    for (const auto& member : value_->items()) all.push_back(member.key());
    return all;
}

size_t JsonValue::size() const {
    return exists() && value_->is_array() ? value_->size() : 0;
}

JsonValue JsonValue::element(size_t index) const {
    return index < size() ? JsonValue((*value_)[index]) : JsonValue();
}

std::vector<JsonValue> JsonValue::elements() const {
    std::vector<JsonValue> all(size());
    for (size_t index = 0; index < all.size(); ++index) all[index] = element(index);
    return all;
}

std::string_view JsonValue::text() const {
    if (!exists() || !value_->is_string()) return {};
    return value_->get_ref<const std::string&>();
}

bool JsonValue::is_true() const {
    return exists() && value_->is_boolean() && value_->get<bool>();
}

double JsonValue::number_or(double fallback) const {
    return exists() && value_->is_number() ? value_->get<double>() : fallback;
}

int JsonValue::int_or(int fallback) const {
    using Range = std::numeric_limits<int>;
    return static_cast<int>(std::clamp<double>(whole_number(*this).value_or(fallback), Range::min(), Range::max()));
}

std::optional<size_t> JsonValue::count() const {
    constexpr double largest = 0x1p48;  // Past every limit, yet a count times a stride cannot overflow.
    const double number = whole_number(*this).value_or(-1);
    return number >= 0 ? std::optional(static_cast<size_t>(std::min(number, largest))) : std::nullopt;
}

std::vector<double> JsonValue::numbers() const {
    std::vector<double> all;
    for (const JsonValue each : elements()) {
        if (!each.value_->is_number()) return {};
        all.push_back(each.number_or(0));
    }
    return all;
}

dvec4 JsonValue::vector_or(dvec4 fallback) const {
    for (int index = 0; index < 4; ++index) fallback[index] = element(index).number_or(fallback[index]);
    return fallback;
}

bool erase_extension(nlohmann::json& owner, const std::string& name) {
    if (!JsonValue(owner).extension(name).exists()) return false;
    owner["extensions"].erase(name);
    if (owner["extensions"].empty()) owner.erase("extensions");
    return true;
}

std::shared_ptr<nlohmann::json> parse_json(std::string_view text, std::string_view file) {
    check_nesting(text, file);
    try {
        return std::make_shared<nlohmann::json>(nlohmann::json::parse(text));
    } catch (const nlohmann::json::parse_error& error) {
        const auto line = std::ranges::count(text.substr(0, error.byte), '\n') + 1;
        fail("{}:{}: {}", file, line, error.byte > text.size() ? "the JSON is cut short" : "not valid JSON");
    } catch (const nlohmann::json::exception&) {
        fail("{}: holds a number that is too large", file);
    }
}

}  // namespace gnomon::gltf
