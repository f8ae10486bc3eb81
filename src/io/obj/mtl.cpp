#include <tiny_obj_loader.h>

#include <algorithm>
#include <sstream>

#include "core/error.h"
#include "core/find_file.h"
#include "core/parallel.h"
#include "io/obj/mtl_parser.h"
#include "io/obj/obj.h"
#include "io/obj/statements.h"

namespace gnomon {
namespace {

struct Definition {
    tinyobj::material_t values;
    Path folder;
};

using Definitions = std::map<std::string, Definition>;

/// A statement names one file, which may have blanks in its name, or several.
std::vector<Path> library_files(Import& import, std::string statement) {
    const Path folder = import.file.parent_path();
    if (auto whole = find_referenced_file(folder, statement)) return {*whole};
    std::vector<Path> files;
    for (std::string_view rest = statement; !rest.empty();) {
        std::string name(take_word(rest));
        while (name.ends_with('\\'))
            name.replace(name.size() - 1, 1, " ").append(take_word(rest));  // An escaped blank.
        if (auto file = find_referenced_file(folder, name)) files.push_back(*file);
    }
    if (files.empty()) import.problems.note("missing material files", std::move(statement));
    return files;
}

void add_definitions(Definitions& definitions, const Path& file, Import& import) {
    std::istringstream stream(tidied_mtl(import.read_companion(file), to_utf8(file.filename()), import.problems));
    std::map<std::string, int> indices;
    std::vector<tinyobj::material_t> materials;
    tinyobj::LoadMtl(&indices, &materials, &stream, nullptr, nullptr);
    for (const tinyobj::material_t& each : materials)
        definitions.try_emplace(each.name, Definition{each, file.parent_path()});
}

Definitions read_libraries(Import& import, const std::vector<std::string>& libraries) {
    Definitions definitions;
    const auto add = [&](const auto& find_files) {
        try {
            for (const Path& file : find_files()) add_definitions(definitions, file, import);
        } catch (const Error& error) {
            import.problems.note("unusable material files", error.what());
        }
    };
    std::set<std::string> seen;
    for (const std::string& statement : libraries) {
        if (seen.insert(statement).second) add([&] { return library_files(import, statement); });
    }
    if (!definitions.empty()) return definitions;
    add([&] {  // Renaming both files leaves the old name inside the OBJ.
        const std::optional<Path> twin = find_file(import.file.parent_path(), to_utf8(import.file.stem()) + ".mtl");
        return twin ? std::vector{*twin} : std::vector<Path>();
    });
    return definitions;
}

float within(double value, double low, double high) {
    return static_cast<float>(std::fmin(std::fmax(value, low), high));
}

vec3 color_of(const double* rgb, double most = 1) {
    return {within(rgb[0], 0, most), within(rgb[1], 0, most), within(rgb[2], 0, most)};
}

/// MTL's v runs up the image, and ours down.
TextureUse use_of(Texture image, const tinyobj::texture_option_t& options) {
    const vec2 scale(within(options.scale[0], -1e6, 1e6), within(options.scale[1], -1e6, 1e6));
    const vec2 offset(within(options.origin_offset[0], -1e6, 1e6), within(options.origin_offset[1], -1e6, 1e6));
    const Wrap wrap = options.clamp ? Wrap::clamp : Wrap::repeat;
    return {.image = std::move(image),
            .uv_transform = {scale.x, 0, 0, scale.y, offset.x, 1 - scale.y - offset.y},
            .wrap_u = wrap,
            .wrap_v = wrap};
}

class Converter {
public:
    Converter(Import& import, const Definition& definition)
        : import_(import), mtl_(definition.values), folder_(definition.folder) {}

    Material run() && {
        set_color();
        set_opacity();
        set_gloss();
        set_normals();
        return std::move(material_);
    }

private:
    Texture load(const std::string& name) const { return name.empty() ? nullptr : import_.texture_file(folder_, name); }

