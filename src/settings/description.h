// A scene file as plain data, in world space. settings_table.cpp gives each field its key, range, unit and help.
#pragma once

#include <compare>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/files.h"
#include "core/math.h"

namespace gnomon {

struct PathKey {
    double time = 0;
    std::optional<dvec3> position, rotation, direction, target, up, color;
    std::optional<double> intensity, fov;
    bool operator==(const PathKey&) const = default;
};

/// A change to the parts of a model that have a name. What is unset stays as the file has it.
struct Part {
    std::string name;  // Of a node, a mesh or a material; * is a wildcard.
    std::optional<bool> visible, cast_shadows;
    std::optional<dvec3> color;
    std::optional<double> roughness, metalness;
    bool operator==(const Part&) const = default;
};

/// Records how settings were read. It is no part of their value, so it always compares equal.
struct ReadFlag {
    bool is_set = false;
    bool operator==(const ReadFlag& /*other*/) const { return true; }
};

enum class LightmapUv { generate, own };

struct ModelPlacement {
    std::string name;
    Path file;            // Paths are absolute in memory, and relative to the scene file on disk.
    bool ground = false;  // The built-in ground, in place of a file.
    dvec3 position{0};
    dvec3 rotation{0};
    dvec3 scale{1};
    bool dynamic = false;
    ReadFlag names_dynamic;  // If not, a spin or a path turns `dynamic` on.
    bool cast_shadows = true;
    dvec3 spin{0};
    std::vector<PathKey> path;
    std::string animation;  // A glTF animation's name; empty for the file's default.
    bool lights = true;     // Opening a scene moves the file's own lights and cameras into the description, and
    bool cameras = true;    // clears these, so that they can be edited and saved like any other.
    std::vector<Part> parts;
    double texel_scale = 1;
    LightmapUv lightmap_uv = LightmapUv::generate;
    ReadFlag names_lightmap_uv;
    Path lightmap;
    Path back_lightmap;
    Path shadowmask;
    double lightmap_scale = 1;
    bool operator==(const ModelPlacement&) const = default;
};

enum class LightType { directional, point, spot };
enum class LightBake { indirect, all, off, automatic };  // scene/light/resolve_lights.h replaces `automatic`.

struct Light {
    std::string name;
    LightType type = LightType::directional;
    dvec3 position{0};
    dvec3 direction{0.5, -0.7, 0.3};  // The way the light travels; any length.
    dvec3 color{1};
    double intensity = 3;
    double size = 0.53;   // Directional: angular diameter in degrees. Otherwise: radius in metres.
    ReadFlag names_size;  // If not, a lamp grows to take in its globe: see workflow/lamp_globes.h.
    double range = 0;     // 0: no limit.
    double angle = 45;
    double inner_angle = 0;
    dvec3 shadow_color{0};
    bool cast_shadows = true;
    LightBake bake = LightBake::indirect;  // A light in a file starts as `automatic`.
    double indirect = 1;
    std::vector<PathKey> path;
    ReadFlag bake_was_automatic;
    ReadFlag is_sky_sun;  // It was measured from the sky's image, so no file lists it.
    bool operator==(const Light&) const = default;
};

struct SkySettings {
    dvec3 color{0.3, 0.4, 0.6};
    Path image;
    double intensity = 1;
    double rotation = 0;
    bool sun = true;
    bool operator==(const SkySettings&) const = default;
};

enum class FogTechnique { moments, march };

struct FogSettings {
    double density = 0;  // Extinction per metre; 0 for no fog.
    dvec3 color{1};
    double anisotropy = 0.5;
    double distance = 100;
    double ambient = 1;
    FogTechnique technique = FogTechnique::moments;
    int steps = 32;
    int resolution = 1024;
    bool operator==(const FogSettings&) const = default;
};

struct Camera {
    std::string name;
    dvec3 position{0, 2, 8};
    dvec3 target{0};
    dvec3 up{0, 1, 0};
    double fov = 60;
    std::optional<double> ortho_height, near_plane, far_plane;
    std::vector<PathKey> path;
    bool operator==(const Camera&) const = default;
};

/// The values of a technique's own parameters, by name.
using Parameters = std::map<std::string, double>;

/// The numbers that tuning searches.
struct Biases {
    double depth_bias = 0;
    double normal_bias = 0;
    double moment_bias = 0;
    double bleed = 0;
    Parameters parameters;
    bool operator==(const Biases&) const = default;
};

struct Technique;  // See techniques.h.

/// A technique as it was when its file was read. Copies share it. Two are equal if their file and its text are.
class TechniqueRef {
public:
    /// A built-in technique. Throws for an unknown name.
    TechniqueRef(const char* name);
    TechniqueRef(const std::string& name);
    explicit TechniqueRef(Technique technique);

