#include "io/obj/obj_parser.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "core/error.h"
#include "io/obj/statements.h"
#include "scene/model_limits.h"

namespace gnomon {
namespace {

/// The whole of `word`, which may have a plus sign.
template <typename Number>
bool parse(std::string_view word, Number& number) {
    if (word.starts_with('+')) word.remove_prefix(1);
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc() && end == word.data() + word.size();
}

class Outliner {
public:
    Outliner(std::string_view text, std::string_view file)
        : statements_(text), file_(file), ends_in_line_break_(text.ends_with('\n')) {
        outline_.geometry.reserve(text.size());
    }

    ObjOutline run() && {
        while (statements_.next()) {
            const std::string_view keyword = statements_.keyword;
            const std::string_view numbers = statements_.arguments.substr(0, statements_.arguments.find('#'));
            if (keyword == "v") {
                add_vertex(numbers);
            } else if (keyword == "vt" || keyword == "vn") {
                keep(numbers.empty() ? "0" : numbers);
            } else if (keyword == "f") {
                add_face(numbers);
            } else {
                change_state(keyword, statements_.arguments);
            }
        }
        return std::move(outline_);
    }

private:
    [[noreturn]] void refuse(std::string_view cause) const { fail("{}:{}: {}", file_, statements_.line, cause); }

    void keep(std::string_view numbers) {
        outline_.geometry.append(statements_.keyword).append(" ").append(numbers).append("\n");
    }

    void add_vertex(std::string_view numbers) {
        std::string_view rest = numbers;
        for (int axis = 0; axis < 3; ++axis) {
            if (!looks_like_a_number(take_word(rest))) refuse("a vertex needs three finite numbers");
        }
        ++vertices_;
        keep(numbers);
    }

    /// Keeps "v/vt/vn" without the zeros that some exporters write for "none".
    void add_corner(std::string_view corner) {
        std::array<std::string_view, 3> words;
        for (std::string_view& word : words) {
            word = corner.substr(0, corner.find('/'));
            corner.remove_prefix(std::min(word.size() + 1, corner.size()));
            int index = 0;
            if (!word.empty() && !parse(word, index)) refuse("a face's indices must be whole numbers");
            const bool is_vertex = &word == words.data();
            if (is_vertex && (index == 0 || index < -vertices_)) refuse(fmt::format("there is no vertex {}", index));
            if (index == 0) word = {};
        }
        outline_.geometry.append(" ").append(words[0]);
        if (!words[1].empty() || !words[2].empty()) outline_.geometry.append("/").append(words[1]);
        if (!words[2].empty()) outline_.geometry.append("/").append(words[2]);
    }

    void add_face(std::string_view numbers) {
        const size_t start = outline_.geometry.size();
        outline_.geometry += 'f';
        unsigned corners = 0;
        for (; !numbers.empty(); ++corners) add_corner(take_word(numbers));
        outline_.geometry += '\n';
        if (corners < 3) {
            if (ends_in_line_break_ || Statements(statements_).next()) return outline_.geometry.resize(start);
            refuse("the file ends in the middle of a face");
        }
        triangles_ += corners - 2;
        if (corners > limits::polygon_corners) {
            refuse(fmt::format("a face of {} corners is over the limit of {}", corners, limits::polygon_corners));
        }
        if (triangles_ > limits::triangles) refuse(fmt::format("over the limit of {} triangles", limits::triangles));
        if (part_ < 0) part_ = find_part();
        outline_.faces.push_back({statements_.line, corners, static_cast<unsigned>(part_), smoothing_});
    }

    int find_part() {
        const auto material = materials_.try_emplace(material_, static_cast<int>(materials_.size()));
        if (material.second) outline_.materials.push_back(material_);
        const bool both = !object_.empty() && !group_.empty() && object_ != group_;
        const std::string name = both ? object_ + "/" + group_ : (object_.empty() ? group_ : object_);
        const auto part = parts_.try_emplace({name, material_}, static_cast<int>(parts_.size()));
        if (part.second) outline_.parts.push_back({name.empty() ? material_ : name, material.first->second});
        return part.first->second;
    }

    void change_state(std::string_view keyword, std::string_view arguments) {
        if (keyword == "s") {
            if (!parse(take_word(arguments), smoothing_)) smoothing_ = statements_.arguments == "on" ? 1 : 0;
            smoothing_ = std::max(smoothing_, ObjOutline::flat);
            return;
        }
        if (keyword == "mtllib") outline_.libraries.emplace_back(arguments);
        if (keyword == "usemtl") material_ = arguments;
        if (keyword == "g") group_ = arguments;
        if (keyword == "o") {
            object_ = arguments;
            group_.clear();
        }
        part_ = -1;
    }

    Statements statements_;
    std::string_view file_;
    bool ends_in_line_break_;
    ObjOutline outline_;
    std::string object_, group_, material_;
    std::map<std::string, int> materials_;
    std::map<std::pair<std::string, std::string>, int> parts_;
    int part_ = -1;
    int smoothing_ = ObjOutline::by_crease_angle;
    int64_t vertices_ = 0;
    size_t triangles_ = 0;
};

}  // namespace

ObjOutline outline_obj(std::string_view text, std::string_view file) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) fail("{}: is UTF-16; save it as UTF-8", file);
    if (const size_t zero = text.find('\0'); zero < text.find_last_not_of('\0') && zero != std::string_view::npos) {
        fail("{}:{}: holds binary data, but OBJ is text", file,
             std::count(text.begin(), text.begin() + zero, '\n') + 1);
    }
    return Outliner(text.substr(0, text.find('\0')), file).run();
}

}  // namespace gnomon