    /// A map replaces its colour, as in Blender. Exporters leave any value beside one.
    void set_color() {
        vec3 color = color_of(mtl_.diffuse);
        material_.base_color_texture = use_of(load(mtl_.diffuse_texname), mtl_.diffuse_texopt);
        if (material_.base_color_texture.image) {
            color = vec3(1);
        } else if (!mtl_.diffuse_texname.empty() && color == vec3(color.r)) {
            color = vec3(missing_texture_grey);
        }
        material_.base_color = vec4(color, 1);
        material_.emission = color_of(mtl_.emission, 1e6);
        material_.emission_texture = use_of(load(mtl_.emissive_texname), mtl_.emissive_texopt);
        if (material_.emission_texture.image && material_.emission == vec3(0)) material_.emission = vec3(1);
        if (!material_.emission_texture.image && !mtl_.emissive_texname.empty()) material_.emission = vec3(0);
    }

    void set_opacity() {
        const float opacity = within(mtl_.dissolve, 0, 1);
        const Texture mask = load(mtl_.alpha_texname);
        TextureUse& use = material_.base_color_texture;
        if (mask) {
            if (!use.image) use = use_of(nullptr, mtl_.alpha_texopt);
            use.image = import_.textures.with_opacity(use.image, mask);
            material_.alpha_mode = AlphaMode::mask;
        }
        if (opacity < 1 && (opacity > 0 || mtl_.alpha_texname.empty())) {
            material_.alpha_mode = AlphaMode::blend;
            material_.base_color.a = opacity;
        }
        material_.alpha_is_textured =
            material_.alpha_mode != AlphaMode::opaque && use.image && has_transparency(*use.image);
    }

    void set_gloss() {
        const vec3 highlight = color_of(mtl_.specular);
        material_.specular = std::min(2 * std::max({highlight.r, highlight.g, highlight.b}), 1.0F);  // 0.5 is plain.
        // The microfacet width that matches a Blinn-Phong exponent (Walter et al. 2007) is roughness squared.
        material_.roughness = std::pow(2 / (within(mtl_.shininess, 0, 1e5) + 2), 0.25F);
        if (mtl_.roughness >= 0) material_.roughness = within(mtl_.roughness, 0, 1);
        material_.metallic = within(mtl_.metallic, 0, 1);
        const Texture roughness = load(mtl_.roughness_texname);
        const Texture metallic = load(mtl_.metallic_texname);
        if (roughness || mtl_.roughness >= 0) material_.specular = highlight == vec3(0) ? 1 : material_.specular;
        if (!roughness && !metallic) return;
        if (roughness) material_.roughness = 1;
        if (metallic) material_.metallic = 1;
        material_.metallic_roughness_texture = use_of(import_.textures.roughness_and_metallic(roughness, metallic),
                                                      roughness ? mtl_.roughness_texopt : mtl_.metallic_texopt);
    }

    /// Exporters put both normal maps and height maps under `map_bump`.
    void set_normals() {
        const bool has_norm = !mtl_.normal_texname.empty();
        const tinyobj::texture_option_t& options = has_norm ? mtl_.normal_texopt : mtl_.bump_texopt;
        Texture image = load(has_norm ? mtl_.normal_texname : mtl_.bump_texname);
        if (!image) return;
        if (!has_norm && !is_normal_map(*image)) image = import_.textures.normals_from_heights(image);
        material_.normal_texture = use_of(image, options);
        material_.normal_scale = within(options.bump_multiplier, -10, 10);
    }

    Import& import_;
    const tinyobj::material_t& mtl_;
    const Path& folder_;
    Material material_;
};

const Definition* find_definition(const Definitions& definitions, const std::string& name) {
    if (const auto exact = definitions.find(name); exact != definitions.end()) return &exact->second;
    const auto matches = [lower = lower_case(name)](const auto& entry) { return lower_case(entry.first) == lower; };
    if (std::ranges::count_if(definitions, matches) != 1) return nullptr;
    return &std::ranges::find_if(definitions, matches)->second;
}

}  // namespace

std::vector<Material> read_mtl(Import& import, const std::vector<std::string>& libraries,
                               const std::vector<std::string>& names) {
    const Definitions definitions = read_libraries(import, libraries);
    std::vector<Material> materials(names.size());
    parallel_for(names.size(), [&](size_t index) {
        const std::string& name = names[index];
        const bool is_default = name.empty() || name == "(null)";  // The latter is Blender's word for none.
        if (const Definition* definition = is_default ? nullptr : find_definition(definitions, name)) {
            materials[index] = Converter(import, *definition).run();
        } else if (!is_default) {
            import.problems.note("missing materials", name);
        }
        materials[index].name = is_default ? "default" : name;
    });
    return materials;
}

}  // namespace gnomon
