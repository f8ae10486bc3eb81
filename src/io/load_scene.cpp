#include "io/load_scene.h"

#include <algorithm>
#include <map>

#include "io/primitives.h"
#include "io/read_model.h"
#include "scene/model_instance.h"
#include "scene/model_limits.h"
#include "scene/motion.h"

namespace gnomon {
namespace {

/// Reads each file once, and gathers the materials.
std::vector<Actor> load_actors(Scene& scene, Warnings& warnings) {
    struct Loaded {
        std::shared_ptr<const Model> model;
        int first_material = 0;
    };
    std::map<Path, Loaded> files;
    TextureStore textures;
    std::vector<const Loaded*> uses;
    Tally tally;
    for (const ModelPlacement& placement : scene.models) {
        Loaded& loaded = files[placement.file.lexically_normal()];
        if (!loaded.model) {
            loaded = {std::make_shared<Model>(read_model(placement.file, textures, warnings)),
                      static_cast<int>(scene.materials.size())};
            std::ranges::copy(loaded.model->materials, std::back_inserter(scene.materials));
            std::ranges::copy(loaded.model->companions, std::back_inserter(scene.companions));
        }
        tally.add(*loaded.model, to_utf8(placement.file));
        uses.push_back(&loaded);
    }
    std::vector<Actor> actors;
    actors.reserve(uses.size());
    for (int index = 0; index < std::ssize(uses); ++index) {
        actors.push_back(make_actor(scene.models[index], index, uses[index]->model, uses[index]->first_material));
    }
    return actors;
}

/// The mean of the triangles, where floats' precision is needed most. It moves with the scene, so scene space is the
/// same wherever that stands. Moving parts count only if nothing else does: editing them must not spoil a bake.
dvec3 choose_origin(const std::vector<Actor>& actors) {
    const bool any_still = std::ranges::any_of(actors, [](const Actor& actor) { return !actor.still_parts.empty(); });
    std::map<const Primitive*, dvec4> corner_sums;
    dvec4 total(0);
    for (const Actor& actor : actors) {
        const Pose pose = pose_at(*actor.model, actor.playlist, 0);
        const dmat4 world = world_from_model(actor.placement, 0);
        for (const Part& part : any_still ? actor.still_parts : actor.moving_parts) {
            const auto [entry, is_new] = corner_sums.try_emplace(part.primitive, 0);
            for (size_t index = 0; is_new && index < part.primitive->mesh.triangles.size(); ++index) {
                const uvec3& corners = part.primitive->mesh.triangles[index];
                for (int i = 0; i < 3; ++i) entry->second += dvec4(part.primitive->positions[corners[i]], 1);
            }
            total += world * model_from_part(*actor.model, part, pose) * entry->second;
        }
    }
    return total.w > 0 ? dvec3(total) / total.w : dvec3(0);
}

void check_extent(const Mesh& mesh, const Scene& scene) {
    const auto in_reach = [](const vec3& p) { return glm::all(glm::lessThan(glm::abs(p), vec3(limits::extent))); };
    if (!std::ranges::all_of(mesh.positions, in_reach)) {
        fail("{}: mesh \"{}\" reaches past the limit of {:g} m from the scene's middle",
             to_utf8(scene.models[mesh.model].file), mesh.name, limits::extent);
    }
}

void count_in(Scene& scene, const Mesh& mesh) {
    check_extent(mesh, scene);
    scene.bounds.add(bounds_of(mesh));
    scene.triangle_count += mesh.triangles.size();
}

void add_still_parts(Scene& scene, const Actor& actor) {
    for (Mesh& mesh : meshes_at(actor, actor.still_parts, 0, scene.origin)) {
        check_extent(mesh, scene);
        // A scale of zero, or the rounding to floats, may have collapsed some.
        std::erase_if(mesh.triangles, [&](const uvec3& corners) {
            return !has_area(mesh.positions[corners[0]], mesh.positions[corners[1]], mesh.positions[corners[2]]);
        });
        if (mesh.triangles.empty()) continue;
        count_in(scene, mesh);
        scene.static_meshes.push_back(std::move(mesh));
    }
}

void add_moving_parts(Scene& scene, const Actor& actor) {
    for (const Mesh& mesh : meshes_at(actor, actor.moving_parts, 0, scene.origin)) count_in(scene, mesh);
    scene.motion_bounds.add(motion_bounds_of(actor, scene.origin));
    if (!(scene.motion_bounds.diagonal() < 4 * limits::extent)) {
        fail("{}: moves past the limit of {:g} m from the scene's middle", to_utf8(actor.placement.file),
             limits::extent);
    }
    scene.period = std::max(scene.period, period_of(actor));
}

Hash hash_of(const Material& material, std::map<const Image<Rgba8>*, Hash>& images) {
    Hash hash;
    hash.add(material.base_color).add(material.emission).add(material.metallic).add(material.roughness);
    hash.add(material.specular).add(material.alpha_mode).add(material.alpha_cutoff).add(material.double_sided);
    hash.add(material.normal_scale);
    for (const TextureUse* use : {&material.base_color_texture, &material.emission_texture,
                                  &material.metallic_roughness_texture, &material.normal_texture}) {
        const auto [entry, is_new] = images.try_emplace(use->image.get());
        if (is_new && use->image) entry->second.add(use->image->size()).add(use->image->pixels);
        hash.add(entry->second).add(use->second_uv_set).add(use->uv_transform);
        hash.add(use->wrap_u).add(use->wrap_v).add(use->nearest);
    }
    return hash;
}

Hash static_content(const Scene& scene) {
    std::map<const Image<Rgba8>*, Hash> images;
    Hash hash;
    hash.add(scene.origin);
    for (const Mesh& mesh : scene.static_meshes) {
        hash.add(hash_of(scene.materials[mesh.material], images)).add(mesh.casts_shadows).add(mesh.triangles);
        hash.add(mesh.positions)
            .add(mesh.normals)
            .add(mesh.uvs)
            .add(mesh.second_uvs)
            .add(mesh.lightmap_uvs)
            .add(mesh.back_uvs)
            .add(mesh.colors);
    }
    return hash;
}

void add_lights_and_cameras(Scene& scene, const Actor& actor) {
    if (actor.placement.lights) std::ranges::move(lights_of(actor), std::back_inserter(scene.lights));
    if (actor.placement.cameras) {
        std::ranges::move(cameras_of(actor, scene.origin, scene.bounds.diagonal()), std::back_inserter(scene.cameras));
    }
}

[[noreturn]] void fail_as_empty(std::span<const ModelPlacement> models) {
    if (models.empty()) fail("the scene is empty: it has no [[model]]");
    fail("{}: has no triangles to draw (points, lines and faces without area are not drawn)", to_utf8(models[0].file));
}

}  // namespace

std::shared_ptr<const Scene> load_scene(std::span<const ModelPlacement> models, Warnings& warnings) {
    auto scene = std::make_shared<Scene>();
    scene->models.assign(models.begin(), models.end());
    const std::vector<Actor> actors = load_actors(*scene, warnings);
    scene->origin = choose_origin(actors);
    MovingParts moving;
    for (const Actor& actor : actors) {
        const size_t before = scene->triangle_count;
        add_still_parts(*scene, actor);
        add_moving_parts(*scene, actor);
        if (!actor.moving_parts.empty()) moving.actors.push_back(actor);
        if (scene->triangle_count == before && actor.model->lights.empty() && actor.model->cameras.empty()) {
            warnings.push_back(fmt::format("{}: has no triangles to draw", to_utf8(actor.placement.file)));
        }
    }
    if (scene->triangle_count == 0) fail_as_empty(models);
    if (!moving.actors.empty()) scene->moving = std::make_shared<MovingParts>(std::move(moving));
    for (const Actor& actor : actors) add_lights_and_cameras(*scene, actor);
    scene->content = static_content(*scene);
    return scene;
}

}  // namespace gnomon
