#include "scene/model/parts.h"

#include <algorithm>

#include "core/text.h"
#include "settings/misspelling.h"
#include "settings/optional_keys.h"

namespace gnomon {
namespace {

bool matches(std::string_view pattern, std::string_view name) {
    size_t star = pattern.find('*');
    if (star == std::string_view::npos) return pattern == name;
    if (!name.starts_with(pattern.substr(0, star))) return false;
    while (star != std::string_view::npos) {
        const size_t at = name.find(pattern.substr(0, star));
        if (at == std::string_view::npos) return false;
        name.remove_prefix(at + star);
        pattern.remove_prefix(star + 1);
        star = pattern.find('*');
    }
    return name.ends_with(pattern);
}

/// A name that matches nothing as it is written stands for those that it matches in another case or with accents
/// composed otherwise.
std::vector<Part> resolve_names(const Model& model, const ModelPlacement& placement, Warnings& warnings) {
    const std::set<std::string> names = part_names(model);
    std::vector<Part> parts;
    for (const Part& part : placement.parts) {
        parts.push_back(part);
        if (part.name == "*" ||
            std::ranges::any_of(names, [&](const std::string& name) { return matches(part.name, name); }))
            continue;
        const size_t before = parts.size();
        for (const std::string& name : names) {
            if (matches(folded(part.name), folded(name))) parts.emplace_back(part).name = name;
        }
        if (parts.size() > before) continue;
        warnings.push_back(
            fmt::format("{}: has no part \"{}\"{}", to_utf8(placement.file), part.name,
                        suggestion(part.name, std::vector<std::string_view>(names.begin(), names.end()))));
    }
    return parts;
}

/// Makes the channels where `mask` is 255 white, so that the material's factors alone decide them.
void whiten(TextureUse& use, const Rgba8& mask) {
    if (!use.image) return;
    Image<Rgba8> image = *use.image;
    for (Rgba8& texel : image.pixels) texel = texel | mask;
    use.image = std::make_shared<const Image<Rgba8>>(std::move(image));
}

Material changed(Material material, const Part& change) {
    constexpr uint8_t all = UINT8_MAX;
    if (change.color) {
        material.base_color = {*change.color, material.base_color.a};
        if (!material.alpha_is_textured) material.base_color_texture = {};
        whiten(material.base_color_texture, {all, all, all, 0});
    }
    if (change.roughness && change.metalness) material.metallic_roughness_texture = {};
    if (change.roughness || change.metalness)
        whiten(material.metallic_roughness_texture, {0, change.roughness ? all : 0, change.metalness ? all : 0, 0});
    material.roughness = static_cast<float>(change.roughness.value_or(material.roughness));
    material.metallic = static_cast<float>(change.metalness.value_or(material.metallic));
    if (change.roughness && material.specular == 0) material.specular = 1;  // A Lambertian surface has no roughness.
    return material;
}

class PartApplier {
public:
    explicit PartApplier(const std::shared_ptr<const Model>& original) : original_(*original), model_(*original) {
        model_.origin.model = original;
    }

    Model run(std::span<const Part> parts) && {
        // By shape: the different changes that its nodes ask for, each with those nodes.
        std::map<int, std::vector<Variant>> variants;
        for (size_t node = 0; node < original_.nodes.size(); ++node) {
            const int shape = original_.nodes[node].shape;
            if (shape < 0) continue;
            std::vector<Part> changes;
            for (const Primitive& primitive : original_.shapes[shape])
                changes.push_back(change_to(original_, node, primitive, parts));
            std::vector<Variant>& known = variants[shape];
            auto found = std::ranges::find(known, changes, &Variant::changes);
            if (found == known.end()) found = known.insert(found, {std::move(changes)});
            found->nodes.push_back(node);
        }
        for (const auto& [shape, known] : variants) {
            bool is_free = true;
            for (const Variant& variant : known) add_variant(shape, variant, is_free);
        }
        return std::move(model_);
    }

private:
    struct Variant {
        std::vector<Part> changes;  // One for each primitive.
        std::vector<size_t> nodes;
    };

    int material_for(int original, Part change) {
        if (!change.color && !change.roughness && !change.metalness) return original;
        change.visible = change.cast_shadows = std::nullopt;
        const std::pair key(original, std::move(change));
        const auto index = std::ranges::find(changed_materials_, key) - changed_materials_.begin();
        if (index == std::ssize(changed_materials_)) {
            changed_materials_.push_back(key);
            model_.materials.push_back(changed(original_.materials[original], key.second));
        }
        return static_cast<int>(std::ssize(original_.materials) + index);
    }

    /// The first variant of a shape that draws anything takes its place.
    void add_variant(int shape, const Variant& variant, bool& is_free) {
        std::vector<Primitive> primitives;
        for (size_t index = 0; index < variant.changes.size(); ++index) {
            const Part& change = variant.changes[index];
            if (change.visible == false) continue;
            Mesh& mesh = primitives.emplace_back(original_.shapes[shape][index]).mesh;
            mesh.casts_shadows = change.cast_shadows.value_or(mesh.casts_shadows);
            if (change.color && !original_.materials[mesh.material].alpha_from_vertices) mesh.colors.clear();
            mesh.material = material_for(mesh.material, change);
        }
        int place = primitives.empty() ? -1 : shape;
        if (place >= 0 && !std::exchange(is_free, false)) {
            place = static_cast<int>(model_.shapes.size());
            model_.shapes.emplace_back();
            model_.origin.shapes.push_back(shape);
        }
        if (place >= 0) model_.shapes[place] = std::move(primitives);
        for (const size_t node : variant.nodes) model_.nodes[node].shape = place;
    }

    const Model& original_;
    Model model_;
    std::vector<std::pair<int, Part>> changed_materials_;
};

}  // namespace

std::set<std::string> part_names(const Model& model) {
    std::set<std::string> names;
    std::vector<bool> draws(model.nodes.size());
    for (size_t index = model.nodes.size(); index-- > 0;) {
        const Node& node = model.nodes[index];
        if (node.shape < 0 && !draws[index]) continue;
        names.insert(node.name);
        if (node.parent >= 0) draws[node.parent] = true;
        if (node.shape < 0) continue;
        for (const Primitive& primitive : model.shapes[node.shape])
            names.insert({primitive.mesh.name, model.materials[primitive.mesh.material].name});
    }
    names.erase("");
    return names;
}

bool is_named(const Model& model, size_t node, const Primitive& primitive, std::string_view name) {
    for (auto above = static_cast<int>(node); above >= 0; above = model.nodes[above].parent) {
        if (matches(name, model.nodes[above].name)) return true;
    }
    return matches(name, primitive.mesh.name) || matches(name, model.materials[primitive.mesh.material].name);
}

Part change_to(const Model& model, size_t node, const Primitive& primitive, std::span<const Part> parts) {
    Part change;
    for (const Part& part : parts) {
        if (part.name.empty() || !is_named(model, node, primitive, part.name)) continue;
        for_each_optional_key(part, [&](std::string_view /*key*/, auto member) {
            if (part.*member) change.*member = part.*member;
        });
    }
    return change;
}

std::shared_ptr<const Model> with_parts(std::shared_ptr<const Model> model, const ModelPlacement& placement,
                                        Warnings& warnings) {
    if (placement.parts.empty()) return model;
    return std::make_shared<const Model>(PartApplier(model).run(resolve_names(*model, placement, warnings)));
}

}  // namespace gnomon
