#include "io/obj/obj_parser.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <span>

#include "core/error.h"
#include "io/obj/statements.h"
#include "scene/model_limits.h"

namespace gnomon {
namespace {

/// False unless the whole of `word` is an integer. It may have a plus sign.
bool parse_integer(std::string_view word, int& number) {
    if (word.starts_with('+')) word.remove_prefix(1);
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc() && end == word.data() + word.size();
}

/// Missing or unreadable components are 0.
dvec3 parse_vector(std::string_view text) {
    dvec3 vector(0);
    for (int axis = 0; axis < 3; ++axis) vector[axis] = parse_number(take_word(text)).value_or(0);
    return vector;
}

/// 3D scanners write colours from 0 to 255. White stays, since it is what a vertex without a colour was given.
void rescale_byte_colors(std::vector<dvec3>& colors) {
    constexpr double largest_unit_value = 2;  // Leaves room for colours that overshoot 1 a little.
    const auto is_bytes = [&](const dvec3& color) {
        return std::max({color.r, color.g, color.b}) > largest_unit_value;
    };
    if (std::ranges::none_of(colors, is_bytes)) return;
    for (dvec3& color : colors) {
        if (color != dvec3(1)) color /= 255.0;
    }
}

class ObjParser {
public:
    ObjParser(std::string_view text, std::string_view file, ImportWarnings& warnings)
        : statements_(text), file_(file), warnings_(warnings), ends_in_line_break_(text.ends_with('\n')) {}

    ObjFile parse() && {
        while (statements_.next()) {
            const std::string_view keyword = statements_.keyword;
            const std::string_view numbers = statements_.arguments.substr(0, statements_.arguments.find('#'));
            if ((keyword == "v" || keyword == "vt" || keyword == "vn") && has_decimal_comma(numbers)) {
                refuse("a number has a decimal comma; OBJ needs a point, as in 0.5");
            }
            if (keyword == "v") {
                add_vertex(numbers);
            } else if (keyword == "vt") {
                obj_.uvs.emplace_back(parse_vector(numbers));
            } else if (keyword == "vn") {
                obj_.normals.emplace_back(parse_vector(numbers));
            } else if (keyword == "f") {
                add_face(numbers);
            } else {
                change_state(keyword, statements_.arguments);
            }
        }
        check_indices();
        if (!obj_.colors.empty()) obj_.colors.resize(obj_.positions.size(), dvec3(1));
        rescale_byte_colors(obj_.colors);
        return std::move(obj_);
    }

private:
    [[noreturn]] void refuse(std::string_view cause) const { fail("{}:{}: {}", file_, statements_.line, cause); }

    /// "x y z", or "x y z r g b".
    void add_vertex(std::string_view numbers) {
        dvec3& position = obj_.positions.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            const std::string_view word = take_word(numbers);
            const std::optional<double> value = parse_number(word);
            if (!value || !looks_like_a_number(word)) refuse("a vertex needs three finite numbers");
            position[axis] = *value;
        }
        dvec3 color(1);
        for (int channel = 0; channel < 3; ++channel) {
            const std::optional<double> value = parse_number(take_word(numbers));
            if (!value) return;
            color[channel] = *value;
        }
        if (color == dvec3(1)) return;
        obj_.colors.resize(obj_.positions.size(), dvec3(1));
        obj_.colors.back() = color;
    }

    /// OBJ counts from 1, or backwards from the latest entry if negative. Some exporters write 0 for "none".
    static int resolve_index(int written, size_t count_so_far) {
        if (written >= 0) return written - 1;
        const int64_t index = static_cast<int64_t>(count_so_far) + written;
        return index >= 0 ? static_cast<int>(index) : std::numeric_limits<int>::max();
    }

    /// "v", "v/vt", "v//vn" or "v/vt/vn".
    void add_corner(std::string_view corner) {
        std::array<int, 3> indices{};
        for (int& index : indices) {
            const std::string_view word = corner.substr(0, corner.find('/'));
            corner.remove_prefix(std::min(word.size() + 1, corner.size()));
            if (!word.empty() && !parse_integer(word, index)) refuse("a face's indices must be whole numbers");
        }
        if (indices[0] == 0 || indices[0] < -std::ssize(obj_.positions)) {
            refuse(fmt::format("there is no vertex {}", indices[0]));
        }
        obj_.corners.push_back({resolve_index(indices[0], obj_.positions.size()),
                                resolve_index(indices[1], obj_.uvs.size()),
                                resolve_index(indices[2], obj_.normals.size())});
    }

