#include <charconv>

#include "core/error.h"
#include "io/assimp/assimp_parts.h"

namespace gnomon::assimp {
namespace {

/// Of the tag that `text` starts with.
double attribute_or(std::string_view text, std::string_view name, uint64_t value) {
    const std::string_view tag = text.substr(0, text.find('>'));
    const size_t quote = tag.find_first_of("\"'", tag.find(name));
    if (quote != std::string_view::npos) std::from_chars(tag.data() + quote + 1, tag.data() + tag.size(), value);
    return static_cast<double>(value);
}

}  // namespace

void check_collada(std::string_view text, std::string_view name) {
    double numbers = infinity;  // In the array of the open <source>.
    for (size_t at = text.find('<'); at != std::string_view::npos; at = text.find('<', at + 1)) {
        const std::string_view rest = text.substr(at);
        if (rest.starts_with("<p>") || rest.starts_with("<v>") || rest.starts_with("<vcount>")) {
            const size_t end = rest.find_first_not_of("0123456789-+ \t\r\n", rest.find('>') + 1);
            if (end == std::string_view::npos || rest[end] != '<')
                fail("{}: is damaged or cut short: its lists of indices must hold whole numbers", name);
        }
        if (rest.starts_with("<source")) numbers = infinity;
        if (rest.starts_with("<float_array")) numbers = attribute_or(rest, " count", 0);
        if (rest.starts_with("<accessor") &&
            attribute_or(rest, " count", 0) * attribute_or(rest, " stride", 1) > numbers)
            fail("{}: is damaged: an accessor reads past the end of its array", name);
    }
}

}  // namespace gnomon::assimp
