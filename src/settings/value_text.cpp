// Writes the value of one setting as TOML.
#include <toml++/toml.h>

#include <sstream>

#include "core/find_file.h"
#include "core/format.h"
#include "settings/byte_escapes.h"
#include "settings/optional_keys.h"
#include "settings/settings_table.h"
#include "settings/techniques.h"

namespace gnomon {
namespace {

std::string quoted(std::string_view text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value<std::string>(escape_stray_bytes(text)),
                                   toml::format_flags::allow_unicode_strings);
    return stream.str();
}

/// Visits a setting's field. Numbers get the fewest digits that read back exactly.
struct ValueText {
    const Path& folder;

    std::string operator()(const bool* value) const { return *value ? "true" : "false"; }
    std::string operator()(const int* value) const { return std::to_string(*value); }
    std::string operator()(const double* value) const { return fmt::format("{}", *value + 0.0); }  // Never "-0".
    std::string operator()(const ivec2* value) const { return fmt::format("[{}, {}]", value->x, value->y); }
    std::string operator()(const std::string* value) const { return quoted(std::string_view(*value)); }
    std::string operator()(const Choice& choice) const {
        const std::string_view name = choice.names[choice.get()];
        return name.find_first_not_of("0123456789") == std::string_view::npos ? std::string(name) : quoted(name);
    }

    std::string operator()(const OptionalNumber& number) const {
        const std::optional<double>& value = *number.value;
        return value ? (*this)(&*value) : "\"auto\"";
    }

    std::string operator()(const dvec3* value) const {
        return fmt::format("[{}, {}, {}]", (*this)(&value->x), (*this)(&value->y), (*this)(&value->z));
    }

    std::string operator()(const Path* path) const {
        const bool as_it_is = folder.empty() || path->empty();
        const std::string text = to_utf8(as_it_is ? *path : absolute_path(*path).lexically_proximate(folder));
        return (*this)(&text);
    }

    std::string operator()(const TechniqueField& field) const {
        const Technique& technique = *field.shadow->technique;
        return technique.file.empty() ? (*this)(&technique.name) : (*this)(&technique.file);
    }

    std::string operator()(const Parameters* parameters) const {
        std::vector<std::string> texts;
        for (const auto& [name, value] : *parameters) texts.push_back(fmt::format("{} = {}", name, (*this)(&value)));
        return fmt::format("{{{}}}", fmt::join(texts, ", "));
    }

    std::string required_key(const PathKey& key) const { return "time = " + (*this)(&key.time); }
    std::string required_key(const Part& part) const { return "name = " + (*this)(&part.name); }

    template <typename Item>
    std::string operator()(std::vector<Item>* items) const {
        std::vector<std::string> texts;
        for (const Item& item : *items) {
            std::string text = required_key(item);
            for_each_optional_key(item, [&](std::string_view name, auto member) {
                if (const auto& value = item.*member) text += fmt::format(", {} = {}", name, (*this)(&*value));
            });
            texts.push_back("{" + text + "}");
        }
        return fmt::format("[{}]", fmt::join(texts, ", "));
    }
};

}  // namespace

std::string value_text(const Setting& setting, const Path& folder) {
    return std::visit(ValueText{folder}, setting.field);
}

bool has_same_value(const Setting& first, const Setting& second) {
    return value_text(first) == value_text(second) &&
           (first.is_named == nullptr || *first.is_named == *second.is_named);
}

bool is_unset(const Setting& setting) {
    if (const auto* number = std::get_if<OptionalNumber>(&setting.field)) return !*number->value;
    const std::string text = value_text(setting);
    return text == "\"\"" || text == "[]" || text == "{}";
}

}  // namespace gnomon
