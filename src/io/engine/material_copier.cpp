#include "io/engine/material_copier.h"

namespace gnomon::engine {
namespace {

/// A sky dome shows its emission if it has any, and otherwise its base colour. KHR_materials_unlit would hide the
/// emission, so a dome that glows is made to reflect nothing instead.
void make_unshaded(SceneDocument& document, Json& material) {
    constexpr const char* unlit_extension = "KHR_materials_unlit";
    if (find_extension(material, unlit_extension) != nullptr) return;
    Json& surface = material["pbrMetallicRoughness"];
    if (const Json* glossy = find_extension(material, glossiness_extension)) {
        surface = {{"baseColorFactor", glossy->value("diffuseFactor", json_of(dvec4(1)))}};
        if (glossy->contains("diffuseTexture")) surface["baseColorTexture"] = glossy->at("diffuseTexture");
    }
    for (const char* finish : {glossiness_extension, specular_extension, "KHR_materials_clearcoat"})
        erase_extension(material, finish);
    surface["metallicFactor"] = 0;
    if (JsonValue(material)["emissiveFactor"].vector_or(dvec4(0)) == dvec4(0)) {
        document.extend(material, unlit_extension) = Json::object();
        return;
    }
    surface["baseColorFactor"] = json_of(dvec4(0, 0, 0, JsonValue(surface)["baseColorFactor"].vector_or(dvec4(1)).a));
    document.extend(material, specular_extension)["specularFactor"] = 0;
}

}  // namespace

Json default_material() {
    const Material plain;
    Json json{{"name", "default"}, {"doubleSided", plain.double_sided}};
    json["pbrMetallicRoughness"] = {{"baseColorFactor", json_of(plain.base_color)}, {"metallicFactor", plain.metallic}};
    json["extensions"][specular_extension]["specularFactor"] = plain.specular;
    return json;
}

/// By the convention of glTF and its extensions, a reference to a texture has a name that ends in "Texture".
void MaterialCopier::renumber_textures(Json& value) const {
    if (!value.is_object()) return;
    std::vector<std::string> lost;
    for (const auto& [key, member] : value.items()) {
        const int texture = JsonValue(member)["index"].index();
        if (key.ends_with("Texture") && texture >= 0) {
            shift_index(member, "index", source_.first().texture);
            // Grey stands in only for a colour.
            if (source_.lacks_image(texture) && key != "baseColorTexture" && key != "diffuseTexture")
                lost.push_back(key);
        } else if (key != "extras") {
            renumber_textures(member);
        }
    }
    // As in Gnomon's own pictures, the factors that these textures would have held down are not applied alone.
    for (const std::string& key : lost) {
        value.erase(key);
        if (key == "metallicRoughnessTexture") value["metallicFactor"] = 0;
        if (key == "emissiveTexture") value.erase("emissiveFactor");
        if (key == "transmissionTexture") value.erase("transmissionFactor");
    }
}

int MaterialCopier::index_of(int material, const MaterialUse& how) {
    const auto& [use, casts_shadows, is_sky] = how;
    if (const auto found = indices_.find({material, how}); found != indices_.end()) return found->second;
    Json json = material >= 0 ? source_.copy_of("materials", material) : default_material();
    if (find_extension(json, specular_extension) != nullptr) document_.extend(json, specular_extension);
    if (!casts_shadows) document_.extend(json, baked_light_extension)["castShadows"] = false;
    if (erase_extension(json, lightmap_extension))
        source_.report("earlier lightmaps, which the bake replaces", JsonValue(json)["name"].text());
    renumber_textures(json);
    if (is_sky) make_unshaded(document_, json);
    if (use) {
        document_.extend(json, lightmap_extension) = {{"index", document_.lightmap_textures.at(use->page)},
                                                      {"texCoord", use->uv_set},
                                                      {"intensity", document_.lightmap_intensity}};
        Json& own = document_.extend(json, baked_light_extension);
        own["front"] = {{"texCoord", use->uv_set}, {"page", use->page}};
        if (use->back_page) own["back"] = {{"texCoord", use->uv_set + 1}, {"page", *use->back_page}};
    }
    int index = source_.first().material + material;
    if (material >= 0 && document_.root["materials"][index].is_null()) {
        document_.root["materials"][index] = std::move(json);
    } else {
        index = document_.add("materials", std::move(json));
        if (material >= 0) document_.record_copy(materials_pointer, source_.first().material + material, index);
    }
    return indices_[{material, how}] = index;
}

void MaterialCopier::finish() {
    for (int material = 0; material < std::ssize(source_.file()["materials"]); ++material) {
        if (document_.root["materials"][source_.first().material + material].is_null()) index_of(material, {});
    }
}

}  // namespace gnomon::engine
