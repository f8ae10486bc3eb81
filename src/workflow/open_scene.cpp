#include "workflow/open_scene.h"

#include <algorithm>
#include <functional>
#include <set>

#include "core/find_file.h"
#include "core/format.h"
#include "io/load_scene.h"
#include "io/load_sky.h"
#include "scene/assemble_scene.h"
#include "scene/ground.h"
#include "scene/light/lights.h"
#include "scene/light/resolve_lights.h"
#include "scene/model/model.h"
#include "settings/misspelling.h"
#include "settings/scene_file.h"
#include "settings/shadow_layout.h"
#include "settings/side_file.h"
#include "settings/techniques.h"
#include "workflow/first_picture/first_light.h"
#include "workflow/first_picture/framing.h"
#include "workflow/first_picture/suited_defaults.h"
#include "workflow/lamp_globes.h"

namespace gnomon {
namespace {

bool is_bare_model(const Path& file) {
    if (is_model_file(file) || is_scene_file(file)) return is_model_file(file);
    fail("{}: not a scene file (.toml) or a model ({})", to_utf8(file), model_formats);
}

std::string kind_of(const std::string& assignment) {
    return assignment.substr(0, assignment.find_first_of(".= "));
}

/// Such an override must wait until the ground has been added.
bool is_for_added_ground(const OpenScene& open, const std::string& assignment) {
    return is_bare_model(open.file) && open.file.stem() != "ground" && assignment.starts_with("model.ground.");
}

/// Whether an override is for the sun that a bare model is given, which goes before the file's own lights.
bool overrides_added_sun(const OpenScene& open) {
    return std::ranges::any_of(open.overrides, [&](std::string assignment) {
        std::erase_if(assignment, [](char letter) { return letter == ' ' || letter == '"'; });
        std::ranges::replace(assignment, '=', '.');
        return assignment.starts_with("light.sun.") ||
               (assignment.starts_with("light.0.") && open.description.lights.empty());
    });
}

void apply_overrides_except(OpenScene& open, std::initializer_list<std::string_view> kinds) {
    for (const std::string& assignment : open.overrides) {
        const std::string kind = kind_of(assignment);
        if (kind == "ground" || is_for_added_ground(open, assignment)) continue;
        if (std::ranges::count(kinds, kind) == 0) apply_override(open.description, assignment);
    }
    check_description(open.description, to_utf8(open.file));
}

/// `ground` is no key of a scene file, since it only decides whether a model is in the list.
bool allows_ground(std::span<const std::string> overrides) {
    bool allowed = true;
    for (std::string assignment : overrides) {
        if (kind_of(assignment) != "ground") continue;
        std::erase(assignment, ' ');
        allowed = assignment == "ground=true";
        if (!allowed && assignment != "ground=false") fail("--set {}: `ground` must be true or false", assignment);
    }
    return allowed;
}

/// Assembles the scene again from the models in memory, with the description's grounds in place of its own.
void update_grounds(OpenScene& open) {
    if (open.description.models.size() == open.scene->models.size()) return;
    std::vector<ModelInstance> instances;
    auto loaded = open.scene->model_instances.begin();
    for (const ModelPlacement& placement : open.description.models) {
        if (placement.ground) {
            instances.push_back(make_model_instance(placement, std::make_shared<const Model>(ground_model())));
            continue;
        }
        while ((*loaded)->placement.ground) ++loaded;
        instances.push_back(**loaded++);
    }
    Warnings given_already;
    open.scene = std::make_shared<const Scene>(assemble_scene(instances, given_already));
}

void adopt_lights_and_cameras(SceneDescription& description, const Scene& scene) {
    description.lights.insert(description.lights.end(), scene.lights.begin(), scene.lights.end());
    description.cameras.insert(description.cameras.end(), scene.cameras.begin(), scene.cameras.end());
    for (ModelPlacement& model : description.models) {
        if (!scene.lights.empty()) model.lights = false;
        if (!scene.cameras.empty()) model.cameras = false;
    }
}

/// So that --set, --camera and the names of captures can tell them apart. The first of a name keeps it.
template <typename Element>
void give_unique_names(std::vector<Element>& elements, const std::string& kind) {
    std::set<std::string> taken;
    std::vector<Element*> others;
    for (Element& element : elements) {
        if (element.name.empty() || !taken.insert(element.name).second) others.push_back(&element);
    }
    for (Element* element : others) {
        const std::string base = element->name.empty() ? kind : element->name;
        element->name = base;
        for (auto number = element - elements.data(); !taken.insert(element->name).second; ++number) {
            element->name = fmt::format("{}{}", base, number);
        }
    }
}

void name_lights_and_cameras(SceneDescription& description) {
    const Light* sun = find_sun(description.lights);
    for (Light& light : description.lights) {
        if (light.name.empty() && &light == sun) light.name = "sun";
    }
    give_unique_names(description.lights, "light");
    give_unique_names(description.cameras, "camera");
}

/// Like --camera, it takes an index in place of a name.
void resolve_shown_light(OpenScene& open) {
    std::string& wanted = open.description.capture.light;
    const std::vector<Light>& lights = open.description.lights;
    if (wanted.empty() || std::ranges::count(lights, wanted, &Light::name) > 0) return;
    std::vector<std::string_view> names;
    for (const Light& light : lights) {
        if (wanted == std::to_string(names.size())) {
            wanted = light.name;
            return;
        }
        names.push_back(light.name);
    }
    if (names.empty()) fail("{}: there is no light \"{}\"; the scene has none", to_utf8(open.file), wanted);
    fail("{}: there is no light \"{}\"{}", to_utf8(open.file), wanted, suggestion(wanted, names));
}

bool has_light(const OpenScene& open) {
    const auto shines = [](const Light& light) { return light.intensity > 0 && light.color != dvec3(0); };
    const auto glows = [](const Material& material) { return material.emission != vec3(0); };
    const auto prelit = [](const ModelPlacement& model) { return !model.lightmap.empty(); };
    return open.sky.scale != vec3(0) || std::ranges::any_of(open.description.lights, shines) ||
           std::ranges::any_of(open.scene->materials, glows) || std::ranges::any_of(open.description.models, prelit);
}

/// For the first model that has lightmap UVs of its own, where the scene does not say whether to use them.
void hint_at_unused_uvs(OpenScene& open) {
    const Scene& scene = *open.scene;
    for (const MeshInstance& instance : scene.static_instances) {
        const ModelPlacement& model = scene.models[instance.model];
        const Mesh& mesh = scene.meshes[instance.mesh].primitive->mesh;
        if (model.names_lightmap_uv.is_set || !model.lightmap.empty() || own_lightmap_uvs(mesh).empty()) continue;
        const Material& material = scene.materials[instance.material];
        const bool is_for_textures =
            mesh.lightmap_uvs.empty() &&
            (material.base_color_texture.second_uv_set || material.emission_texture.second_uv_set ||
             material.metallic_roughness_texture.second_uv_set || material.normal_texture.second_uv_set ||
             material.transmission_texture.second_uv_set);
        if (is_for_textures) continue;
        open.hints.push_back({.text = to_utf8(model.file.filename()) + " has a second UV set, which the bake could use",
                              .assignment = fmt::format("model.{}.lightmap_uv=own", instance.model)});
        return;
    }
}

/// Each file once, unless an override has replaced it.
void warn_of_strays(OpenScene& open, const std::vector<StrayFile>& strays) {
    std::set<Path> in_use = files_named_in(open.description);
    for (const StrayFile& stray : strays) {
        if (in_use.erase(stray.found) == 0) continue;
        open.warnings.push_back(fmt::format("{}: {} is missing; using {}, from where the capture was saved",
                                            to_utf8(open.file), to_utf8(stray.wanted), to_utf8(stray.found)));
    }
}

void add_warnings(OpenScene& open) {
    const auto warn = [&](const std::string& text) { open.warnings.push_back(to_utf8(open.file) + ": " + text); };
    const SceneDescription& description = open.description;
    if (!description.shadow.uses_pages() &&
        description.shadow.dynamic_distance.value_or(0) > description.shadow.max_distance) {
        warn("shadow.dynamic_distance: not used, since it needs shadow.layout = \"pages\"");
    }
    if (description.shadow.technique_has_changed.is_set) {
        warn(fmt::format("{} has changed since this capture was made, so the picture may differ",
                         to_utf8(description.shadow.technique->file)));
    }
    if (!has_light(open)) warn("nothing lights the scene: the sky is black and no light shines");
    for (const Camera& camera : description.cameras) {
        const dvec3 forward = glm::normalize(camera.target - camera.position);
        if (glm::length(glm::cross(forward, glm::normalize(camera.up))) <= 1e-6) {
            warn(fmt::format("camera.{}.up: the camera looks along its up vector, so it gets another", camera.name));
        }
    }
    for (size_t index = 0; index < description.models.size(); ++index) {
        const ModelPlacement& model = description.models[index];
        if (!model.dynamic && (model.spin != dvec3(0) || !model.path.empty())) {
            warn(fmt::format("model.{}: has a spin or a path, but stands still, since dynamic = false", index));
        }
    }
}

}  // namespace

bool is_scene_file(const Path& file) {
    return lower_case_extension(file) == ".toml";
}

OpenScene open_scene(const Path& file, std::span<const std::string> overrides, const OpenScene* earlier) {
    OpenScene open{file, {overrides.begin(), overrides.end()}};
    SceneDescription& description = open.description;
    const bool bare = is_bare_model(file);
    std::vector<StrayFile> strays;
    if (bare) {
        description.models.push_back({.name = to_utf8(file.stem()), .file = absolute_path(file)});
        description.bake.bounces = bare_model_bounces;
    } else {
        SideFile read = read_side_file(file);
        description = std::move(read.description);
        strays = std::move(read.strays);
    }

    // Lights and cameras may still come from the model files, so their overrides wait.
    apply_overrides_except(open, {"light", "camera"});
    const bool has_ground = allows_ground(overrides);
    if (!has_ground) std::erase_if(description.models, std::mem_fn(&ModelPlacement::ground));
    if (description.models.empty()) fail("{}: the scene is empty: it has no [[model]]", to_utf8(file));
    const bool has_models = earlier != nullptr && earlier->scene->models == description.models;
    open.scene = has_models ? earlier->scene : load_scene(description.models, open.warnings);
    const bool has_sky = earlier != nullptr && earlier->description.sky.image == description.sky.image;
    open.sky = has_sky ? earlier->sky : load_sky(description.sky);
    open.sky = adjusted(open.sky, description.sky);

    adopt_lights_and_cameras(description, *open.scene);
    fit_lamps_to_globes(description, *open.scene);  // Before the exposure is chosen.
    if (bare) {
        // An override that gives the whole list of models says whether it has a ground.
        const bool lists_models = std::ranges::any_of(overrides, [](const std::string& assignment) {
            return kind_of(assignment) == "model" && assignment.find('.') > assignment.find('=');
        });
        const bool has_sky_sun = takes_sun_from_sky(description, *open.scene, open.sky) && !overrides_added_sun(open);
        open.hints = suit_to_bare_model(description, *open.scene, has_sky_sun ? open.sky.sun.get() : nullptr,
                                        has_ground && !lists_models);
        for (const std::string& assignment : overrides) {
            if (is_for_added_ground(open, assignment)) apply_override(description, assignment);
        }
        if (earlier != nullptr && earlier->scene->models == description.models) open.scene = earlier->scene;
        update_grounds(open);
    }
    const auto complete = [&] {
        if (description.cameras.empty()) description.cameras = {overview_camera(*open.scene, description.capture.size)};
        name_lights_and_cameras(description);
    };
    complete();
    apply_overrides_except(open, {"model"});
    complete();
    if (std::ranges::count(overrides, "light", kind_of) > 0) fit_lamps_to_globes(description, *open.scene);
    resolve_layout(description.shadow);
    open.sky = adjusted(open.sky, description.sky);
    resolve_lights(description, *open.scene, open.sky);
    resolve_shown_light(open);
    warn_of_strays(open, strays);
    add_warnings(open);
    hint_at_unused_uvs(open);
    return open;
}

OpenScene without_grounds(OpenScene open) {
    std::erase_if(open.description.models, std::mem_fn(&ModelPlacement::ground));
    if (open.description.models.empty()) fail("{}: the scene is empty: it has only a ground", to_utf8(open.file));
    update_grounds(open);
    return open;
}

const Camera& camera_named(const OpenScene& open, std::string_view name) {
    const std::vector<Camera>& cameras = open.description.cameras;
    const auto found = name.empty() ? cameras.begin() : std::ranges::find(cameras, name, &Camera::name);
    if (found != cameras.end()) return *found;
    std::vector<std::string_view> names;
    for (const Camera& camera : cameras) {
        if (name == std::to_string(names.size())) return camera;
        names.push_back(camera.name);
    }
    fail("{}: there is no camera \"{}\"; the scene has {}", to_utf8(open.file), name, fmt::join(names, ", "));
}

}  // namespace gnomon