    const Technique& operator*() const { return *technique_; }
    const Technique* operator->() const { return technique_.get(); }
    std::strong_ordering operator<=>(const TechniqueRef& other) const;
    bool operator==(const TechniqueRef& other) const;

private:
    std::shared_ptr<const Technique> technique_;
};

enum class FilterKernel { automatic, sliding, tiled, plain };

enum class ShadowLayout { automatic, pages, cascades };  // A scene that has been opened is never `automatic`.

struct ShadowSettings {
    TechniqueRef technique = "msm";
    ReadFlag technique_has_changed;  // Since the side file that names it was written.
    Parameters parameters;           // Those that are left out have the technique's defaults.
    ShadowLayout layout = ShadowLayout::automatic;
    ReadFlag names_cascade_key;  // The file or --set named a key that only cascades use.
    double detail = 1;
    double memory_mb = 256;
    std::optional<double> dynamic_distance;  // Unset: as far as anything is drawn.
    int resolution = 1024;
    int samples = 4;
    int cascades = 4;
    double max_distance = 50;
    double fade = 0.2;
    std::optional<double> depth_bias, normal_bias, moment_bias, bleed;  // Unset: the technique's own.
    int blur = 5;
    double split = 0.5;
    double cascade_blend = 0.15;
    int anisotropy = 1;
    int pcss_taps = 32;
    FilterKernel kernel = FilterKernel::automatic;
    bool cache = true;  // false: every frame draws and filters every map whole.

    bool uses_pages() const { return layout != ShadowLayout::cascades; }
    bool operator==(const ShadowSettings&) const = default;
};

enum class MaskMode { distance, overlay, always, baked_only, off };  // baked_only is "static" in files.

struct ShadowmaskSettings {
    MaskMode mode = MaskMode::distance;
    bool operator==(const ShadowmaskSettings&) const = default;
};

enum class Denoiser { guided, oidn, none };

struct BakeSettings {
    double texels_per_metre = 8;
    std::optional<double> bounces{};  // A whole number. Unset, see bake/light/white_rooms.h.
    int samples = 64;
    Denoiser denoiser = Denoiser::guided;
    bool hdr = true;
    bool color = true;
    bool shadowmask = true;
    int mask_detail = 0;  // 1, 2 or 4; 0 chooses by the size of the bake.
    bool directional = true;
    bool reflections = true;
    int max_atlas_size = 4096;
    int max_texels = 4'000'000;
    Path probes;             // An export's light for dynamic objects.
    dvec3 sun_direction{0};  // For which the models' lightmaps were baked; zero if not known.
    bool operator==(const BakeSettings&) const = default;
};

enum class LightmapFilter { bicubic, bilinear };
enum class Culling { automatic, frustum, occlusion };
enum class ToneCurve { filmic, agx, neutral, none };

struct RenderSettings {
    int samples = 4;
    double exposure = 0;
    LightmapFilter lightmap_filter = LightmapFilter::bicubic;
    int anisotropy = 0;  // Of material textures; 0 chooses by device.
    Culling culling = Culling::automatic;
    ToneCurve tone_curve = ToneCurve::filmic;
    bool operator==(const RenderSettings&) const = default;
};

enum class View {
    shaded,
    visibility,
    realtime,
    shadowmask,
    lightmap,
    reference,
    error,
    cascades,
    texels,
    pages,
    lights,
    fog,
    fog_reference
};

/// Whether the view shows the sun's mean visibility along each view ray, and not at its end.
inline bool shows_fog(View view) {
    return view == View::fog || view == View::fog_reference;
}

struct CaptureSettings {
    ivec2 size{1920, 1080};
    double time = 0;
    View view = View::shaded;
    std::string light;  // Whose visibility the views and the scores show. Empty: the sun, or else the first light.
    bool operator==(const CaptureSettings&) const = default;
};

struct SceneDescription {
    std::vector<ModelPlacement> models;
    std::vector<Light> lights;
    SkySettings sky;
    FogSettings fog;
    std::vector<Camera> cameras;
    ShadowSettings shadow;
    ShadowmaskSettings shadowmask;
    BakeSettings bake;
    RenderSettings render;
    CaptureSettings capture;
    bool operator==(const SceneDescription&) const = default;
};

}  // namespace gnomon
