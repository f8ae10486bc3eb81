#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"
#include "io/classic_material.h"
#include "io/obj/mtl_library.h"
#include "io/obj/obj.h"
#include "io/obj/statements.h"

namespace gnomon {
namespace {

using Libraries = std::vector<std::shared_ptr<const MtlLibrary>>;

/// An `mtllib` statement names either one file, whose name may hold spaces, or several.
std::vector<Path> library_files(ImportContext& context, const std::string& statement) {
    const Path folder = context.file.parent_path();
    if (auto whole = context.find_referenced_file(folder, statement)) return {*whole};
    std::vector<Path> files;
    for (std::string_view rest = statement; !rest.empty();) {
        std::string name(take_word(rest));
        while (name.ends_with('\\')) {  // An escaped space.
            name.back() = ' ';
            name += take_word(rest);
        }
        if (auto file = context.find_referenced_file(folder, name)) files.push_back(*file);
    }
    if (files.empty()) context.warnings.add("missing material files", statement);
    return files;
}

void add_library(Libraries& libraries, const Path& file, ImportContext& context) {
    std::shared_ptr<const MtlLibrary>& library = context.cache.libraries[file];
    if (!library) library = std::make_shared<const MtlLibrary>(read_mtl_library(file));
    context.note_referenced_file(file);
    for (const auto& [kind, item] : library->faults) context.warnings.add(kind, item);
    if (!library->materials.empty() && std::ranges::count(libraries, library) == 0) libraries.push_back(library);
}

Libraries read_libraries(ImportContext& context, const std::vector<std::string>& libraries) {
    Libraries definitions;
    const auto add = [&](const auto& find_files) {
        try {
            for (const Path& file : find_files()) add_library(definitions, file, context);
        } catch (const Error& error) {
            context.warnings.add("unusable material files", error.what());
        }
    };
    std::set<std::string> seen;
    for (const std::string& statement : libraries) {
        if (seen.insert(statement).second) add([&] { return library_files(context, statement); });
    }
    if (!definitions.empty()) return definitions;
    add([&] {  // Renaming both files leaves the old name inside the OBJ, so try the MTL file of the same name.
        const std::optional<Path> file =
            context.cache.files.find(context.file.parent_path(), to_utf8(context.file.stem()) + ".mtl");
        return file ? std::vector{*file} : std::vector<Path>();
    });
    return definitions;
}

float clamped(double value, double low, double high) {
    return static_cast<float>(clamped_number(value, low, high));
}

TextureUse texture_use(Texture image, const tinyobj::texture_option_t& options) {
    const auto limited = [](const double* values) {
        return vec2(clamped(values[0], -max_material_value, max_material_value),
                    clamped(values[1], -max_material_value, max_material_value));
    };
    const Wrap wrap = options.clamp ? Wrap::clamp : Wrap::repeat;
    return {.image = std::move(image),
            .uv_transform = flipped_uv_transform(limited(options.scale), limited(options.origin_offset)),
            .wrap_u = wrap,
            .wrap_v = wrap};
}

/// Turns a Blinn-Phong MTL material into a metallic-roughness one.
class MtlConverter {
public:
    MtlConverter(ImportContext& context, const MtlLibrary& library, const tinyobj::material_t& mtl)
        : context_(context), library_(library), mtl_(mtl) {}

    Material convert() && {
        set_color();
        set_opacity();
        set_transmission();
        set_gloss();
        set_normals();
        return std::move(material_);
    }

private:
    Texture load(const std::string& name) const {
        return name.empty() ? nullptr : context_.load_texture(library_.folder, name);
    }

    /// Decodes a colour that was typed from a colour picker, as sRGB from 0 to 255.
    vec3 unit_color(const double* values) const {
        constexpr double largest_unit_value = 2;  // Leaves room for colours that overshoot 1 a little.
        const dvec3 color = glm::make_vec3(values);
        const double largest = std::max({color.r, color.g, color.b});
        if (!(largest > largest_unit_value)) return clamped_color(color);
        const bool is_bytes = largest <= 255 && color == glm::floor(color);
        context_.warnings.add(is_bytes ? "colours of 0 to 255, read as sRGB (MTL's run from 0 to 1)"
                                       : "colours over 1, clamped (MTL's run from 0 to 1)",
                              mtl_.name);
        const vec3 encoded = clamped_color(color / 255.0);
        return is_bytes ? vec3(linear_from_srgb(encoded.r), linear_from_srgb(encoded.g), linear_from_srgb(encoded.b))
                        : vec3(clamped_color(color));
    }

    /// A map replaces its colour, as in Blender, because exporters leave arbitrary values beside a map.
    void set_color() {
        vec3 color = unit_color(mtl_.diffuse);
        material_.base_color_texture = texture_use(load(mtl_.diffuse_texname), mtl_.diffuse_texopt);
        if (material_.base_color_texture.image) {
            color = vec3(1);
        } else if (!mtl_.diffuse_texname.empty() && color == vec3(color.r)) {
            color = vec3(missing_texture_grey);
        }
        material_.base_color = vec4(color, 1);
        material_.emission = clamped_color(glm::make_vec3(mtl_.emission), max_material_value);
        material_.emission_texture = texture_use(load(mtl_.emissive_texname), mtl_.emissive_texopt);
        if (material_.emission_texture.image && material_.emission == vec3(0)) material_.emission = vec3(1);
        if (!material_.emission_texture.image && !mtl_.emissive_texname.empty()) material_.emission = vec3(0);
    }

