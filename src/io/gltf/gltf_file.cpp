#include "io/gltf/gltf_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "scene/model_limits.h"

namespace gnomon {
namespace {

using nlohmann::json;

constexpr std::array known_extensions{"EXT_mesh_gpu_instancing",
                                      "KHR_lights_punctual",
                                      "KHR_materials_emissive_strength",
                                      "KHR_materials_pbrSpecularGlossiness",
                                      "KHR_materials_specular",
                                      "KHR_materials_transmission",
                                      "KHR_materials_unlit",
                                      "KHR_mesh_quantization",
                                      "KHR_texture_transform"};

size_t word_at(std::string_view bytes, size_t offset) {
    size_t word = 0;
    for (size_t index = 4; index-- > 0;) word = word << 8 | static_cast<unsigned char>(bytes[offset + index]);
    return word;
}

/// Checks the chunks' lengths, which tinygltf would overrun by a chunk's header.
std::string_view json_of_glb(std::string_view bytes, std::string_view name) {
    const auto need = [&](size_t size) {
        if (size > bytes.size()) fail("{}: is cut short: it has {} bytes and needs {}", name, bytes.size(), size);
    };
    need(20);
    if (word_at(bytes, 4) != 2) fail("{}: is binary glTF {}; only 2.0 can be read", name, word_at(bytes, 4));
    const size_t json_end = 20 + word_at(bytes, 12);
    need(std::max(word_at(bytes, 8), json_end));
    if (json_end < word_at(bytes, 8)) {
        need(json_end + 8);
        need(json_end + 8 + word_at(bytes, json_end));
    }
    return bytes.substr(20, json_end - 20);
}

/// The members that say whether the rest can be read. It also keeps deep nesting from tinygltf's recursion.
json preamble_of(std::string_view text, std::string_view name) {
    const auto keep = [&](int depth, json::parse_event_t event, const json& parsed) {
        if (depth > limits::json_depth) fail("{}: its JSON nests over the limit of {} deep", name, limits::json_depth);
        return depth != 1 || event != json::parse_event_t::key || parsed == "asset" || parsed == "extensionsRequired";
    };
    try {
        return json::parse(text, keep);
    } catch (const json::parse_error& error) {
        const auto line = std::count(text.begin(), text.begin() + std::min(error.byte, text.size()), '\n') + 1;
        fail("{}:{}: {}", name, line, error.byte > text.size() ? "the JSON is cut short" : "not valid JSON");
    } catch (const json::exception&) {
        fail("{}: holds a number that is too large", name);
    }
}

/// glTF lets an integer be written as 6.0, which tinygltf takes for no number. Blanks keep a .glb's lengths right.
void blank_out_zero_fractions(std::span<char> json_text) {
    constexpr size_t longest = 11;  // Nine digits and ".0": tinygltf keeps integers in 32 bits.
    const std::string_view text(json_text.data(), json_text.size());
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '"') {
            for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
        } else if (std::isdigit(static_cast<unsigned char>(text[at])) != 0) {
            const std::string_view number = text.substr(at, text.find_first_not_of("0123456789.eE+-", at) - at);
            const size_t dot = number.find('.');
            if (number.size() <= longest && dot != std::string_view::npos && number.find_last_not_of('0') == dot) {
                std::ranges::fill(json_text.subspan(at + dot, number.size() - dot), ' ');
            }
            at += number.size() - 1;
        }
    }
}

void check_preamble(std::string_view text, std::string_view name) {
    json preamble = preamble_of(text, name);
    if (!preamble.contains("/asset/version"_json_pointer)) fail("{}: not glTF: it has no asset.version", name);
    const std::string version = preamble["asset"]["version"].dump();
    if (!version.starts_with("\"2.")) fail("{}: is glTF {}; only 2.0 can be read", name, version);
    std::vector<std::string> lacking;
    for (const json& required : preamble["extensionsRequired"]) {
        const auto is_it = [&](const char* known) {
            return required.is_string() && required.get<std::string>() == known;
        };
        if (std::ranges::none_of(known_extensions, is_it)) lacking.push_back(required.dump());
    }
    if (!lacking.empty()) {
        fail("{}: requires the extension {}, which is not supported; export it without", name,
             fmt::join(lacking, " and "));
    }
}

