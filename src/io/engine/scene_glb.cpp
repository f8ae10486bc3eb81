#include "io/engine/scene_glb.h"

#include <array>
#include <deque>

#include "io/engine/baked_data.h"
#include "io/engine/lights_and_cameras.h"
#include "io/engine/node_copier.h"
#include "scene/baked/lamp_masks.h"
#include "scene/light/lights.h"
#include "scene/model/model_instance.h"
#include "settings/settings_table.h"

namespace gnomon::engine {
namespace {

constexpr int extension_format = 1;

struct OpenFile {
    SourceFile source;
    MeshCopier meshes;

    OpenFile(SceneDocument& document, const ModelInstance& instance)
        : source(document, instance.placement.file, *instance.model), meshes(document, source) {}
};

/// Returns each model's first node.
std::vector<int> add_models(SceneDocument& document, const Scene& scene, const InstancedLighting& lighting) {
    std::deque<OpenFile> files;
    std::map<const Model*, OpenFile*> by_model;
    for (const auto& instance : scene.model_instances) {
        OpenFile*& file = by_model[instance->model.get()];
        if (file == nullptr) file = &files.emplace_back(document, *instance);
    }
    add_lightmap_textures(document, lighting.baked);
    std::vector<int> first_nodes;
    for (size_t model = 0; model < scene.models.size(); ++model) {
        OpenFile& file = *by_model.at(scene.model_instances[model]->model.get());
        first_nodes.push_back(copy_nodes(document, file.source, file.meshes, scene, model, lighting));
    }
    for (OpenFile& file : files) file.meshes.finish();
    return first_nodes;
}

void add_mask_ids(SceneDocument& document, std::span<const int> light_nodes, std::span<const int> ids) {
    for (size_t light = 0; light < ids.size(); ++light) {
        if (ids[light] == no_mask) continue;
        document.extend(document.root["nodes"][light_nodes[light]], baked_light_extension)["light"]["maskId"] =
            ids[light];
    }
}

Json sun_json(const SceneDescription& description, int node) {
    constexpr std::array modes{"distance", "overlay", "always", "static", "off"};
    return {{"node", node},
            {"maxDistance", description.shadow.max_distance},
            {"fade", description.shadow.fade},
            {"mode", modes[static_cast<size_t>(description.shadowmask.mode)]}};
}

SceneGlb write_scene(const SceneDescription& description, const Scene& scene, const InstancedLighting& lighting,
                     const ExportedSky& sky) {
    SceneDocument document;
    const std::vector<int> first_nodes = add_models(document, scene, lighting);
    const std::vector<int> lights = add_lights(document, description, scene, first_nodes);
    add_mask_ids(document, lights, lamp_mask_ids(lighting.baked, description.lights, scene.origin));
    const std::vector<int> cameras = add_cameras(document, description, scene, first_nodes);
    document.animate_copies();
    const int default_scene = JsonValue(document.root)["scene"].int_or(0);
    document.root["scene"] = default_scene;
    document.root["scenes"][default_scene]["nodes"] = document.scene_roots;

    add_baked_data(document, lighting.baked, scene.origin);
    add_sky_image(document, sky.picture);
    if (description.fog.density > 0) document.not_kept["settings that no loader has"].insert("fog");
    Json& extension = document.extend(document.root, baked_light_extension);
    extension.update({{"format", extension_format},
                      {"sky", json_of(sky.mean)},
                      {"toneCurve", tone_curve_names()[static_cast<size_t>(description.render.tone_curve)]},
                      {"exposure", description.render.exposure},
                      {"notKept", document.not_kept}});
    if (const Light* sun = find_sun(description.lights))
        extension["sun"] = sun_json(description, lights[sun - description.lights.data()]);
    if (!cameras.empty()) extension["camera"] = cameras.front();
    return {document.bytes(), std::move(document.not_kept)};
}

}  // namespace
}  // namespace gnomon::engine

gnomon::SceneGlb gnomon::scene_glb(const SceneDescription& description, const Scene& scene,
                                   const InstancedLighting& lighting, const ExportedSky& sky) {
    try {
        return engine::write_scene(description, scene, lighting, sky);
    } catch (const nlohmann::json::exception& error) {
        // Reading a model ignores a value of the wrong type, and copying it cannot.
        fail("a model is not valid glTF: {}", error.what());
    }
}
