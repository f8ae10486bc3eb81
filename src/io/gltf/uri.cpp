#include "io/gltf/uri.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "core/error.h"

namespace gnomon::gltf {
namespace {

/// The six bits that a character stands for (RFC 4648, table 1), or -1.
int base64_value(char character) {
    if (character >= 'A' && character <= 'Z') return character - 'A';
    if (character >= 'a' && character <= 'z') return character - 'a' + 26;
    if (character >= '0' && character <= '9') return character - '0' + 52;
    if (character == '+') return 62;
    return character == '/' ? 63 : -1;
}

std::optional<std::string> decode_data_uri(std::string_view uri) {
    constexpr std::string_view marker = ";base64,";
    const size_t start = uri.find(marker);
    if (start == std::string_view::npos) return std::nullopt;
    std::string bytes;
    bytes.reserve(uri.size() / 4 * 3);
    uint32_t bits = 0;
    int bit_count = 0;
    for (const char character : uri.substr(start + marker.size())) {
        if (character == '=') break;
        const int value = base64_value(character);
        if (value < 0) return std::nullopt;
        bits = bits << 6 | static_cast<uint32_t>(value);
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        bytes += static_cast<char>(bits >> bit_count);
    }
    return bytes;
}

/// Turns "%20" into a space. A percent sign that starts no escape stays, since many exporters escape nothing.
std::string percent_decoded(std::string_view uri) {
    std::string name;
    for (size_t at = 0; at < uri.size(); ++at) {
        const char* digits = uri.data() + at + 1;
        auto byte = static_cast<unsigned char>(uri[at]);
        if (byte == '%' && at + 2 < uri.size()) {
            const bool is_escape = std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
            if (is_escape) at += 2;
            if (!is_escape) byte = '%';
        }
        name += static_cast<char>(byte);
    }
    return name;
}

}  // namespace

bool is_data_uri(std::string_view uri) {
    return uri.starts_with("data:");
}

std::optional<std::string> read_uri(std::string_view uri, ImportContext& context) {
    if (is_data_uri(uri)) return decode_data_uri(uri);
    const Path folder = context.file.parent_path();
    std::optional<Path> path = context.find_referenced_file(folder, percent_decoded(uri));
    if (!path) path = context.find_referenced_file(folder, uri);  // Its name may hold "%20" itself.
    return path ? std::optional(context.read_referenced_file(*path)) : std::nullopt;
}

}  // namespace gnomon::gltf