    void set_opacity() {
        const float opacity = clamped(mtl_.dissolve, 0, 1);
        const Texture mask = load(mtl_.alpha_texname);
        TextureUse& use = material_.base_color_texture;
        if (mask) {
            if (!use.image) use = texture_use(nullptr, mtl_.alpha_texopt);
            use.image = context_.cache.textures.with_opacity(use.image, mask);
            material_.alpha_mode = AlphaMode::mask;
        }
        if (opacity < 1 && (opacity > 0 || mtl_.alpha_texname.empty())) {
            material_.alpha_mode = AlphaMode::blend;
            material_.base_color.a = opacity;
        }
        material_.alpha_is_textured =
            material_.alpha_mode != AlphaMode::opaque && use.image && has_transparency(*use.image);
    }

    /// docs/glass.md lists what exporters mean by Tf.
    void set_transmission() {
        const vec3 filter = unit_color(mtl_.transmittance);
        const bool is_grey = filter == vec3(filter.r);
        if (library_.is_from_blender && is_grey) {
            material_.transmission = filter.r;
            return;
        }
        if (library_.is_from_maya) {
            if (filter == vec3(1)) return;
            material_.transmission = 1;
            material_.base_color = vec4(1.0F - filter, material_.base_color.a);
            return;
        }
        const int model = mtl_.illum;
        const bool transmits = model == 4 || model == 6 || model == 7 || model == 9;
        const bool is_opacity =
            filter.r == 0 || (model == 4 && filter.r == 1) || material_.alpha_mode == AlphaMode::blend;
        if (is_grey ? is_opacity || !transmits : model >= 0 && !transmits) return;
        material_.transmission = 1;
        material_.base_color = vec4(filter, material_.base_color.a);
    }

    void set_gloss() {
        constexpr double max_shininess = 1e5;  // Already a mirror.
        const vec3 highlight = unit_color(mtl_.specular);
        material_.specular = specular_from_highlight(highlight);
        material_.roughness = roughness_from_shininess(clamped(mtl_.shininess, 0, max_shininess));
        if (mtl_.roughness >= 0) material_.roughness = clamped(mtl_.roughness, 0, 1);
        material_.metallic = clamped(mtl_.metallic, 0, 1);
        const Texture roughness = load(mtl_.roughness_texname);
        const Texture metallic = load(mtl_.metallic_texname);
        if ((roughness || mtl_.roughness >= 0) && highlight == vec3(0)) material_.specular = 1;
        if (!roughness && !metallic) return;
        if (roughness) material_.roughness = 1;
        if (metallic) material_.metallic = 1;
        material_.metallic_roughness_texture =
            texture_use(context_.cache.textures.roughness_and_metallic(roughness, metallic),
                        roughness ? mtl_.roughness_texopt : mtl_.metallic_texopt);
    }

    /// Exporters put both normal maps and height maps under `map_bump`.
    void set_normals() {
        constexpr double max_bump_multiplier = 10;  // Larger ones are in another program's units.
        const bool has_normal_map = !mtl_.normal_texname.empty();
        const tinyobj::texture_option_t& map = has_normal_map ? mtl_.normal_texopt : mtl_.bump_texopt;
        Texture image = load(has_normal_map ? mtl_.normal_texname : mtl_.bump_texname);
        if (!image) return;
        if (!has_normal_map && !is_normal_map(*image)) image = context_.cache.textures.normals_from_heights(image);
        material_.normal_texture = texture_use(image, map);
        material_.normal_scale = clamped(map.bump_multiplier, -max_bump_multiplier, max_bump_multiplier);
    }

    ImportContext& context_;
    const MtlLibrary& library_;
    const tinyobj::material_t& mtl_;
    Material material_;
};

/// By the exact name, or else in any letter case if only one matches.
std::optional<Material> find_material(ImportContext& context, const Libraries& libraries, const std::string& name) {
    std::map<std::string, const MtlLibrary*> alike;
    for (const auto& library : libraries) {
        for (auto [entry, end] = library->names.equal_range(folded(name)); entry != end; ++entry)
            alike.try_emplace(entry->second, library.get());
    }
    const auto found = alike.size() == 1 ? alike.begin() : alike.find(name);
    if (found == alike.end()) return {};
    return MtlConverter(context, *found->second, found->second->materials.at(found->first)).convert();
}

}  // namespace

std::vector<Material> read_mtl(ImportContext& context, const std::vector<std::string>& libraries,
                               const std::vector<std::string>& names) {
    const Libraries definitions = read_libraries(context, libraries);
    std::vector<Material> materials(names.size());
    parallel_for(names.size(), [&](size_t index) {
        const std::string& name = names[index];
        const bool is_default = name.empty() || name == "(null)";  // Blender writes "(null)" for no material.
        if (std::optional<Material> found = is_default ? std::nullopt : find_material(context, definitions, name)) {
            materials[index] = std::move(*found);
        } else if (!is_default) {
            context.warnings.add("missing materials", name);
        }
        materials[index].name = is_default ? "default" : name;
    });
    return materials;
}

}  // namespace gnomon
