#include "io/engine/source_file.h"

#include <algorithm>
#include <array>

#include "core/image_io.h"
#include "core/ktx2.h"
#include "core/parallel.h"
#include "io/engine/changed_parts.h"
#include "io/engine/vertex_data.h"
#include "io/gltf/gl_numbers.h"
#include "io/read_model.h"

namespace gnomon::engine {
namespace {

constexpr std::string_view dds_extension = "MSFT_texture_dds";
constexpr const char* metadata_extension = "EXT_structural_metadata";

/// Whether the extension holds no indices, or only ones that are renumbered here.
bool is_understood(std::string_view extension) {
    constexpr std::array<std::string_view, 13> names{
        dds_extension,           "EXT_texture_avif",       "EXT_texture_webp",    pointer_extension,
        "KHR_node_hoverability", "KHR_node_selectability", "KHR_node_visibility", "KHR_texture_basisu",
        "KHR_texture_transform", baked_light_extension,    instancing_extension,  lightmap_extension,
        lights_extension};
    return extension.starts_with("KHR_materials_") || std::ranges::count(names, extension) > 0;
}

std::string gltf_bytes(const Path& path, const Model& model) {
    return is_gltf_file(path) ? read_file(path) : glb_of(model, encode_textures(model.materials));
}

/// Null for a format that neither glTF nor one of its extensions allows.
const char* mime_type_of(std::string_view bytes, bool allows_dds) {
    const auto has = [&](size_t at, std::string_view mark) {
        return bytes.size() >= at && bytes.substr(at).starts_with(mark);
    };
    if (has(1, "PNG")) return "image/png";
    if (has(0, "\xFF\xD8")) return "image/jpeg";
    if (has(8, "WEBP")) return "image/webp";
    if (has(1, "KTX 20")) return "image/ktx2";
    if (allows_dds && has(0, "DDS ")) return "image/vnd-ms.dds";
    return has(4, "ftypavi") ? "image/avif" : nullptr;
}

/// The PNG to store in place of an image that glTF does not allow, or none to keep its bytes. Throws if it is damaged.
std::string converted_image(std::string_view bytes, bool allows_dds) {
    const char* type = mime_type_of(bytes, allows_dds);
    if (type == nullptr) return encode_png(decode_image(bytes, {}), Channels::rgba);
    const std::string_view format = type;
    const bool is_decoded =
        format.ends_with("ktx2") ? can_decode_ktx2() : !format.ends_with("dds") && !format.ends_with("avif");
    if (is_decoded) decode_image(bytes, {});
    return {};
}

/// A reader prefers an extension's image to the plain one, so a stand-in for a missing image must not stay there.
/// Returns false if the texture has only stand-ins.
bool drop_missing_formats(Json& texture, const std::set<int>& missing_images) {
    const Json formats = JsonValue(texture)["extensions"].is_object() ? texture["extensions"] : Json::object();
    bool has_other_format = false;
    for (const auto& [extension, format] : formats.items()) {
        const int image = JsonValue(format)["source"].index();
        if (missing_images.contains(image)) {
            erase_extension(texture, extension.c_str());
            texture.emplace("source", image);
        } else {
            has_other_format |= image >= 0;
        }
    }
    return has_other_format || !missing_images.contains(JsonValue(texture)["source"].index());
}

/// Whether the file has buffer views or accessors that only an extension can be using.
bool has_extension_data(const gltf::File& file) {
    std::set<int> views;
    for (const JsonValue image : file["images"].elements()) views.insert(image["bufferView"].index());
    for (const JsonValue accessor : file["accessors"].elements()) {
        for (const JsonValue part : {accessor, accessor["sparse"]["indices"], accessor["sparse"]["values"]})
            views.insert(part["bufferView"].index());
    }
    views.erase(-1);
    return views.size() < file["bufferViews"].size();
}

}  // namespace

SourceFile::SourceFile(SceneDocument& document, const Path& path, const Model& model)
    : document_(document),
      model_(model),
      is_obj_(lower_case_extension(path) == ".obj"),
      context_{path, cache_},
      file_(context_, is_obj_ ? glb_of(recentred_obj(model), encode_textures(model.materials))
                              : gltf_bytes(path, model.origin.model ? *model.origin.model : model)) {
    if (model.origin.model && !is_obj_) change_parts(file_, model);
    const JsonValue root(document.root);
    const bool is_first = !root["asset"].exists();
    first_ = {.texture = document.count("textures"),
              .material = document.count("materials"),
              .mesh = document.count("meshes"),
              .camera = document.count("cameras"),
              .light = static_cast<int>(root.extension(lights_extension)["lights"].size()),
              .variant = static_cast<int>(root.extension(variants_extension)["variants"].size())};
    const int first_image = document.count("images");
    copy_images();
    copy_textures(first_image);
    for (int index = 0; index < std::ssize(file_["cameras"]); ++index)
        document.add("cameras", copy_of("cameras", index));
    for (size_t index = 0; index < file_["materials"].size(); ++index) document.add("materials", {});
    // An OBJ's one mesh becomes a mesh for each of its parts.
    for (size_t index = 0; !is_obj_ && index < file_["meshes"].size(); ++index) document.add("meshes", {});
    copy_root_extensions();
    copy_asset();
    declare_extensions(is_first);
}

void SourceFile::copy_images() {
    bool allows_dds = false;
    for (const JsonValue name : file_["extensionsUsed"].elements()) allows_dds |= name.text() == dds_extension;
    std::vector<std::optional<std::string>> converted(file_["images"].size());  // None for an unreadable one.
    parallel_for(converted.size(), [&](size_t index) {
        const std::string_view bytes = file_.image_bytes(static_cast<int>(index));
        try {
            converted[index] = converted_image(bytes, allows_dds);
        } catch (const Error&) {
            converted[index].reset();
        }
    });
    for (int index = 0; index < std::ssize(converted); ++index) {
        std::optional<std::string>& png = converted[index];
        if (!png) {
            const vec4 grey(vec3(srgb_from_linear(missing_texture_grey)), 1);
            png = encode_png(to_bytes(Image<vec4>({1, 1}, grey)), Channels::rgb);
            missing_images_.insert(index);
            report("images that are missing or unreadable", file_.image_name(index));
        }
        const std::string_view bytes = png->empty() ? file_.image_bytes(index) : *png;
        Json image = copy_of("images", index);
        const std::string uri(file_["images"].element(index)["uri"].text());
        if (!image.contains("name") && !uri.empty() && !uri.starts_with("data:")) {
            const std::string name = uri.substr(uri.find_last_of("/\\") + 1);
            image["name"] = name.substr(0, name.rfind('.'));
        }
        image.erase("uri");
        image["bufferView"] = document_.add_view(std::as_bytes(std::span(bytes)));
        image["mimeType"] = mime_type_of(bytes, allows_dds);
        document_.add("images", std::move(image));
    }
}

void SourceFile::copy_textures(int first_image) {
    const int first_sampler = document_.count("samplers");
    for (int index = 0; index < std::ssize(file_["samplers"]); ++index)
        document_.add("samplers", copy_of("samplers", index));
    for (int index = 0; index < std::ssize(file_["textures"]); ++index) {
        Json texture = copy_of("textures", index);
        if (!drop_missing_formats(texture, missing_images_)) grey_textures_.insert(index);
        shift_index(texture, "source", first_image);
        shift_index(texture, "sampler", first_sampler);
        if (JsonValue(texture)["extensions"].is_object()) {
            for (Json& other_format : texture["extensions"]) shift_index(other_format, "source", first_image);
        }
        document_.add("textures", std::move(texture));
    }
}

void SourceFile::copy_root_extensions() {
    if (!file_["extensions"].is_object()) return;
    for (const auto& [name, content] : file_.json().at("extensions").items()) {
        if (name == baked_light_extension) continue;
        Json& merged = document_.root["extensions"][name];
        const char* list = name == lights_extension ? "lights" : (name == variants_extension ? "variants" : nullptr);
        if (merged.is_null()) {
            merged = content;
            copy_extension_data(merged, true);
            if (name == metadata_extension) copy_property_tables(merged);
        } else if (list != nullptr && JsonValue(content)[list].size() > 0) {
            for (const Json& item : content.at(list)) merged[list].push_back(item);
        } else if (merged != content) {
            report("top-level data that an earlier model also has", name);
        }
    }
}

/// EXT_structural_metadata names its buffer views by keys of its own.
void SourceFile::copy_property_tables(Json& metadata) {
    for (size_t table = 0; table < JsonValue(metadata)["propertyTables"].size(); ++table) {
        for (const std::string& name : JsonValue(metadata)["propertyTables"].element(table)["properties"].keys()) {
            Json& property = metadata["propertyTables"][table]["properties"][name];
            for (const char* key : {"values", "arrayOffsets", "stringOffsets"}) {
                if (const int view = JsonValue(property)[key].index(); view >= 0) property[key] = copy_view(view);
            }
        }
    }
}

int SourceFile::copy_view(int index) {
    const auto [entry, is_new] = views_.try_emplace(index);
    if (is_new) entry->second = document_.add_view(std::as_bytes(std::span(file_.buffer_view_bytes(index))));
    return entry->second;
}

void SourceFile::copy_asset() {
    Json& asset = document_.root["asset"];
    asset["version"] = "2.0";
    asset["generator"] = "Gnomon";
    if (!is_gltf_file(context_.file)) return;
    if (const std::string_view notice = file_["asset"]["copyright"].text(); !notice.empty()) {
        const std::string earlier = asset.value("copyright", "");
        if (earlier.find(notice) == std::string::npos)
            asset["copyright"] = earlier.empty() ? std::string(notice) : fmt::format("{}; {}", earlier, notice);
    }
    const auto keep = [&](const Json& from, Json& to, const char* key, const char* label) {
        if (!from.contains(key)) return;
        if (to.emplace(key, from.at(key)).first.value() != from.at(key))
            report("top-level data that an earlier model also has", label);
    };
    keep(file_.json(), document_.root, "extras", "extras");
    keep(file_.json().at("asset"), asset, "extras", "asset.extras");
    keep(file_.json().at("asset"), asset, "extensions", "asset.extensions");
}

void SourceFile::declare_extensions(bool is_first) {
    const bool is_renumbered = !is_first || has_extension_data(file_);
    const std::string compression = "compression, since the geometry is stored as floats";
    for (const std::string& name : file_.dropped_extensions()) report(compression, name);
    for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
        for (const JsonValue entry : file_[list].elements()) {
            const std::string name(entry.text());
            if (name == "KHR_mesh_quantization") {
                report(compression, name);
                continue;
            }
            if (is_renumbered && !is_understood(name) && !(is_first && name == metadata_extension))
                report("indices inside unknown extensions, which are copied but not renumbered", name);
            Json& declared = document_.root[list];
            if (std::find(declared.begin(), declared.end(), Json(name)) == declared.end()) declared.push_back(name);
        }
    }
}

