#include "workflow/lamp_globes.h"

#include <algorithm>

#include "core/parallel.h"
#include "core/significant_digits.h"
#include "scene/model/model.h"
#include "scene/motion/motion.h"
#include "trace/ray_scene.h"
#include "trace/sampling.h"

namespace gnomon {
namespace {

constexpr float largest_lantern = 0.5F;  // Metres from the lamp. No room is so small, so any shape but a box will do.

/// A lamp in scene space, at time 0.
struct Bulb {
    Light* light;
    vec3 centre;
};

/// The shadow casters that look large from any of the lamps, or are near one.
std::vector<Mesh> meshes_near(const Scene& scene, std::span<const Bulb> bulbs) {
    constexpr float farthest = 8;  // In its diagonals.
    const auto matters = [&](const MeshInstance& instance) {
        const auto is_near = [&box = instance.bounds](const Bulb& bulb) {
            return glm::distance(bulb.centre, glm::clamp(bulb.centre, box.min, box.max)) <
                   std::max(largest_lantern, farthest * box.diagonal());
        };
        return instance.casts_shadows && !scene.materials[instance.material].is_glass() &&
               std::ranges::any_of(bulbs, is_near);
    };
    std::vector<Mesh> meshes;
    for (const MeshInstance& instance : scene.static_instances) {
        if (matters(instance)) meshes.push_back(placed_static_mesh(scene, instance));
    }
    for (const MeshInstance& instance : scene.dynamic_instances) {
        if (!matters(instance)) continue;
        meshes.push_back(posed_mesh(*scene.meshes[instance.mesh].primitive, instance.pose));
        meshes.back().material = instance.material;
    }
    return meshes;
}

/// The triangle that stops a ray from the lamp.
struct ShellFace {
    vec3 direction;  // Of the ray.
    vec3 normal;     // Towards the lamp.
    float distance;
    float corner;         // The distance of the farthest.
    bool glows;           // All over. A texture may light only a room's windows.
    float thickness = 1;  // The `corner` of an outer face just behind it, over its own.
};

/// The first opaque face from `start` to `end` that is not wholly within the lamp's sphere.
std::optional<ShellFace> face_along(const Scene& scene, const RayScene& rays, const Bulb& bulb, const vec3& direction,
                                    float start = 0, float end = infinity) {
    while (const Hit hit =
               rays.closest_hit({bulb.centre + start * direction, direction, end - start}, RayKind::solid)) {
        const float distance = start + hit.distance, step = 1e-4F * (distance + largest_lantern);
        const Mesh& mesh = rays.mesh(hit.mesh);
        const auto at = [&](int corner) { return mesh.positions[mesh.triangles[hit.triangle][corner]] - bulb.centre; };
        const float corner = std::max({glm::length(at(0)), glm::length(at(1)), glm::length(at(2))});
        const Material& material = scene.materials[mesh.material];
        const Ray through{bulb.centre + start * direction, direction, hit.distance + step};
        if (corner > bulb.light->size &&
            (!shadow_opacity(material).is_translucent() || rays.transmittance(through) == 0)) {
            const vec3 normal = glm::normalize(glm::cross(at(1) - at(0), at(2) - at(0)));
            return ShellFace{direction, glm::dot(normal, direction) < 0 ? normal : -normal, distance, corner,
                             material.emission != vec3(0) && !material.emission_texture.image};
        }
        start = distance + step + 4 * std::numeric_limits<float>::epsilon() * glm::length(bulb.centre);
        if (start >= end) break;
    }
    return {};
}

/// One face for each of many directions, or none at all if the light gets out.
std::vector<ShellFace> faces_round(const Scene& scene, const RayScene& rays, const Bulb& bulb) {
    constexpr int count = 512;
    std::vector<ShellFace> faces;
    for (int index = 0; index < count; ++index) {
        const std::optional<ShellFace> face = face_along(scene, rays, bulb, sphere_direction(index, count));
        if (!face) return {};
        faces.push_back(*face);
    }
    return faces;
}

template <typename Test>
double share_of(std::span<const ShellFace> faces, const Test& test) {
    return static_cast<double>(std::ranges::count_if(faces, test)) / static_cast<double>(faces.size());
}

/// The value that this share of the faces lie below.
float quantile_of(std::vector<ShellFace> faces, float ShellFace::*value, double share) {
    const auto nth = faces.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(faces.size() - 1));
    std::ranges::nth_element(faces, nth, {}, value);
    return (*nth).*value;
}

/// A few, spread over all directions.
std::vector<ShellFace> some_of(std::span<const ShellFace> faces) {
    constexpr size_t stride = 17;
    std::vector<ShellFace> some;
    for (size_t index = 0; index < faces.size(); index += stride) some.push_back(faces[index]);
    return some;
}

constexpr float parallel_cosine = 0.9995F, nearly_all = 0.85F;

/// Whether nearly all faces are parallel or square to this one: so is each face of a box, and the lid of a barrel.
bool is_end_of_prism(std::span<const ShellFace> faces, const ShellFace& end) {
    constexpr float square_cosine = 0.03F;
    return share_of(faces, [&](const ShellFace& face) {
               const float cosine = std::abs(glm::dot(face.normal, end.normal));
               return cosine > parallel_cosine || cosine < square_cosine;
           }) > nearly_all;
}

bool is_glowing(std::span<const ShellFace> faces) {
    constexpr double panes = 0.4;  // A lantern has a frame, a roof and a base too.
    return share_of(faces, std::mem_fn(&ShellFace::glows)) > panes;
}

/// The faces of a small lantern of any shape. A wall or a ceiling may close a part of it.
std::vector<ShellFace> lantern_among(std::vector<ShellFace> faces) {
    if (quantile_of(faces, &ShellFace::distance, 1) > largest_lantern) return {};
    const size_t fewest = faces.size() / 3;
    std::erase_if(faces, [](const ShellFace& face) { return face.corner > largest_lantern; });
    if (faces.size() < fewest) return {};
    const auto is_side_of_box = [&](const ShellFace& face) { return is_end_of_prism(faces, face); };
    if (!is_glowing(faces) && share_of(some_of(faces), is_side_of_box) > nearly_all) return {};
    return faces;
}

/// Leaves out a wall or a ceiling that closes a part of the shell.
void drop_mount(std::vector<ShellFace>& faces) {
    constexpr double least = 0.1, most = 2.0 / 3;
    constexpr float steepest_floor = 0.7F;
    const auto in_plane_of = [](const ShellFace& one) {
        return [normal = one.normal](const ShellFace& face) { return glm::dot(face.normal, normal) > parallel_cosine; };
    };
    const auto share = [&](const ShellFace& one) { return share_of(faces, in_plane_of(one)); };
    const ShellFace largest = std::ranges::max(some_of(faces), {}, share);
    if (largest.normal.y < steepest_floor && share(largest) > least && share(largest) < most)
        std::erase_if(faces, in_plane_of(largest));
}

/// The faces of a globe of any size: an empty shell with the lamp near its middle, which glows or is round.
std::vector<ShellFace> globe_among(std::vector<ShellFace> faces, const Bounds& scene, const vec3& centre) {
    constexpr float nearest = 0.5F, farthest = 2.5F;  // Over the median distance.
    const float longest_ray = quantile_of(faces, &ShellFace::distance, 1);
    drop_mount(faces);
    const float median = quantile_of(faces, &ShellFace::distance, 0.5);
    const auto is_content = [&](const ShellFace& face) { return face.distance < nearest * median; };
    const auto is_furniture = [&](const ShellFace& face) {  // A holder, a stem or a cord is above or below the lamp.
        return is_content(face) && face.distance * glm::length(vec2(face.direction.x, face.direction.z)) > median / 4;
    };
    const double contents = share_of(faces, is_content);
    constexpr double most_furniture = 0.005;
    if (contents > 1 - nearly_all || share_of(faces, is_furniture) > most_furniture) return {};
    std::erase_if(faces, is_content);
    const float radius = quantile_of(faces, &ShellFace::corner, 1);
    constexpr float tolerance = 1.05F;
    if (radius > farthest * median || longest_ray > tolerance * radius) return {};  // Or light passes its rim.
    const vec3 reach = glm::max(scene.max - centre, centre - scene.min);
    if (contents > 0 && std::max({reach.x, reach.y, reach.z}) <= radius) return {};  // It is the sky round the scene.
    if (is_glowing(faces)) return faces;

    constexpr double most_floor = 0.1;
    constexpr float level = 0.99F, facing = -0.5F;
    const auto is_floor = [](const ShellFace& face) { return face.normal.y > level; };
    const auto faces_lamp = [](const ShellFace& face) { return glm::dot(face.normal, face.direction) < facing; };
    const auto is_lid = [&](const ShellFace& face) { return is_end_of_prism(faces, face); };
    const bool is_round = share_of(faces, is_floor) < most_floor && share_of(faces, faces_lamp) > nearly_all &&
                          std::ranges::none_of(faces, is_lid);
    return is_round ? faces : std::vector<ShellFace>();
}

/// As small as will take the shell in, since it is also the width of the penumbrae.
double size_for_shell(const Scene& scene, const RayScene& rays, const Bulb& bulb, std::vector<ShellFace> faces) {
    constexpr float thickest = 1.25F, past_face = 1.0005F;
    for (ShellFace& face : faces) {
        const auto outer =
            face_along(scene, rays, bulb, face.direction, past_face * face.distance, thickest * face.distance);
        if (outer) face.thickness = std::clamp(outer->corner / face.corner, 1.0F, thickest);
    }
    const float thickness = quantile_of(faces, &ShellFace::thickness, 0.5);  // Not that of a wall on one side.
    const float radius = quantile_of(faces, &ShellFace::corner, 1);
    constexpr float for_rounding = 1.01F, for_unseen_corners = 1.1F;
    const bool is_sphere = radius < for_rounding * quantile_of(faces, &ShellFace::corner, 1 - nearly_all);
    return to_significant_digits((is_sphere ? for_rounding : for_unseen_corners) * thickness * radius, 3);
}

/// Takes in the next shell round the lamp, if there is one.
bool grow_lamp(const Scene& scene, const RayScene& rays, const Bulb& bulb, std::span<const Camera> cameras) {
    const std::vector<ShellFace> faces = faces_round(scene, rays, bulb);
    if (faces.empty()) return false;
    std::vector<ShellFace> shell = lantern_among(faces);
    if (shell.empty()) shell = globe_among(faces, scene.bounds, bulb.centre);
    if (shell.empty()) return false;
    const double size = size_for_shell(scene, rays, bulb, shell);
    const auto is_inside = [&](const Camera& camera) {
        const vec3 offset = vec3(camera.position - scene.origin) - bulb.centre;
        const float distance = glm::length(offset);
        if (distance >= size) return false;
        const float nearest = quantile_of(shell, &ShellFace::distance, 1 - nearly_all);
        return distance <= nearest || !face_along(scene, rays, bulb, offset / distance, nearest, distance);
    };
    if (std::ranges::any_of(cameras, is_inside)) return false;
    bulb.light->size = size;
    return true;
}

}  // namespace

void fit_lamps_to_globes(SceneDescription& description, const Scene& scene) {
    std::vector<Bulb> bulbs;
    for (Light& light : description.lights) {
        if (light.type == LightType::directional || !light.cast_shadows || light.names_size.is_set) continue;
        bulbs.push_back({&light, lights_at({light}, 0).front().position - scene.origin});
    }
    const std::vector<Mesh> meshes = meshes_near(scene, bulbs);
    if (meshes.empty()) return;
    const RayScene rays(mesh_pointers(meshes), scene.materials);
    parallel_for(bulbs.size(), [&](size_t index) {
        // A bulb may stand inside a globe.
        while (grow_lamp(scene, rays, bulbs[index], description.cameras)) {
        }
    });
}

}  // namespace gnomon
