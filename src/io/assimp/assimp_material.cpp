#include "core/parallel.h"
#include "io/assimp/assimp_parts.h"
#include "io/classic_material.h"

namespace gnomon::assimp {
namespace {

struct MaterialConverter {
    const Source& source;
    const aiMaterial& given;
    Material material;

    // A key is three arguments, which Assimp's macros give.
    float number(const char* key, unsigned type, unsigned index, float value) const {
        given.Get(key, type, index, value);
        return std::isfinite(value) ? value : 0;
    }

    vec3 color(const char* key, unsigned type, unsigned index, float grey, float most = 1) const {
        aiColor3D value(grey);
        given.Get(key, type, index, value);
        return clamped_color({value.r, value.g, value.b}, most);
    }

    /// Of the first of these kinds that the material has.
    TextureUse texture(std::initializer_list<aiTextureType> kinds) const {
        const auto* kind =
            std::ranges::find_if(kinds, [&](aiTextureType each) { return given.GetTextureCount(each) > 0; });
        aiString path;
        unsigned uv_set = 0;
        std::array<aiTextureMapMode, 3> wraps{};
        if (kind == kinds.end() ||
            given.GetTexture(*kind, 0, &path, nullptr, &uv_set, nullptr, nullptr, wraps.data()) != AI_SUCCESS)
            return {};
        const auto wrap_of = [](aiTextureMapMode mode) {
            return mode == aiTextureMapMode_Clamp ? Wrap::clamp
                                                  : (mode == aiTextureMapMode_Mirror ? Wrap::mirror : Wrap::repeat);
        };
        TextureUse use{.second_uv_set = uv_set == 1, .wrap_u = wrap_of(wraps[0]), .wrap_v = wrap_of(wraps[1])};
        const aiTexture* embedded = source.scene.GetEmbeddedTexture(path.C_Str());
        // With no height, its width counts the bytes of an image file.
        use.image = embedded != nullptr && embedded->mHeight == 0
                        ? source.context.decode_texture(
                              {reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth}, path.C_Str())
                        : source.context.load_texture(source.context.file.parent_path(), path.C_Str());
        aiUVTransform moved;
        given.Get(AI_MATKEY_UVTRANSFORM(*kind, 0), moved);
        const vec4 numbers(moved.mScaling.x, moved.mScaling.y, moved.mTranslation.x, moved.mTranslation.y);
        if (glm::length(numbers) < max_material_value)
            use.uv_transform = flipped_uv_transform({numbers.x, numbers.y}, {numbers.z, numbers.w});
        return use;
    }

    /// As in MTL, a map replaces its colour.
    void set_color() {
        TextureStore& textures = source.context.cache.textures;
        TextureUse& base = material.base_color_texture = texture({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
        const vec3 plain = given.GetTextureCount(aiTextureType_DIFFUSE) > 0
                               ? vec3(missing_texture_grey)
                               : color(AI_MATKEY_COLOR_DIFFUSE, material.base_color.r);
        // Exporters disagree on whether 0 is clear or opaque, but nobody means a material to be invisible.
        const float opacity = number(AI_MATKEY_OPACITY, 1);
        material.base_color = {base.image ? vec3(1) : plain, opacity > 0 && opacity < 1 ? opacity : 1};
        if (const TextureUse mask = texture({aiTextureType_OPACITY});
            mask.image && (mask.image != base.image || has_transparency(*mask.image))) {
            const Texture image = textures.with_opacity(base.image, mask.image);
            if (!base.image) base = mask;
            base.image = image;
            material.alpha_mode = AlphaMode::mask;
        }
        if (material.base_color.a < 1) material.alpha_mode = AlphaMode::blend;
        material.alpha_is_textured =
            material.alpha_mode != AlphaMode::opaque && base.image && has_transparency(*base.image);

        material.emission_texture = texture({aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE});
        material.emission = color(AI_MATKEY_COLOR_EMISSIVE, 0, max_material_value);
        if (material.emission_texture.image && material.emission == vec3(0)) material.emission = vec3(1);
        if (!material.emission_texture.image && given.GetTextureCount(aiTextureType_EMISSIVE) > 0)
            material.emission = vec3(0);
    }

    void set_finish() {
        const float shininess = std::max(number(AI_MATKEY_SHININESS, 0), 0.0F);
        // Blender keeps its roughness in the shininess, and its metalness in the reflectivity. Others follow MTL.
        const bool is_principled = source.is_from_blender && source.format == ".fbx";
        material.roughness =
            is_principled ? std::max(1 - std::sqrt(shininess) / 10, 0.0F) : roughness_from_shininess(shininess);
        material.metallic = std::clamp(
            is_principled ? number(AI_MATKEY_REFLECTIVITY, 0) : number(AI_MATKEY_METALLIC_FACTOR, 0), 0.0F, 1.0F);
        material.specular = is_principled ? 1 : specular_from_highlight(color(AI_MATKEY_COLOR_SPECULAR, 0));

        TextureUse& normals = material.normal_texture =
            texture({aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT});
        if (normals.image && !is_normal_map(*normals.image))
            normals.image = source.context.cache.textures.normals_from_heights(normals.image);
        const TextureUse roughness =
            texture({is_principled ? aiTextureType_SHININESS : aiTextureType_DIFFUSE_ROUGHNESS});
        const TextureUse metallic = texture({aiTextureType_METALNESS});
        if (!roughness.image && !metallic.image) return;
        if (roughness.image) material.roughness = 1;
        if (metallic.image) material.metallic = 1;
        material.metallic_roughness_texture = roughness.image ? roughness : metallic;
        material.metallic_roughness_texture.image =
            source.context.cache.textures.roughness_and_metallic(roughness.image, metallic.image);
    }
};

}  // namespace

std::vector<Material> read_materials(const Source& source) {
    const aiScene& scene = source.scene;
    std::vector<Material> materials(scene.mNumMaterials);
    parallel_for(materials.size(), [&](size_t index) {
        MaterialConverter converter{source, *scene.mMaterials[index]};
        aiString name("default");
        converter.given.Get(AI_MATKEY_NAME, name);
        const bool is_made_up =
            source.format == ".ply" || source.format == ".stl" || name == aiString(AI_DEFAULT_MATERIAL_NAME);
        if (!is_made_up || converter.given.GetTextureCount(aiTextureType_DIFFUSE) > 0) {
            converter.set_color();
            if (!is_made_up) converter.set_finish();
        } else if (std::ranges::any_of(std::span(scene.mMeshes, scene.mNumMeshes), [&](const aiMesh* mesh) {
                       return mesh->mMaterialIndex == index && mesh->HasVertexColors(0);
                   })) {
            converter.material.base_color = vec4(1);
        }
        materials[index] = std::move(converter.material);
        materials[index].name = is_made_up ? "default" : name.C_Str();
    });
    return materials;
}

}  // namespace gnomon::assimp
