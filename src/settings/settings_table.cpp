#include "settings/settings_table.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "settings/shadow_layout.h"
#include "settings/techniques.h"

namespace gnomon {
namespace {

constexpr Range any;
constexpr Range not_negative{0, any.max};
constexpr Range positive{1e-12, any.max};
constexpr Range share{0, 1};
constexpr Range turns{-180, 180};
constexpr bool logarithmic = true;

template <typename Enum>
Choice choice(Enum& value, std::vector<std::string_view> names) {
    return {std::move(names), [&value] { return static_cast<size_t>(value); },
            [&value](size_t index) { value = static_cast<Enum>(index); }};
}

Setting color(std::string_view key, dvec3& value, std::string_view help, Range range = not_negative) {
    return {.key = key, .field = &value, .unit = "linear RGB", .help = help, .range = range, .is_color = true};
}

Setting ruled(Rule rule, Setting setting) {
    setting.rule = rule;
    return setting;
}

Setting limited_to(std::string_view limits, Setting setting) {
    setting.limits = limits;
    return setting;
}

/// Naming it, even as "generate", ends the hint about a second UV set that is not used.
Setting lightmap_uv_setting(ModelPlacement& model) {
    Choice uvs = choice(model.lightmap_uv, {"generate", "own"});
    uvs.set = [&model](size_t index) {
        model.lightmap_uv = static_cast<LightmapUv>(index);
        model.names_lightmap_uv.is_set = true;
    };
    return {.key = "lightmap_uv",
            .field = uvs,
            .help =
                "generate: the model is unwrapped for the bake. own: it is baked into its second UV set, as that is "
                "laid out.",
            .is_named = &model.names_lightmap_uv.is_set};
}

Choice mask_detail_choice(int& detail) {
    static constexpr std::array details{0, 1, 2, 4};
    return {{"auto", "1", "2", "4"},
            [&detail] { return static_cast<size_t>(std::ranges::find(details, detail) - details.begin()); },
            [&detail](size_t index) { detail = details[index]; }};
}

/// What a [[light]] table holds before its keys are read.
Light blank_light(std::string name = "") {
    return {.name = std::move(name), .bake = LightBake::automatic};
}

double default_size(LightType type) {
    return type == LightType::directional ? Light{}.size : 0.05;
}

/// A size that was left at the old type's default takes the new type's.
Choice light_type_choice(Light& light) {
    Choice result = choice(light.type, {"directional", "point", "spot"});
    result.set = [&light](size_t index) {
        const auto type = static_cast<LightType>(index);
        if (light.size == default_size(light.type)) light.size = default_size(type);
        light.type = type;
    };
    return result;
}

void note_key(ModelPlacement& model, std::string_view key) {
    model.names_dynamic.is_set |= key == "dynamic";
    const bool moves = model.spin != dvec3(0) || !model.path.empty();
    if (!model.names_dynamic.is_set && (key == "spin" || key == "path")) model.dynamic |= moves;
}

void note_key(Light& light, std::string_view key) {
    light.names_size.is_set |= key == "size";
}

template <typename Element>
void add_list(std::vector<Table>& tables, std::string_view kind, std::vector<Element>& elements) {
    for (size_t index = 0; index < elements.size(); ++index) {
        Element& element = elements[index];
        tables.push_back({kind, index, element.name, settings_of(element)});
        if constexpr (!std::is_same_v<Element, Camera>)
            tables.back().on_read = [&element](std::string_view key) { note_key(element, key); };
    }
}

/// The keys of [shadow] that say how the maps are filtered and looked up.
std::vector<Setting> filter_settings(ShadowSettings& shadow) {
    const Biases& own = shadow.technique->biases;
    return {
        {"depth_bias",
         OptionalNumber{&shadow.depth_bias, own.depth_bias},
         "shadow texels",
         "Moves receivers towards the light. Too little gives acne; too much detaches shadows.",
         {-1000, 1000},
         Range{0, 8}},
        {"normal_bias",
         OptionalNumber{&shadow.normal_bias, own.normal_bias},
         "shadow texels",
         "Moves receivers along their normal. Cures acne on slopes, but shifts shadows.",
         {-1000, 1000},
         Range{0, 8}},
        {"moment_bias", OptionalNumber{&shadow.moment_bias, own.moment_bias}, "",
         "Hides rounding in the stored moments. Too little gives speckles; too much leaks light at contact.", share,
         Range{1e-8, 1e-2}, logarithmic},
        {"bleed",
         OptionalNumber{&shadow.bleed, own.bleed},
         "",
         "Light up to this share counts as full shadow. Hides leaks, but darkens penumbrae.",
         {0, 0.99},
         Range{0, 0.9}},
        ruled(Rule::odd,
              {"blur", &shadow.blur, "taps", "The width of the Gaussian filter; odd.", {1, 31}, Range{1, 31}}),
        {"split", &shadow.split, "", "Cascades: how they divide the distance: 0 evenly, 1 logarithmically.", share,
         share},
        {"cascade_blend", &shadow.cascade_blend, "", "Cascades: the last share of each, which blends into the next.",
         share, Range{0, 0.5}},
        {"anisotropy",
         &shadow.anisotropy,
         "",
         "Cascades: anisotropic filtering of the maps; 1 for no mipmaps.",
         {1, 16},
         Range{1, 16}},
        {"pcss_taps", &shadow.pcss_taps, "taps", "Samples of the pcss technique's filter.", {1, 256}, Range{4, 128}},
        {"kernel", choice(shadow.kernel, {"auto", "sliding", "tiled", "plain"}), "",
         "The compute kernel that resolves and blurs. auto follows the device profile; plain is three simple passes "
         "over a whole map, so pages take tiled for it."},
        {"cache", &shadow.cache, "", "Reuses the pages and maps that have not changed. The picture is the same."},
    };
}

}  // namespace

std::vector<Setting> settings_of(ModelPlacement& model) {
    return {
        {"name", &model.name, "", "What --set and messages call the model."},
        {"file", &model.file, "", "An .obj, .gltf, .glb, .fbx, .dae, .ply or .stl file."},
        {"ground", &model.ground, "", "In place of a file: a grey disc, 1 m wide, which exports and `info` leave out."},
        {"position", &model.position, "m", "Where the model's origin stands."},
        {"rotation", &model.rotation, "degrees", "About the fixed axes X, then Y, then Z.", any, turns},
        ruled(Rule::scale, {"scale", &model.scale, "", "One factor or three, applied first. A negative one mirrors."}),
        {"dynamic", &model.dynamic, "",
         "Keeps the model out of the bake, so that it may move. If left out, a spin or a path turns it on."},
        {"cast_shadows", &model.cast_shadows, "", "Holds for the shadow maps and the bake alike."},
        {"spin", &model.spin, "degrees/s", "Turns a dynamic model about X, Y and Z.", any, turns},
        {"path", &model.path, "", "Smooth, looping keys of position and rotation for a dynamic model."},
        {"animation", &model.animation, "",
         "The name of the glTF animation to play; empty for the file's default, `none` for its rest pose."},
        {"lights", &model.lights, "", "Adds the model file's own lights to the scene."},
        {"cameras", &model.cameras, "", "Adds the model file's own cameras to the scene."},
        {"part", &model.parts, "",
         "Changes to the nodes, meshes or materials of a name: visible, cast_shadows, color, roughness, metalness."},
        {"texel_scale",
         &model.texel_scale,
         "",
         "Multiplies the lightmap's texel density on this model.",
         {1e-4, 1e4},
         Range{0.1, 8},
         logarithmic},
        lightmap_uv_setting(model),
        {"lightmap", &model.lightmap, "",
         "A bake made elsewhere, over the model's second UV set. Its alpha is the shadowmask."},
        {"back_lightmap", &model.back_lightmap, "",
         "The page that holds the back faces, where that is not `lightmap`."},
        {"shadowmask", &model.shadowmask, "", "The shadowmask of `lightmap`, where it is an image of its own."},
        {"lightmap_scale", &model.lightmap_scale, "", "Multiplies the RGB of `lightmap`.", not_negative},
    };
}

std::vector<Setting> settings_of(PartValues& part) {
    return {
        {"visible", &part.visible, "", "Off: the part is neither drawn, baked nor exported."},
        {"cast_shadows", &part.cast_shadows, "", "Holds for the shadow maps and the bake alike."},
        color("color", part.color, "Replaces the base colour and its texture. A cut-out keeps its holes.", share),
        {"roughness", &part.roughness, "", "Replaces the roughness and its texture: 0 is a mirror.", share, share},
        {"metalness", &part.metalness, "", "Replaces the metalness and its texture.", share, share},
    };
}

std::vector<Setting> settings_of(Light& light) {
    const bool directional = light.type == LightType::directional;
    return {
        {"name", &light.name, "", "What --set and messages call the light."},
        {"type", light_type_choice(light), "", "A sun, a bulb, or a bulb with a cone."},
        {"position", &light.position, "m", "Where a point or spot light stands."},
        ruled(Rule::direction, {"direction", &light.direction, "", "The way the light travels; any length."}),
        color("color", light.color, "Multiplies the intensity."),
        {"intensity", &light.intensity, "", "Irradiance on a facing surface; for a point or spot light, at 1 m.",
         not_negative, Range{0, directional ? 10.0 : 100.0}},
        limited_to("0 to 90 for a directional light; otherwise 0 or more",
                   {"size", &light.size, directional ? "degrees" : "m",
                    "A directional light's angular diameter, or another's radius (by default 0.05 m, or that of its "
                    "globe). Widens the penumbra.",
                    not_negative, Range{0, directional ? 10.0 : 1.0}}),
        {"range", &light.range, "m", "Where a point or spot light has faded to nothing; 0 for no limit.", not_negative},
        {"angle", &light.angle, "degrees", "From a spot light's axis to its cone's edge.", {0.01, 180}, Range{1, 90}},
        {"inner_angle",
         &light.inner_angle,
         "degrees",
         "From a spot light's axis to where it starts to fade.",
         {0, 180},
         Range{0, 90}},
        color("shadow_color", light.shadow_color, "The share of a live light that stays in its shadows."),
        {"cast_shadows", &light.cast_shadows, "", "Off: the light passes through everything, live and baked."},
        {"bake", choice(light.bake, {"indirect", "all", "off", "auto"}), "",
         "indirect: bounces are baked and direct light is live. all: both are baked. off: nothing is. auto: indirect "
         "for a directional light, and for another that a dynamic model can come within reach of; otherwise all."},
        {"indirect", &light.indirect, "", "Multiplies what this light adds to the bounces.", not_negative, Range{0, 4}},
        {"path", &light.path, "", "Smooth, looping keys of position, direction, color and intensity."},
    };
}

std::vector<Setting> settings_of(SkySettings& sky) {
    return {
        color("color", sky.color, "The radiance of a uniform sky."),
        {"image", &sky.image, "", "An equirectangular .hdr or .exr image, in place of the colour."},
        {"intensity", &sky.intensity, "", "Multiplies the sky's radiance.", not_negative, Range{0, 4}},
        {"rotation", &sky.rotation, "degrees", "Turns the image about Y, and its sun with it.", any, turns},
        {"sun", &sky.sun, "",
         "A small, very bright part of the image becomes a live sun, if the scene has no directional light."},
    };
}

std::vector<Setting> settings_of(FogSettings& fog) {
    return {
        {"density", &fog.density, "1/m", "The extinction of uniform fog; 0 for no fog.", {0, 1e6}, Range{0, 0.2}},
        color("color", fog.color, "The share of the extinction that is scattering. The rest is absorbed.", share),
        {"anisotropy",
         &fog.anisotropy,
         "",
         "Henyey-Greenstein's g. Above 0, fog is brightest towards the sun.",
         {-0.99, 0.99},
         Range{-0.9, 0.9}},
        {"distance",
         &fog.distance,
         "m",
         "From the camera to where the fog ends. Less makes the shafts sharper.",
         {1e-6, 1e7},
         Range{1, 1000},
         logarithmic},
        {"ambient", &fog.ambient, "", "The share of the sky's light that reaches the fog. Lower it indoors.",
         not_negative, share},
        {"technique", choice(fog.technique, {"moments", "march"}), "",
         "moments: one look-up in a table of six moments. march: steps along each view ray through shadow maps."},
        {"steps", &fog.steps, "per pixel", "The march's samples.", {1, 1024}, Range{4, 256}, logarithmic},
        {"resolution",
         &fog.resolution,
         "texels",
         "The width of the fog's shadow maps and of its table.",
         {64, 4096},
         Range{256, 2048},
         logarithmic},
    };
}

std::vector<Setting> settings_of(Camera& camera) {
    // An orthographic picture of this height shows the target as large as the perspective one does.
    const double distance = std::max(glm::distance(camera.position, camera.target), 1e-3);
    const double height = 2 * distance * std::tan(glm::radians(camera.fov) / 2);
    return {
        {"name", &camera.name, "", "What --camera and --set call the camera."},
        {"position", &camera.position, "m", "Where the camera stands."},
        {"target", &camera.target, "m", "The point that it looks at."},
        ruled(Rule::direction, {"up", &camera.up, "", "The direction that is up in the picture."}),
        {"fov", &camera.fov, "degrees", "The vertical field of view.", {0.001, 179}, Range{10, 120}},
        {"ortho_height", OptionalNumber{&camera.ortho_height, {}, height}, "m",
         "Makes the camera orthographic, with a picture of this height.", positive},
        {"near", OptionalNumber{&camera.near_plane, {}, distance / 100}, "m",
         "The nearest view depth that is drawn. Automatic: 1 cm, or less in a small scene.", positive},
        {"far", OptionalNumber{&camera.far_plane, {}, distance * 10}, "m",
         "The farthest view depth that is drawn. Automatic: past the whole scene.", positive},
        {"path", &camera.path, "", "Smooth, looping keys of position, target, up and fov."},
    };
}

std::vector<Setting> settings_of(ShadowSettings& shadow) {
    std::vector<Setting> settings{
        {"technique", TechniqueField{&shadow}, "",
         "How real-time shadows are made: a built-in technique, or a .glsl file of your own."},
        {"parameters", &shadow.parameters, "", "The numbers that the technique's file declares for itself, by name."},
        {"layout", choice(shadow.layout, {"auto", "pages", "cascades"}), "",
         "pages: sparse maps, as fine as the picture needs. cascades: a few maps around the camera. auto: cascades if "
         "the file or --set names `cascades`, `resolution`, `split` or `cascade_blend`, and otherwise pages."},
        {"detail",
         &shadow.detail,
         "texels per pixel",
         "How fine the pages and the lamps' maps are. Twice the detail takes four times the memory.",
         {1.0 / 64, 8},
         Range{0.125, 2},
         logarithmic},
        {"memory_mb",
         &shadow.memory_mb,
         "MB",
         "The most video memory for all lights' pages. Past it, a frame is drawn in parts and takes longer.",
         {4, 4096},
         Range{16, 1024},
         logarithmic},
        {"resolution",
         &shadow.resolution,
         "texels",
         "Cascades: the width and height of each map.",
         {16, 8192},
         Range{256, 4096},
         logarithmic},
        {"samples",
         &shadow.samples,
         "per texel",
         "Multisampling of the light's depth; clamped, with a warning, to what the driver has.",
         {1, 64},
         Range{1, 8}},
        {"cascades", &shadow.cascades, "", "Cascades: how many maps share the shadow distance.", {1, 4}, Range{1, 4}},
        {"max_distance", &shadow.max_distance, "m",
         "The view depth at which real-time shadows have gone. Less makes cascades sharper, and pages cheaper.",
         positive, Range{1, 1000}, logarithmic},
        {"fade", &shadow.fade, "", "The last share of max_distance, over which real-time shadows go.", share, share},
        {"dynamic_distance", OptionalNumber{&shadow.dynamic_distance}, "m",
         "Pages: past max_distance, dynamic models still cast shadows out to this view depth. auto: at any depth.",
         not_negative, Range{0, 1000}},
    };
    std::ranges::move(filter_settings(shadow), std::back_inserter(settings));
    return settings;
}

std::vector<Setting> settings_of(ShadowmaskSettings& shadowmask) {
    return {
        {"mode", choice(shadowmask.mode, {mask_mode_names().begin(), mask_mode_names().end()}), "",
         "distance: real-time shadows fade into the mask. overlay: the darker of both. always: the mask for static "
         "casters, real time for dynamic ones. static: the mask alone. off: no mask."},
    };
}

std::vector<Setting> settings_of(BakeSettings& bake) {
    return {
        {"texels_per_metre", &bake.texels_per_metre, "1/m", "The density of the lightmap.", positive, Range{0.5, 64},
         logarithmic},
        {.key = "bounces",
         .field = OptionalNumber{&bake.bounces, {}, 3},
         .help = "Surfaces that light may bounce off; 0 bakes only what arrives straight. auto: 3, and in white rooms "
                 "as many as they need.",
         .range = {0, 1024},
         .slider = Range{0, 32},
         .rule = Rule::whole},
        {"samples",
         &bake.samples,
         "paths per texel",
         "The most that a texel gets. More gives less noise, and takes longer.",
         {1, 65536},
         Range{4, 1024},
         logarithmic},
        {"denoiser", choice(bake.denoiser, {"guided", "oidn", "none"}), "",
         "guided is built in; oidn is Open Image Denoise, where the build has it. The mask is never denoised."},
        {"hdr", &bake.hdr, "", "Off: 8-bit sRGB, with a scale that an exported scene file records."},
        {"color", &bake.color, "", "Off: luminance only."},
        {"shadowmask", &bake.shadowmask, "", "Off: no mask, and no alpha channel."},
        {"mask_detail", mask_detail_choice(bake.mask_detail), "",
         "The shadowmask's density over the lightmap's. auto: the highest that a memory budget allows."},
        {"directional", &bake.directional, "",
         "Also bakes where the light comes from, so that normal maps and highlights show under it."},
        {"reflections", &bake.reflections, "", "Also bakes reflection probes, if some material is glossy."},
        {"max_atlas_size",
         &bake.max_atlas_size,
         "texels",
         "The largest width and height of an atlas page.",
         {32, 16384},
         Range{256, 8192},
         logarithmic},
        {"max_texels",
         &bake.max_texels,
         "texels",
         "Over this budget, density goes down where it matters least.",
         {256, 268'435'456},
         Range{1e5, 3.2e7},
         logarithmic},
        {"probes", &bake.probes, "", "Light for dynamic objects, as an export writes it."},
        {"sun_direction", &bake.sun_direction, "",
         "The sun's direction that the models' `lightmap` files were baked for; zero if it is not known."},
    };
}

std::vector<Setting> settings_of(RenderSettings& render) {
    return {
        {"samples", &render.samples, "per pixel", "Multisampling of the picture.", {1, 64}, Range{1, 8}},
        {"exposure",
         &render.exposure,
         "stops",
         "Brightens the shaded picture before the tone curve.",
         {-60, 60},
         Range{-6, 6}},
        {"tone_curve", choice(render.tone_curve, {tone_curve_names().begin(), tone_curve_names().end()}), "",
         "From radiance to the picture. filmic: a shoulder and a toe on each channel. agx: bright colours fade to "
         "white. "
         "neutral: Khronos PBR Neutral, which keeps base colours. none: clips at 1."},
        {"lightmap_filter", choice(render.lightmap_filter, {"bicubic", "bilinear"}), "",
         "How the lightmap and the shadowmask are sampled."},
        {"culling", choice(render.culling, {"auto", "frustum", "occlusion"}), "",
         "auto and occlusion also skip triangles that are hidden from the camera or a sun. The picture is the same."},
        {"anisotropy",
         &render.anisotropy,
         "",
         "Anisotropic filtering of material textures; 0 follows the device profile.",
         {0, 16},
         Range{0, 16}},
    };
}

std::vector<Setting> settings_of(CaptureSettings& capture) {
    return {
        limited_to("1 to 16384, and as many pixels as 8192 x 8192",
                   {"size", &capture.size, "pixels", "The width and height of a capture.", {1, 16384}}),
        {"time", &capture.time, "s", "The moment of the animation."},
        {"view", choice(capture.view, {view_names().begin(), view_names().end()}), "", "What the picture shows."},
        {"light", &capture.light, "",
         "The name of the light whose visibility the views and the scores show; empty for the sun, or else the first."},
    };
}

std::span<const std::string_view> view_names() {
    static constexpr auto names =
        std::to_array<std::string_view>({"shaded", "visibility", "realtime", "shadowmask", "lightmap", "reference",
                                         "error", "cascades", "texels", "pages", "lights", "fog", "fog-reference"});
    return names;
}

std::span<const std::string_view> mask_mode_names() {
    static constexpr auto names = std::to_array<std::string_view>({"distance", "overlay", "always", "static", "off"});
    return names;
}

std::span<const std::string_view> tone_curve_names() {
    static constexpr auto names = std::to_array<std::string_view>({"filmic", "agx", "neutral", "none"});
    return names;
}

std::vector<Table> tables_of(SceneDescription& description) {
    std::vector<Table> tables;
    add_list(tables, "model", description.models);
    add_list(tables, "light", description.lights);
    tables.push_back({.kind = "sky", .settings = settings_of(description.sky)});
    tables.push_back({.kind = "fog", .settings = settings_of(description.fog)});
    add_list(tables, "camera", description.cameras);
    tables.push_back({.kind = "shadow",
                      .settings = settings_of(description.shadow),
                      .on_read = [&description](std::string_view key) { note_shadow_key(description.shadow, key); }});
    tables.push_back({.kind = "shadowmask", .settings = settings_of(description.shadowmask)});
    tables.push_back({.kind = "bake", .settings = settings_of(description.bake)});
    tables.push_back({.kind = "render", .settings = settings_of(description.render)});
    tables.push_back({.kind = "capture", .settings = settings_of(description.capture)});
    return tables;
}

SceneDescription description_with_every_table() {
    return {.models = {ModelPlacement{}}, .lights = {blank_light()}, .cameras = {Camera{}}};
}

bool reset_list(SceneDescription& description, std::string_view kind, size_t count) {
    if (kind == "model") description.models.assign(count, {});
    if (kind == "light") description.lights.assign(count, blank_light());
    if (kind == "camera") description.cameras.assign(count, {});
    return kind == "model" || kind == "light" || kind == "camera";
}

void add_element(SceneDescription& description, std::string_view kind, const std::string& name) {
    if (kind == "model") description.models.push_back({.name = name});
    if (kind == "light") description.lights.push_back(blank_light(name));
    if (kind == "camera") description.cameras.push_back({.name = name});
}

}  // namespace gnomon