    void add_face(std::string_view numbers) {
        const size_t first = obj_.corners.size();
        unsigned corners = 0;
        for (; !numbers.empty(); ++corners) add_corner(take_word(numbers));
        if (corners < 3) {
            if (ends_in_line_break_ || Statements(statements_).next()) return obj_.corners.resize(first);
            refuse("the file ends in the middle of a face");
        }
        triangles_ += corners - 2;
        if (corners > limits::polygon_corners) {
            refuse(fmt::format("a face of {} corners is over the limit of {}", corners, limits::polygon_corners));
        }
        if (triangles_ > limits::triangles) refuse(fmt::format("over the limit of {} triangles", limits::triangles));
        if (part_ < 0) part_ = find_or_add_part();
        obj_.faces.push_back({first, corners, statements_.line, static_cast<unsigned>(part_), smoothing_group_});
    }

    int find_or_add_part() {
        const auto material = materials_.try_emplace(material_, static_cast<int>(materials_.size()));
        if (material.second) obj_.material_names.push_back(material_);
        const bool both = !object_.empty() && !group_.empty() && object_ != group_;
        const std::string name = both ? object_ + "/" + group_ : (object_.empty() ? group_ : object_);
        const auto part = parts_.try_emplace({name, material_}, static_cast<int>(parts_.size()));
        if (part.second) obj_.parts.push_back({name.empty() ? material_ : name, material.first->second});
        return part.first->second;
    }

    void change_state(std::string_view keyword, std::string_view arguments) {
        if (keyword == "s") {
            const std::string_view word = take_word(arguments);
            if (!parse_integer(word, smoothing_group_)) smoothing_group_ = word == "on" ? 1 : ObjFile::smoothing_off;
            smoothing_group_ = std::max(smoothing_group_, ObjFile::smoothing_off);
            return;
        }
        if (keyword == "mtllib") obj_.material_libraries.emplace_back(arguments);
        if (keyword == "usemtl") material_ = arguments;
        if (keyword == "g") group_ = arguments;
        if (keyword == "o") {
            object_ = arguments;
            group_.clear();
        }
        part_ = -1;
    }

    /// Runs last, since a face may refer to entries further down. A bad vertex index is an error, whereas a bad normal
    /// or texture coordinate is dropped with a warning.
    void check_indices() {
        bool dropped = false;
        const auto drop_if_outside = [&](int& index, size_t count) {
            if (index == ObjFile::no_index || static_cast<size_t>(index) < count) return;
            index = ObjFile::no_index;
            dropped = true;
        };
        for (const ObjFile::Face& face : obj_.faces) {
            for (ObjFile::Corner& corner : std::span(obj_.corners).subspan(face.first_corner, face.corner_count)) {
                if (corner.position >= std::ssize(obj_.positions)) {
                    fail("{}:{}: there is no vertex {}; the file has {}", file_, face.line, corner.position + 1,
                         obj_.positions.size());
                }
                drop_if_outside(corner.uv, obj_.uvs.size());
                drop_if_outside(corner.normal, obj_.normals.size());
            }
        }
        if (dropped) warnings_.add("indices out of range, ignored", "of normals or texture coordinates");
    }

    Statements statements_;
    std::string_view file_;
    ImportWarnings& warnings_;
    bool ends_in_line_break_;
    ObjFile obj_;
    std::string object_, group_, material_;
    std::map<std::string, int> materials_;
    std::map<std::pair<std::string, std::string>, int> parts_;  // By name and material.
    int part_ = -1;                                             // -1 until the next face looks it up.
    int smoothing_group_ = ObjFile::smoothing_unspecified;
    size_t triangles_ = 0;
};

}  // namespace

ObjFile parse_obj(std::string_view text, std::string_view file, ImportWarnings& warnings) {
    refuse_utf16(text, file);
    // Zero bytes are allowed only as padding at the end.
    const size_t zero = text.find('\0');
    if (zero != std::string_view::npos && zero < text.find_last_not_of('\0')) {
        fail("{}:{}: holds binary data, but OBJ is text", file, std::ranges::count(text.substr(0, zero), '\n') + 1);
    }
    return ObjParser(text.substr(0, zero), file, warnings).parse();
}

}  // namespace gnomon
