#include "render/forward/surface_variant.h"

#include "settings/settings_table.h"

namespace gnomon {

void SurfaceVariant::set_material(const Material& material) {
    blended = material.alpha_mode == AlphaMode::blend;
    glass = material.is_glass();
    transmission_texture = material.transmission_texture.image != nullptr;
    specular = material.specular > 0 || material.metallic > 0 || material.clearcoat > 0;
    clearcoat = material.clearcoat > 0;
    base_color_texture = material.base_color_texture.image != nullptr;
    emission_texture = material.emission_texture.image != nullptr;
    metallic_roughness_texture = material.metallic_roughness_texture.image != nullptr;
    normal_texture = material.normal_texture.image != nullptr;
}

gl::ProgramKey SurfaceVariant::key() const {
    gl::Defines defines = fog.added_to(shadow.defines());
    defines.select("VIEW", view_names()[static_cast<size_t>(view)]);
    defines.set("SKY_IMAGE", sky_image).set("TONE_MAPPED", tone_mapped).set("MULTISAMPLED", multisampled);
    defines.select("TONE_CURVE", tone_curve_names()[static_cast<size_t>(tone_curve)]);
    defines.set("BICUBIC", bicubic);
    defines.set("LAMPS", lamps).set("SHOWS_LAMP", shows_lamp).set("LAMP_MASKS", lamp_masks);

    // The modes' constants are those of lib/shadowmask.glsl, which has the scene file's names for them.
    const auto constant_of = [](MaskMode value) {
        return fmt::format("shadowmask_{}", mask_mode_names()[static_cast<size_t>(value)]);
    };
    defines.set("MASK_MODE", constant_of(mode)).set("LAMP_MASK_MODE", constant_of(lamp_mode));
    defines.set("DIRECTIONAL_LAMPS", directional_lamps).set("SHOWS_MASK", shows_mask);
    defines.set("MARKING", pass != SurfacePass::shade);
    defines.set("PAGES_BESIDE_CASCADES", pages_beside_cascades).set("DYNAMIC_CASTERS", dynamic_casters);
    defines.set("CORNERS", corners).set("CORNER_SAMPLER", multisampled ? "sampler2DMS" : "sampler2D");
    defines.set("MASK_FROM_LIGHTMAP", mask == MaskSource::lightmap);
    defines.set("MASK_FROM_PAGES", mask == MaskSource::pages);
    defines.set("AMBIENT_FROM_LIGHTMAP", ambient == AmbientSource::lightmap);
    defines.set("AMBIENT_FROM_PROBES", ambient == AmbientSource::probes);
    defines.set("INSTANCED", instanced).set("LIGHTMAP_TABLE", lightmap_table);

    defines.set("VERTEX_COLORS", vertex_colors).set("BLENDED", blended).set("SPECULAR", specular);
    defines.set("BASE_COLOR_TEXTURE", base_color_texture).set("EMISSION_TEXTURE", emission_texture);
    defines.set("METALLIC_ROUGHNESS_TEXTURE", metallic_roughness_texture).set("NORMAL_TEXTURE", normal_texture);
    defines.set("GLASS_CASTERS", glass_casters).set("MASK_TINT", mask_tint).set("LAMP_TINTS", lamp_tints);
    defines.set("GLASS", glass).set("TRANSMISSION_TEXTURE", transmission_texture);
    defines.set("DIRECTIONAL", directional).set("REFLECTIONS", reflections).set("CLEARCOAT", clearcoat);
    defines.set("OCCLUDERS", occluders).set("SCREEN", screen).set("TRACED", traced);
    const char* shading = view == View::shaded ? "forward/forward.frag" : "debug/views.frag";
    return {{"forward/forward.vert", pass == SurfacePass::shade ? shading : "pages/mark.frag"}, defines};
}

}  // namespace gnomon