/// None for an empty file, which would make tinygltf refuse the whole model.
std::optional<Path> find_companion(Import& import, std::string reference) {
    try {
        std::optional<Path> path = find_referenced_file(import.file.parent_path(), reference);
        std::ranges::replace(reference, ' ', '+');  // tinygltf decodes a URI as if it were a web form.
        if (!path) path = find_referenced_file(import.file.parent_path(), reference);
        return path && !std::filesystem::is_empty(*path) ? path : std::nullopt;
    } catch (const std::runtime_error& error) {
        import.problems.note("unusable files", error.what());
        return std::nullopt;
    }
}

tinygltf::FsCallbacks file_callbacks(Import& import) {
    tinygltf::FsCallbacks callbacks{};
    callbacks.user_data = &import;
    callbacks.ExpandFilePath = [](const std::string& path, void*) { return path; };
    callbacks.FileExists = [](const std::string& path, void* user) {
        return find_companion(*static_cast<Import*>(user), path).has_value();
    };
    callbacks.ReadWholeFile = [](std::vector<unsigned char>* out, std::string* cause, const std::string& path,
                                 void* user) {
        try {
            Import& reading = *static_cast<Import*>(user);
            const std::string bytes = reading.read_companion(find_companion(reading, path).value_or(Path()));
            out->assign(bytes.begin(), bytes.end());
            return true;
        } catch (const Error& error) {
            *cause = error.what();
            return false;
        }
    };
    return callbacks;
}

/// Decoding waits until it can run in parallel. tinygltf has not checked the range of one in a buffer view.
bool keep_encoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                  int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*user*/) {
    if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
    return true;
}

/// tinygltf's last line is the one that it gave up on. It may quote a whole data URI.
std::string last_complaint(std::string text) {
    text.erase(text.find_last_not_of("\n. ") + 1);
    text = text.substr(text.rfind('\n') + 1, 200);
    return text.empty() ? "a required member is missing or has the wrong type" : text;
}

}  // namespace

GltfFile open_gltf(Import& import) {
    GltfFile file{to_utf8(import.file)};
    std::string bytes = read_file(import.file);
    const bool binary = bytes.starts_with("glTF");
    const std::string_view text = binary ? json_of_glb(bytes, file.name) : std::string_view(bytes);
    check_preamble(text, file.name);
    blank_out_zero_fractions(std::span(bytes).subspan(text.data() - bytes.data(), text.size()));

    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks(file_callbacks(import));
    loader.SetImageLoader(keep_encoded, nullptr);
    std::string errors;
    std::string warnings;
    const auto size = static_cast<unsigned>(bytes.size());
    try {
        if (binary ? loader.LoadBinaryFromMemory(&file.content, &errors, &warnings,
                                                 reinterpret_cast<const unsigned char*>(bytes.data()), size)
                   : loader.LoadASCIIFromString(&file.content, &errors, &warnings, bytes.data(), size, "")) {
            return file;
        }
    } catch (const std::out_of_range&) {
        errors = "a buffer or an image is empty";
    }
    fail("{}: not valid glTF: {}", file.name, last_complaint(errors));
}

std::span<const unsigned char> GltfFile::view_bytes(int view) const {
    const tinygltf::BufferView& range = at(content.bufferViews, view, "buffer view");
    const std::span data(at(content.buffers, range.buffer, "buffer").data);
    if (range.byteOffset > data.size() || range.byteLength > data.size() - range.byteOffset) {
        fail("{}: buffer view {} runs past the end of its buffer", name, view);
    }
    return data.subspan(range.byteOffset, range.byteLength);
}

const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name) {
    static const tinygltf::Value absent;
    const auto found = extensions.find(name);
    return found == extensions.end() ? absent : found->second;
}

const tinygltf::Value& member(const tinygltf::Value& object, const std::string& key) {
    return extension(object.Get<tinygltf::Value::Object>(), key);
}

double number_or(const tinygltf::Value& value, double fallback) {
    return value.IsNumber() ? value.GetNumberAsDouble() : fallback;
}

int index_or(const tinygltf::Value& value, int fallback) {
    return value.IsInt() ? value.GetNumberAsInt() : fallback;
}

dvec4 vector_or(const tinygltf::Value& value, dvec4 fallback) {
    for (int index = 0; index < static_cast<int>(std::min<size_t>(value.ArrayLen(), 4)); ++index) {
        fallback[index] = number_or(value.Get(index), fallback[index]);
    }
    return fallback;
}

}  // namespace gnomon