void SourceFile::copy_extension_data(Json& value, bool in_extension) {
    if (value.is_array()) {
        for (Json& element : value) copy_extension_data(element, in_extension);
    }
    if (!value.is_object()) return;
    for (const auto& [key, member] : value.items()) {
        const int index = JsonValue(member).index();
        if (in_extension && key == "bufferView" && index >= 0) {
            member = copy_view(index);
        } else if (in_extension && key == "accessor" && index >= 0) {
            member = copy_accessor(index);
        } else if (key != "extras") {
            copy_extension_data(member, in_extension || key == "extensions");
        }
    }
}

Json SourceFile::copy_of(const char* array, int index) {
    if (!file_.at(file_[array], index, array).is_object()) return Json::object();
    Json copy = file_.json().at(array).at(index);
    erase_extension(copy, baked_light_extension);
    copy_extension_data(copy, false);
    return copy;
}

int SourceFile::copy_accessor(int index, std::string_view attribute) {
    const std::pair key(index, std::string(attribute));
    if (const auto found = accessors_.find(key); found != accessors_.end()) return found->second;
    Values values = read_values(file_, index);
    // KHR_animation_pointer needs a switch's keys, such as a node's visibility, to stay bytes.
    const JsonValue accessor = file_["accessors"].element(index);
    if (attribute.empty() && accessor["componentType"].int_or(0) == gltf::component_type<uint8_t> &&
        !accessor["normalized"].is_true()) {
        const std::vector<uint8_t> bytes(values.numbers.begin(), values.numbers.end());
        return accessors_[key] = document_.add_accessor(std::span<const uint8_t>(bytes), values.components);
    }
    return accessors_[key] = add_values(document_, attribute, std::move(values));
}

void SourceFile::report(const std::string& kind, std::string_view item) {
    const std::string name = to_utf8(context_.file.filename());
    document_.not_kept[kind].insert(item.empty() ? name : fmt::format("{}: {}", name, item));
}

}  // namespace gnomon::engine
