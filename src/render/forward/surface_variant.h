#pragma once

#include "gl/programs.h"
#include "render/fog/fog_variant.h"
#include "render/shadows/shadow_format.h"
#include "render/shadows/shadow_plan.h"

namespace gnomon {

/// Where a surface's sky and bounced light comes from.
enum class AmbientSource { open_sky, lightmap, probes };

/// What a pass over the surfaces does. Marking asks for pages: see src/render/pages/page_marking.h.
enum class SurfacePass { shade, mark };

/// A variant of the programs that draw surfaces.
struct SurfaceVariant {
    // From the frame.
    SurfacePass pass = SurfacePass::shade;
    View view = View::shaded;
    bool shows_mask = false;
    bool sky_image = false;
    bool tone_mapped = true;
    ToneCurve tone_curve = ToneCurve::filmic;
    bool multisampled = false;
    bool bicubic = true;
    bool lamps = false;
    bool shows_lamp = false;
    bool traced = false;
    bool lamp_masks = false;
    bool directional_lamps = false;
    MaskMode lamp_mode = MaskMode::baked_only;
    FogVariant fog;

    // From the clusters' kind.
    ShadowVariant shadow;
    MaskMode mode = MaskMode::baked_only;
    MaskSource mask = MaskSource::none;
    AmbientSource ambient = AmbientSource::open_sky;
    bool pages_beside_cascades = false;
    bool dynamic_casters = false;
    bool corners = false;  // See BaseVerdict in shaders/pages/base.glsl.
    bool instanced = false;
    bool lightmap_table = false;
    bool vertex_colors = false;
    bool glass_casters = false;  // The scene has some, so visibility is RGB.
    bool mask_tint = false;
    bool lamp_tints = false;
    bool occluders = false;  // Dynamic models darken its baked light.

    // From the material.
    bool blended = false;
    bool screen = false;  // See GpuMaterials::is_screen.
    bool glass = false;
    bool transmission_texture = false;
    bool specular = true;
    bool clearcoat = false;
    bool reflections = false;  // The bake has reflection probes, and the material is glossy.
    bool base_color_texture = false;
    bool emission_texture = false;
    bool metallic_roughness_texture = false;
    bool normal_texture = false;
    bool directional = false;  // The bake has directions, and the material shows them.

    void set_material(const Material& material);
    gl::ProgramKey key() const;
    auto operator<=>(const SurfaceVariant&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

}  // namespace gnomon
