#include "io/load_scene.h"

#include "io/read_model.h"
#include "io/sky_dome.h"
#include "scene/assemble_scene.h"
#include "scene/ground.h"
#include "scene/model/parts.h"
#include "settings/scene_file.h"

namespace gnomon {

std::shared_ptr<const Scene> load_scene(std::span<const ModelPlacement> models, Warnings& warnings, ModelFiles files) {
    ImportCache cache;
    GeometryCounter counter;
    for (const ModelPlacement& placement : models) {
        std::shared_ptr<const Model>& model = files[placement.file.lexically_normal()];
        if (!model) {
            model = std::make_shared<Model>(placement.ground ? ground_model()
                                                             : read_model(placement.file, cache, warnings));
        }
        counter.add(*model, to_utf8(placement.file));
    }
    // Only now, when all the instances are known to be within the limits, is memory allocated for them.
    std::vector<ModelInstance> instances;
    instances.reserve(models.size());
    std::multimap<const Model*, size_t> changed;  // The first instance of each file with each list of parts.
    for (const ModelPlacement& placement : models) {
        const std::shared_ptr<const Model>& model = files.at(placement.file.lexically_normal());
        const auto [first, end] = changed.equal_range(model.get());
        const auto same =
            std::find_if(first, end, [&](const auto& entry) { return models[entry.second].parts == placement.parts; });
        const bool is_new = same == end;
        instances.push_back(make_model_instance(
            placement, is_new ? with_parts(model, placement, warnings) : instances[same->second].model));
        if (is_new) changed.emplace(model.get(), instances.size() - 1);
    }
    separate_sky_dome(instances);
    return std::make_shared<const Scene>(assemble_scene(instances, warnings));
}

std::set<Path> files_read_for(const SceneDescription& description, const Scene& scene) {
    std::set<Path> files = files_named_in(description);
    files.insert(scene.referenced_files.begin(), scene.referenced_files.end());
    return files;
}

}  // namespace gnomon
