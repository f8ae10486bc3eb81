#include <algorithm>

#include "core/error.h"
#include "core/find_file.h"
#include "core/parallel.h"
#include "io/obj/mtl_parser.h"
#include "io/obj/obj.h"
#include "io/obj/statements.h"

namespace gnomon {
namespace {

struct MtlDefinition {
    MtlMaterial values;
    Path folder;  // The MTL file's, to which its texture names are relative.
};

using MtlDefinitions = std::map<std::string, MtlDefinition>;

/// An `mtllib` statement names either one file, whose name may hold spaces, or several.
std::vector<Path> library_files(ImportContext& context, const std::string& statement) {
    const Path folder = context.file.parent_path();
    if (auto whole = find_referenced_file(folder, statement)) return {*whole};
    std::vector<Path> files;
    for (std::string_view rest = statement; !rest.empty();) {
        std::string name(take_word(rest));
        while (name.ends_with('\\')) {  // An escaped space.
            name.back() = ' ';
            name += take_word(rest);
        }
        if (auto file = find_referenced_file(folder, name)) files.push_back(*file);
    }
    if (files.empty()) context.warnings.add("missing material files", statement);
    return files;
}

/// The first definition of a name wins.
void add_definitions(MtlDefinitions& definitions, const Path& file, ImportContext& context) {
    const std::string text = context.read_referenced_file(file);
    for (const MtlMaterial& each : parse_mtl(text, to_utf8(file.filename()), context.warnings)) {
        definitions.try_emplace(each.name, MtlDefinition{each, file.parent_path()});
    }
}

MtlDefinitions read_libraries(ImportContext& context, const std::vector<std::string>& libraries) {
    MtlDefinitions definitions;
    const auto add = [&](const auto& find_files) {
        try {
            for (const Path& file : find_files()) add_definitions(definitions, file, context);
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
        const std::optional<Path> file = find_file(context.file.parent_path(), to_utf8(context.file.stem()) + ".mtl");
        return file ? std::vector{*file} : std::vector<Path>();
    });
    return definitions;
}

float clamped(double value, double low, double high) {
    return static_cast<float>(std::clamp(value, low, high));
}

vec3 clamped_color(const dvec3& color, double high = 1) {
    return glm::clamp(color, 0.0, high);
}

/// MTL's v runs up the image, and Gnomon's runs down.
TextureUse texture_use(Texture image, const MtlTexture& options) {
    const vec2 scale = glm::clamp(options.scale, -max_material_value, max_material_value);
    const vec2 offset = glm::clamp(options.offset, -max_material_value, max_material_value);
    const Wrap wrap = options.clamp ? Wrap::clamp : Wrap::repeat;
    return {.image = std::move(image),
            .uv_transform = {scale.x, 0, 0, scale.y, offset.x, 1 - scale.y - offset.y},
            .wrap_u = wrap,
            .wrap_v = wrap};
}

/// Turns a Blinn-Phong MTL material into a metallic-roughness one.
class MtlConverter {
public:
    MtlConverter(ImportContext& context, const MtlDefinition& definition)
        : context_(context), mtl_(definition.values), folder_(definition.folder) {}

    Material convert() && {
        set_color();
        set_opacity();
        set_transmission();
        set_gloss();
        set_normals();
        return std::move(material_);
    }

private:
    Texture load(const MtlTexture& map) const {
        return map.file.empty() ? nullptr : context_.load_texture(folder_, map.file);
    }

    /// A map replaces its colour, as in Blender, because exporters leave arbitrary values beside a map.
    void set_color() {
        vec3 color = clamped_color(mtl_.diffuse);
        material_.base_color_texture = texture_use(load(mtl_.diffuse_map), mtl_.diffuse_map);
        if (material_.base_color_texture.image) {
            color = vec3(1);
        } else if (!mtl_.diffuse_map.file.empty() && color == vec3(color.r)) {
            color = vec3(missing_texture_grey);
        }
        material_.base_color = vec4(color, 1);
        material_.emission = clamped_color(mtl_.emission, max_material_value);
        material_.emission_texture = texture_use(load(mtl_.emission_map), mtl_.emission_map);
        if (material_.emission_texture.image && material_.emission == vec3(0)) material_.emission = vec3(1);
        if (!material_.emission_texture.image && !mtl_.emission_map.file.empty()) material_.emission = vec3(0);
    }

