#include "io/lightmaps/export.h"

#include <algorithm>

#include "core/image_io.h"
#include "io/engine/sky_primitives.h"
#include "io/gltf/glb.h"
#include "io/lightmaps/export_folder.h"
#include "io/lightmaps/lamp_file.h"
#include "io/lightmaps/lit_obj.h"
#include "io/lightmaps/probe_file.h"
#include "io/lightmaps/reflection_file.h"
#include "io/lightmaps/srgb_page.h"
#include "io/load_scene.h"
#include "scene/model/model_instance.h"
#include "scene/motion/motion.h"
#include "settings/scene_file.h"
#include "settings/techniques.h"

namespace gnomon {
namespace {

/// The largest value in the pages, which a PNG stores as white.
float brightest(const std::vector<Image<vec4>>& pages) {
    float most = 0;
    for (const Image<vec4>& page : pages) {
        for (const vec4& texel : page.pixels) most = std::max({most, texel.r, texel.g, texel.b});
    }
    return most > 0 ? most : 1;
}

Image<Rgba8> mask_of(const Image<vec4>& page) {
    Image<Rgba8> mask = to_bytes(page);
    for (Rgba8& texel : mask.pixels) texel = Rgba8(texel.a);
    return mask;
}

/// One page of a layer of bytes, with its channels where encode_png() reads them.
Image<Rgba8> page_of(const BakedLayer& layer, const ivec2& page_size, size_t page) {
    Image<Rgba8> image(layer.density * page_size);
    const uint8_t* bytes = &layer.bytes[page * image.pixels.size() * layer.channels];
    for (Rgba8& texel : image.pixels) {
        for (int channel = 0; channel < layer.channels; ++channel) {
            texel[component_of(static_cast<Channels>(layer.channels), channel)] = *bytes++;
        }
    }
    return image;
}

std::vector<Path> add_pages(ExportFolder& staged, const BakedLighting& lighting, const BakeSettings& settings,
                            float scale) {
    const Channels with_mask = settings.color ? Channels::rgba : Channels::grey_alpha;
    const Channels channels = lighting.has_mask ? with_mask : (settings.color ? Channels::rgb : Channels::grey);
    std::vector<Path> files;
    for (const Image<vec4>& page : lighting.pages) {
        const size_t number = files.size();
        if (lighting.has_mask)
            staged.add(fmt::format("shadowmask-{}.png", number), encode_png(mask_of(page), Channels::grey));
        files.push_back(staged.add(exported_page_name(number, settings),
                                   settings.hdr ? encode_exr(page, channels, ExrPrecision::half)
                                                : encode_png(srgb_page(page, scale), channels)));
        for (const auto& layer : lighting.layers) {
            staged.add(fmt::format("lightmap-{}.{}.png", number, layer->name),
                       encode_png(page_of(*layer, page.size(), number), static_cast<Channels>(layer->channels)));
        }
    }
    return files;
}

std::string name_of(const LitGroup& group) {
    std::string name = fmt::format("static-{}", group.front_page);
    if (group.back_page != group.front_page) name += fmt::format("-back-{}", group.back_page);
    return group.casts_shadows ? name : name + "-no-shadows";
}

std::vector<ModelPlacement> add_static_models(ExportFolder& staged, const Scene& scene, const BakedLighting& lighting,
                                              const BakeSettings& settings, const EncodedImages& images,
                                              bool with_obj) {
    const float scale = settings.hdr ? 1 : brightest(lighting.pages);
    const std::vector<Path> pages = add_pages(staged, lighting, settings, scale);
    std::vector<ModelPlacement> models;
    const std::map<LitGroup, Model> lit = lit_models(scene, *lighting.layout);
    if (with_obj) {
        const LitObj files = lit_obj(lit, scene, pages, scale);
        staged.add(lit_obj_name, files.obj);
        staged.add(lit_mtl_name, files.mtl);
    }
    for (const auto& [group, model] : lit) {
        ModelPlacement& placement = models.emplace_back(ModelPlacement{.name = name_of(group)});
        placement.file = staged.add(placement.name + ".glb", glb_of(model, images));
        placement.cast_shadows = group.casts_shadows;
        placement.lightmap = pages[group.front_page];
        if (group.back_page != group.front_page) placement.back_lightmap = pages[group.back_page];
        placement.lightmap_scale = scale;
    }
    return models;
}

/// A copy of the model with only its moving shapes and the animations that play, which become the file's default.
Model moving_part_of(const ModelInstance& instance) {
    Model model = *instance.model;
    for (Node& node : model.nodes) node.shape = -1;
    for (const NodePrimitive& drawn : instance.dynamic_primitives)
        model.nodes[drawn.node].shape = instance.model->nodes[drawn.node].shape;
    for (std::vector<Primitive>& shape : model.shapes) {
        for (Primitive& primitive : shape) {
            primitive.mesh.lightmap_uvs.clear();
            primitive.mesh.back_uvs.clear();
        }
    }
    model.animations.clear();
    for (const size_t index : instance.animations) model.animations.push_back(instance.model->animations[index]);
    if (lower_case_extension(instance.placement.file) == ".obj") return recentred_obj(std::move(model));
    return model;
}

void add_dynamic_models(ExportFolder& staged, const Scene& scene, const EncodedImages& images,
                        std::vector<ModelPlacement>& models) {
    std::map<std::tuple<const Model*, AnimationSet, bool>, Path> files;
    for (const auto& shared : scene.dynamic_models) {
        const ModelInstance& instance = *shared;
        Path& file = files[{instance.model.get(), instance.animations, instance.placement.dynamic}];
        if (file.empty())
            file =
                staged.add(fmt::format("dynamic-{}.glb", files.size() - 1), glb_of(moving_part_of(instance), images));
        ModelPlacement& placement = models.emplace_back(instance.placement);
        placement.file = file;
        placement.animation.clear();
        std::erase_if(placement.parts, [](const Part& part) { return !part.cast_shadows; });  // The file has the rest.
        for (Part& part : placement.parts) part = {.name = part.name, .cast_shadows = part.cast_shadows};
        placement.lightmap = placement.back_lightmap = placement.shadowmask = Path();
    }
}

/// The meshes of the sky dome as they stand at time 0, under a name by which they are known as a sky again.
Model sky_dome_model(const Scene& scene) {
    Model model;
    for (const auto& instance : scene.model_instances) {
        const std::vector<NodePrimitive> drawn = sky_primitives(*instance);
        if (drawn.empty()) continue;
        const std::vector<MeshPose> poses = mesh_poses(*instance, drawn, 0, scene.origin);
        std::map<std::pair<size_t, std::string>, int> shapes;  // One for each dome: a whole node, or an object in one.
        for (size_t index = 0; index < drawn.size(); ++index) {
            Mesh mesh = posed_mesh(*drawn[index].primitive, poses[index]);
            const bool is_whole = std::ranges::count(instance->sky_nodes, drawn[index].node) > 0;
            const auto [shape, is_new] = shapes.try_emplace({drawn[index].node, is_whole ? "" : mesh.name},
                                                            static_cast<int>(model.shapes.size()));
            if (is_new) {
                model.shapes.emplace_back();
                model.nodes.push_back({.name = "sky dome", .transform = {scene.origin}, .shape = shape->second});
            }
            model.materials.push_back(instance->model->materials[mesh.material]);
            mesh.material = static_cast<int>(model.materials.size()) - 1;
            std::vector<dvec3> positions(mesh.positions.begin(), mesh.positions.end());
            model.shapes[shape->second].push_back({std::move(mesh), std::move(positions)});
        }
    }
    return model;
}

/// The lightmaps lack a sun that was taken from the sky. So the export lists it as a light, under a sky without it.
void add_sky(ExportFolder& staged, const Sky& sky, SceneDescription& exported) {
    Path& image = exported.sky.image;
    if (!exported.lights.empty() && exported.lights.back().is_sky_sun.is_set) {
        exported.lights.back().is_sky_sun.is_set = false;
        exported.sky.sun = false;
        image = staged.add("sky.exr", encode_exr(*sky.image, Channels::rgb, ExrPrecision::full));
    } else if (!image.empty()) {
        image = staged.add("sky" + lower_case_extension(image), read_file(image));
    }
}

}  // namespace

std::string exported_page_name(size_t page, const BakeSettings& settings) {
    return fmt::format("lightmap-{}.{}", page, settings.hdr ? "exr" : "png");
}

void export_bake(const SceneDescription& description, const Scene& scene, const Sky& sky, const BakedLighting& lighting,
                 const Path& folder, const ExportFiles& more, bool with_obj) {
    ExportFolder staged(folder, files_read_for(description, scene));
    const EncodedImages images = encode_textures(scene.materials);
    SceneDescription exported = description;
    exported.models = add_static_models(staged, scene, lighting, description.bake, images, with_obj);
    add_dynamic_models(staged, scene, images, exported.models);
    if (scene.sky_dome) {
        const Path file = staged.add("sky-dome.glb", glb_of(sky_dome_model(scene), images));
        exported.models.push_back({.name = "sky-dome", .file = file});
    }
    exported.bake.sun_direction = lighting.mask_direction.value_or(dvec3(0));
    const auto fine_mask = find_layer(lighting.layers, fine_shadowmask_name);
    exported.bake.mask_detail = fine_mask ? fine_mask->density : 1;
    exported.bake.directional = find_layer(lighting.layers, direction_name) != nullptr;
    if (!lighting.masked_lamps.empty()) {
        const std::vector<Light> lights = lights_at(description.lights, description.capture.time);
        staged.add(lamp_file_name, lamp_file_text(lighting, lights, scene.origin));
    }
    exported.bake.probes.clear();
    if (!lighting.probes.cubes.empty()) {
        exported.bake.probes = staged.add("probes.json", probe_file_text(lighting.probes, scene.origin));
    }
    if (!lighting.reflections.places.empty())
        staged.add(reflection_file_name, reflection_file_text(lighting.reflections.places, scene.origin));
    add_sky(staged, sky, exported);
    if (Technique technique = *description.shadow.technique; !technique.file.empty()) {
        technique.file = staged.add("technique.glsl", technique.text);
        exported.shadow.technique = TechniqueRef(std::move(technique));
    }
    for (const auto& [name, bytes] : more) staged.add(name, bytes);
    staged.complete(exported_scene_name, scene_file_text(exported, folder));
}

}  // namespace gnomon
