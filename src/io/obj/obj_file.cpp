#include "io/obj/obj_file.h"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <span>
#include <sstream>

#include "core/error.h"
#include "io/obj/statements.h"
#include "scene/model/model_limits.h"

namespace gnomon {
namespace {

/// tinyobjloader's callbacks keep large polygons and names with blanks, which its other interface loses. But it reads a
/// garbled number as 0, and has no callback for the rest of these.
struct PlainObj {
    std::string text;
    std::string colors;                 // As the `v` statements of another OBJ file, up to the last vertex with one.
    std::vector<int> smoothing_groups;  // By `f` statement.
    std::vector<std::string> libraries;
};

int smoothing_group_of(std::string_view word) {
    int group = word == "on" ? 1 : ObjFile::smoothing_off;
    std::from_chars(word.data(), word.data() + word.size(), group);
    return std::max(group, ObjFile::smoothing_off);
}

bool are_indices(std::string_view corners) {
    constexpr int most_digits = 9;  // They then fit an int.
    int digits = 0;
    return std::ranges::all_of(corners, [&](char letter) {
        digits = letter >= '0' && letter <= '9' ? digits + 1 : 0;
        return digits > 0 ? digits <= most_digits : std::string_view(" \t/+-").find(letter) != std::string_view::npos;
    });
}

PlainObj plain_obj(std::string_view text, std::string_view file) {
    PlainObj plain;
    plain.text.reserve(text.size() + 1);
    int group = ObjFile::smoothing_unspecified;
    size_t uncolored = 0;  // Vertices since the last with a colour.
    for_each_statement(text, [&](const Statement& statement) {
        const auto refuse = [&](std::string_view cause) { fail("{}:{}: {}", file, statement.line, cause); };
        const std::string_view keyword = statement.keyword;
        std::string_view arguments = statement.arguments;
        if (keyword == "f" || keyword.starts_with('v')) arguments = arguments.substr(0, arguments.find('#'));
        if (keyword.starts_with('v') && has_decimal_comma(arguments))
            refuse("a number has a decimal comma; OBJ needs a point, as in 0.5");
        if (keyword == "mtllib") return void(plain.libraries.emplace_back(arguments));
        if (keyword == "s") group = smoothing_group_of(take_word(arguments));
        if (keyword == "f" && !are_indices(arguments)) refuse("a face's indices must be whole numbers");
        if (keyword == "f" && !arguments.empty()) plain.smoothing_groups.push_back(group);
        plain.text.append(keyword).append(" ").append(arguments).append("\n");
        if (keyword != "v") return;
        const auto has_three = [](std::string_view& words) {
            return std::ranges::all_of(std::array{take_word(words), take_word(words), take_word(words)},
                                       looks_like_a_number);
        };
        if (!has_three(arguments)) refuse("a vertex needs three finite numbers");
        if (std::string_view rest = arguments; !has_three(rest)) return void(++uncolored);
        for (; uncolored > 0; --uncolored) plain.colors += "v 1 1 1\n";
        plain.colors.append("v ").append(arguments).append("\n");
    });
    return plain;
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

/// Takes what tinyobjloader reads.
struct ObjCollector {
    std::string_view file;
    std::span<const int> smoothing_groups;  // Of the faces still to come.
    ObjFile obj;
    std::string object, group, material;
    std::map<std::string, int> materials;
    std::map<std::pair<std::string, std::string>, int> parts;  // By name and material.
    int part = -1;                                             // -1 until the next face looks it up.
    size_t triangles = 0;
    bool ends_in_short_face = false;

    static ObjCollector& at(void* self) {
        auto& collector = *static_cast<ObjCollector*>(self);
        collector.ends_in_short_face = false;
        return collector;
    }

    /// OBJ counts from 1, or backwards from the latest entry if negative. Some exporters write 0 for "none".
    static int resolve_index(int written, size_t count_so_far) {
        if (written >= 0) return written - 1;
        const int64_t index = static_cast<int64_t>(count_so_far) + written;
        return index >= 0 ? static_cast<int>(index) : std::numeric_limits<int>::max();
    }

    void add_face(std::span<const tinyobj::index_t> corners) {
        const int smoothing_group = smoothing_groups.front();
        smoothing_groups = smoothing_groups.subspan(1);
        ends_in_short_face = corners.size() < 3;
        if (ends_in_short_face) return;
        if (corners.size() > limits::polygon_corners)
            fail("{}: a face of {} corners is over the limit of {}", file, corners.size(), limits::polygon_corners);
        if ((triangles += corners.size() - 2) > limits::triangles)
            fail("{}: over the limit of {} triangles", file, limits::triangles);
        if (part < 0) part = find_or_add_part();
        obj.faces.push_back(
            {obj.corners.size(), static_cast<unsigned>(corners.size()), static_cast<unsigned>(part), smoothing_group});
        for (const tinyobj::index_t& corner : corners) {
            if (corner.vertex_index == 0 || corner.vertex_index < -std::ssize(obj.positions))
                fail("{}: there is no vertex {}", file, corner.vertex_index);
            obj.corners.push_back({resolve_index(corner.vertex_index, obj.positions.size()),
                                   resolve_index(corner.texcoord_index, obj.uvs.size()),
                                   resolve_index(corner.normal_index, obj.normals.size())});
        }
    }

    int find_or_add_part() {
        const auto known = materials.try_emplace(material, static_cast<int>(materials.size()));
        if (known.second) obj.material_names.push_back(material);
        const bool both = !object.empty() && !group.empty() && object != group;
        const std::string name = both ? object + "/" + group : (object.empty() ? group : object);
        const auto found = parts.try_emplace({name, material}, static_cast<int>(parts.size()));
        if (found.second) obj.parts.push_back({name.empty() ? material : name, known.first->second});
        return found.first->second;
    }

    void rename(std::string& name, std::string text) {
        name = std::move(text);
        part = -1;
    }

    void read(std::string text) {
        tinyobj::callback_t calls;
        calls.vertex_cb = [](void* self, double x, double y, double z, double) {
            if (std::isnan(x) || std::isnan(y) || std::isnan(z))
                fail("{}: a vertex needs three finite numbers", at(self).file);
            at(self).obj.positions.emplace_back(x, y, z);
        };
        calls.normal_cb = [](void* self, double x, double y, double z) { at(self).obj.normals.emplace_back(x, y, z); };
        calls.texcoord_cb = [](void* self, double u, double v, double) { at(self).obj.uvs.emplace_back(u, v); };
        calls.index_cb = [](void* self, tinyobj::index_t* first, int count) {
            at(self).add_face({first, first + count});
        };
        calls.usemtl_cb = [](void* self, const char* name, int) { at(self).rename(at(self).material, name); };
        calls.group_cb = [](void* self, const char** words, int count) {
            at(self).rename(at(self).group, fmt::format("{}", fmt::join(words, words + count, " ")));
        };
        calls.object_cb = [](void* self, const char* name) {
            at(self).rename(at(self).object, name);
            at(self).group.clear();
        };
        std::istringstream stream(std::move(text));
        tinyobj::LoadObjWithCallback(stream, calls, this);
    }
};

/// A face may refer to entries further down. A bad vertex index is an error, whereas a bad normal or texture coordinate
/// is dropped with a warning.
void check_indices(ObjFile& obj, std::string_view file, ImportWarnings& warnings) {
    bool dropped = false;
    const auto drop_if_outside = [&](int& index, size_t count) {
        if (index == ObjFile::no_index || static_cast<size_t>(index) < count) return;
        index = ObjFile::no_index;
        dropped = true;
    };
    for (ObjFile::Corner& corner : obj.corners) {
        if (corner.position >= std::ssize(obj.positions))
            fail("{}: there is no vertex {}; the file has {}", file, corner.position + 1, obj.positions.size());
        drop_if_outside(corner.uv, obj.uvs.size());
        drop_if_outside(corner.normal, obj.normals.size());
    }
    if (dropped) warnings.add("indices out of range, ignored", "of normals or texture coordinates");
}

}  // namespace

ObjFile load_obj_text(std::string_view text, std::string_view file, ImportWarnings& warnings) {
    PlainObj plain = plain_obj(text, file);
    ObjCollector model{file, plain.smoothing_groups}, colors{file};
    model.read(std::move(plain.text));
    if (model.ends_in_short_face && !text.ends_with('\n')) fail("{}: the file ends in the middle of a face", file);
    ObjFile& obj = model.obj;
    check_indices(obj, file, warnings);
    obj.material_libraries = std::move(plain.libraries);
    colors.read(std::move(plain.colors));
    if (std::ranges::any_of(colors.obj.positions, [](const dvec3& color) { return color != dvec3(1); })) {
        obj.colors = std::move(colors.obj.positions);
        obj.colors.resize(obj.positions.size(), dvec3(1));
        rescale_byte_colors(obj.colors);
    }
    return std::move(obj);
}

}  // namespace gnomon