    void set_opacity() {
        const float opacity = clamped(mtl_.dissolve.value_or(1 - mtl_.transparency), 0, 1);
        const Texture mask = load(mtl_.opacity_map);
        TextureUse& use = material_.base_color_texture;
        if (mask) {
            if (!use.image) use = texture_use(nullptr, mtl_.opacity_map);
            use.image = context_.textures.with_opacity(use.image, mask);
            material_.alpha_mode = AlphaMode::mask;
        }
        if (opacity < 1 && (opacity > 0 || mtl_.opacity_map.file.empty())) {
            material_.alpha_mode = AlphaMode::blend;
            material_.base_color.a = opacity;
        }
        material_.alpha_is_textured =
            material_.alpha_mode != AlphaMode::opaque && use.image && has_transparency(*use.image);
    }

    /// Exporters also write a grey Tf for opaque materials, and as a copy of `d`. So a grey one counts only under an
    /// illumination model for glass. Maya gives model 4 to everything, with a Tf of 1 for opaque.
    void set_transmission() {
        const vec3 filter = clamped_color(mtl_.filter);
        const double model = mtl_.illumination;
        const bool is_glass_model = model == 6 || model == 7 || model == 9 || (model == 4 && filter.r < 1);
        const bool is_grey = filter == vec3(filter.r);
        if (is_grey && (filter.r == 0 || !is_glass_model || material_.alpha_mode == AlphaMode::blend)) return;
        material_.transmission = 1;
        material_.base_color = vec4(filter, material_.base_color.a);
    }

    void set_gloss() {
        constexpr float plain_highlight = 0.5F;  // The Ks that Blender writes for an ordinary dielectric.
        constexpr double max_shininess = 1e5;    // Already a mirror.
        const vec3 highlight = clamped_color(mtl_.specular);
        material_.specular = std::min(std::max({highlight.r, highlight.g, highlight.b}) / plain_highlight, 1.0F);
        // A Blinn-Phong exponent n matches the microfacet width sqrt(2 / (n + 2)) (Walter et al. 2007), and that width
        // is the square of the roughness.
        material_.roughness = std::pow(2 / (clamped(mtl_.shininess, 0, max_shininess) + 2), 0.25F);
        if (mtl_.roughness) material_.roughness = clamped(*mtl_.roughness, 0, 1);
        material_.metallic = clamped(mtl_.metallic, 0, 1);
        const Texture roughness = load(mtl_.roughness_map);
        const Texture metallic = load(mtl_.metallic_map);
        if ((roughness || mtl_.roughness) && highlight == vec3(0)) material_.specular = 1;
        if (!roughness && !metallic) return;
        if (roughness) material_.roughness = 1;
        if (metallic) material_.metallic = 1;
        material_.metallic_roughness_texture =
            texture_use(context_.textures.roughness_and_metallic(roughness, metallic),
                        roughness ? mtl_.roughness_map : mtl_.metallic_map);
    }

    /// Exporters put both normal maps and height maps under `map_bump`.
    void set_normals() {
        constexpr double max_bump_multiplier = 10;  // Larger ones are in another program's units.
        const bool has_normal_map = !mtl_.normal_map.file.empty();
        const MtlTexture& map = has_normal_map ? mtl_.normal_map : mtl_.bump_map;
        Texture image = load(map);
        if (!image) return;
        if (!has_normal_map && !is_normal_map(*image)) image = context_.textures.normals_from_heights(image);
        material_.normal_texture = texture_use(image, map);
        material_.normal_scale = clamped(map.bump_multiplier, -max_bump_multiplier, max_bump_multiplier);
    }

    ImportContext& context_;
    const MtlMaterial& mtl_;
    const Path& folder_;
    Material material_;
};

/// By the exact name, or else in any letter case if only one matches.
const MtlDefinition* find_definition(const MtlDefinitions& definitions, const std::string& name) {
    if (const auto exact = definitions.find(name); exact != definitions.end()) return &exact->second;
    const auto matches = [lower = lower_case(name)](const auto& entry) { return lower_case(entry.first) == lower; };
    if (std::ranges::count_if(definitions, matches) != 1) return nullptr;
    return &std::ranges::find_if(definitions, matches)->second;
}

}  // namespace

std::vector<Material> read_mtl(ImportContext& context, const std::vector<std::string>& libraries,
                               const std::vector<std::string>& names) {
    const MtlDefinitions definitions = read_libraries(context, libraries);
    std::vector<Material> materials(names.size());
    parallel_for(names.size(), [&](size_t index) {
        const std::string& name = names[index];
        const bool is_default = name.empty() || name == "(null)";  // Blender writes "(null)" for no material.
        if (const MtlDefinition* definition = is_default ? nullptr : find_definition(definitions, name)) {
            materials[index] = MtlConverter(context, *definition).convert();
        } else if (!is_default) {
            context.warnings.add("missing materials", name);
        }
        materials[index].name = is_default ? "default" : name;
    });
    return materials;
}

}  // namespace gnomon
