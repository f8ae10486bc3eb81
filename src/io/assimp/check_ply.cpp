#include <algorithm>
#include <sstream>

#include "core/error.h"
#include "io/assimp/assimp_parts.h"
#include "scene/model/model_limits.h"

namespace gnomon::assimp {
namespace {

struct PlyProperty {
    size_t count_bytes = 0;  // 0 unless it is a list.
    size_t value_bytes = 0;
};

struct PlyElement {
    std::string name;
    size_t count = 0;
    std::vector<PlyProperty> properties;
};

size_t bytes_of(const std::string& type) {
    if (type.ends_with("char") || type.ends_with('8')) return 1;
    if (type.ends_with("short") || type.ends_with("16")) return 2;
    return type == "double" || type.ends_with("64") ? 8 : 4;
}

std::vector<PlyElement> elements_of(std::string_view header) {
    std::vector<PlyElement> elements;
    std::istringstream lines{std::string(header)};
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        std::string keyword, first, second, third;
        words >> keyword >> first;
        if (keyword == "element") words >> elements.emplace_back(PlyElement{first}).count;
        if (keyword != "property" || elements.empty()) continue;
        words >> second >> third;
        elements.back().properties.push_back(first == "list" ? PlyProperty{bytes_of(second), bytes_of(third)}
                                                             : PlyProperty{0, bytes_of(first)});
    }
    return elements;
}

/// Takes one record off the front. False if the bytes end first.
bool take_record(std::string_view& bytes, const PlyElement& element, bool is_big_endian) {
    for (const auto& [count_bytes, value_bytes] : element.properties) {
        if (count_bytes > bytes.size()) return false;
        size_t count = count_bytes == 0 ? 1 : 0;
        for (size_t index = 0; index < count_bytes; ++index)
            count = count << 8 | static_cast<unsigned char>(bytes[is_big_endian ? index : count_bytes - 1 - index]);
        if (count > (bytes.size() - count_bytes) / value_bytes) return false;
        bytes.remove_prefix(count_bytes + count * value_bytes);
    }
    return true;
}

}  // namespace

void check_ply(std::string_view bytes, std::string_view name) {
    const size_t header_end = bytes.find('\n', bytes.find("end_header"));
    if (header_end == std::string_view::npos) fail("{}: is not PLY, or is cut short in its header", name);
    const std::string_view header = bytes.substr(0, header_end);
    std::string_view body = bytes.substr(header_end + 1);
    const bool is_text = header.find("format ascii") != std::string_view::npos;
    const bool is_big_endian = header.find("binary_big_endian") != std::string_view::npos;
    std::istringstream numbers{std::string(is_text ? body : "")};
    for (const PlyElement& element : elements_of(header)) {
        const size_t limit = element.name == "face" ? limits::triangles : limits::vertices;
        if (element.count > limit)
            fail("{}: {} of \"{}\" are over the limit of {}", name, element.count, printable(element.name), limit);
        bool is_whole = element.count == 0 || !element.properties.empty();
        for (size_t record = 0; record < element.count && is_whole; ++record) {
            if (!is_text) is_whole = take_record(body, element, is_big_endian);
            for (size_t index = 0; is_text && is_whole && index < element.properties.size(); ++index) {
                size_t count = 1;
                if (element.properties[index].count_bytes > 0) numbers >> count;
                for (std::string word; count > 0 && numbers >> word;) --count;
                is_whole = !numbers.fail();
            }
        }
        if (!is_whole)
            fail("{}: is cut short: its header counts {} of \"{}\"", name, element.count, printable(element.name));
    }
}

}  // namespace gnomon::assimp
