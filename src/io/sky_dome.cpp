#include "io/sky_dome.h"

#include <algorithm>
#include <regex>

#include "core/parallel.h"
#include "scene/geometry/box_maths.h"
#include "scene/motion/motion.h"
#include "scene/origin.h"
#include "trace/ray_scene.h"
#include "trace/sampling.h"
#include "trace/surface_point.h"
#include "trace/texture_lookup.h"

namespace gnomon {
namespace {

/// What one node draws at time 0: all of it, or its meshes of one name.
struct PlacedNode {
    ModelInstance* owner = nullptr;
    std::vector<NodePrimitive> primitives;
    Bounds bounds;
    double triangles = 0;

    const Model& model() const { return *owner->model; }
    const Node& node() const { return model().nodes[primitives.front().node]; }
    bool has_node_of(const PlacedNode& other) const { return owner == other.owner && &node() == &other.node(); }
    const Material& material(const NodePrimitive& drawn) const {
        return model().materials[drawn.primitive->mesh.material];
    }
};

/// Relative to `origin`. An OBJ file is one node, whose objects differ only in the names of their meshes.
std::vector<PlacedNode> placed_objects(std::span<ModelInstance> instances, const dvec3& origin) {
    std::map<const Primitive*, Bounds> boxes;  // Relative to the first vertex.
    std::vector<PlacedNode> nodes;
    for (ModelInstance& instance : instances) {
        if (instance.placement.ground) continue;
        const ModelPose pose = pose_at(*instance.model, instance.animations, 0);
        const dmat4 world_from_file = world_from_model(instance.placement, 0);
        std::map<std::pair<size_t, std::string_view>, size_t> places;  // In `nodes`.
        for (const NodePrimitive& drawn : node_primitives(*instance.model)) {
            const std::vector<dvec3>& positions = drawn.primitive->positions;
            const auto [box, is_new] = boxes.try_emplace(drawn.primitive);
            for (size_t i = 0; is_new && i < positions.size(); ++i) box->second.add(vec3(positions[i] - positions[0]));
            const size_t place =
                places.try_emplace({drawn.node, drawn.primitive->mesh.name}, nodes.size()).first->second;
            if (place == nodes.size()) nodes.push_back({&instance});
            PlacedNode& node = nodes[place];
            node.primitives.push_back(drawn);
            node.triangles += static_cast<double>(drawn.primitive->mesh.triangles.size());
            const dmat4 world = world_from_file * model_from_mesh(*instance.model, drawn, pose);
            for (const dvec3& offset : corners_of(box->second.min, box->second.max)) {
                node.bounds.add(vec3(dvec3(world * dvec4(positions[0] + offset, 1)) - origin));
            }
        }
    }
    std::erase_if(nodes, [](const PlacedNode& node) { return !std::isfinite(node.bounds.diagonal()); });
    return nodes;
}

/// The objects of a node must be in a row.
std::vector<PlacedNode> whole_nodes(std::span<const PlacedNode> objects) {
    std::vector<PlacedNode> nodes;
    for (const PlacedNode& object : objects) {
        if (nodes.empty() || !nodes.back().has_node_of(object)) nodes.push_back({object.owner});
        PlacedNode& node = nodes.back();
        node.primitives.insert(node.primitives.end(), object.primitives.begin(), object.primitives.end());
        node.bounds.add(object.bounds);
        node.triangles += object.triangles;
    }
    return nodes;
}

void sort_largest_first(std::vector<PlacedNode>& nodes) {
    std::ranges::stable_sort(nodes, std::greater(), [](const PlacedNode& node) { return node.bounds.diagonal(); });
}

bool is_named_as_sky(const PlacedNode& node) {
    static const std::regex sky("(^|[^a-z])sky(box|dome|sphere|[^a-z]|$)", std::regex::icase);
    const auto matches = [](const std::string& name) {
        constexpr size_t longest = 256;  // std::regex recurses.
        return std::regex_search(name.substr(0, longest), sky);
    };
    return matches(node.node().name) || std::ranges::all_of(node.primitives, [&](const NodePrimitive& drawn) {
               return matches(node.material(drawn).name) || matches(drawn.primitive->mesh.name);
           });
}

/// What a dome stands round.
struct Contents {
    Bounds bounds;
    vec3 middle{0};
};

/// Nothing, if much of the scene lies outside the dome or comes near its top.
std::optional<Contents> contents_of(const PlacedNode& dome, std::span<const PlacedNode> nodes) {
    constexpr double most_outside = 0.05;  // Of the triangles.
    constexpr float cloud_layer = 0.7F;    // A mesh this tall, of the dome's height, may be another dome.
    Contents contents;
    dvec4 inside(0);
    double outside = 0;
    for (const PlacedNode& node : nodes) {
        if (&node == &dome || node.bounds.size().y > cloud_layer * dome.bounds.size().y) continue;
        const vec3 centre = node.bounds.centre();
        const vec3 nearest = glm::clamp(centre, dome.bounds.min, dome.bounds.max);
        if (nearest.x != centre.x || nearest.z != centre.z || nearest.y < centre.y) {
            outside += node.triangles;
            continue;
        }
        contents.bounds.add(node.bounds);
        inside += node.triangles * dvec4(nearest, 1);
    }
    if (inside.w == 0 || outside > most_outside * inside.w) return {};
    contents.middle = dvec3(inside) / inside.w;
    return contents;
}

/// A node's meshes, to be looked at from inside.
class DomeRays {
public:
    DomeRays(const PlacedNode& node, const dvec3& eye) : materials_(node.model().materials) {
        const std::vector<MeshPose> poses = mesh_poses(*node.owner, node.primitives, 0, eye);
        for (size_t index = 0; index < poses.size(); ++index)
            meshes_.emplace_back(posed_mesh(*node.primitives[index].primitive, poses[index])).casts_shadows = true;
        rays_.emplace(mesh_pointers(meshes_), materials_);
    }

    Hit hit(const vec3& direction) const { return rays_->closest_hit({vec3(0), direction}, RayKind::any_caster); }

    vec3 face_normal(const Hit& hit) const {
        return surface_point(meshes_[hit.mesh], hit.triangle, hit.barycentric, false).face_normal;
    }

    /// Radiance times alpha, and alpha.
    vec4 color(const vec3& direction) const {
        const Hit met = hit(direction);
        if (!met) return vec4(0);
        const Mesh& mesh = meshes_[met.mesh];
        const Material& material = materials_[mesh.material];
        const auto radiance_at = material.emission != vec3(0) ? emission_at : base_color_at;
        return opacity_at(shadow_opacity(material), material, mesh, met.triangle, met.barycentric) *
               vec4(radiance_at(material, mesh, met.triangle, met.barycentric), 1);
    }

private:
    std::span<const Material> materials_;
    std::vector<Mesh> meshes_;
    std::optional<RayScene> rays_;
};

bool is_sky(const PlacedNode& dome, const Contents& contents, const dvec3& origin) {
    constexpr float smallest_dome = 12;  // Metres across. A smaller one may be a tent, or a scan of an igloo.
    constexpr float larger_than_halls = 80;
    const auto all = [&](const auto& test) {
        return std::ranges::all_of(dome.primitives,
                                   [&](const NodePrimitive& each) { return test(dome.material(each)); });
    };
    const bool is_named = is_named_as_sky(dome);
    const bool is_unshaded = all([](const Material& each) { return each.is_unlit || each.emission != vec3(0); });
    const bool is_painted =
        all([](const Material& each) { return each.base_color_texture.image && !each.is_blended(); });
    const vec3 size = dome.bounds.size();
    const float width = std::min(size.x, size.z);
    if (!is_named && !is_unshaded && !(is_painted && width > larger_than_halls)) return false;

    constexpr int count = 512;  // The first half point upwards.
    const DomeRays rays(dome, origin + dvec3(contents.middle));
    float covered = 0, head_on = 0;
    for (int index = 0; index < count / 2; ++index) {
        const vec3 direction = sphere_direction(index, count);
        if (const Hit hit = rays.hit(direction)) {
            covered += 2.0F / count;
            head_on += 2.0F / count * std::abs(glm::dot(direction, rays.face_normal(hit)));
        }
    }
    if (is_named) return covered > 0.5F;
    constexpr float round_cosine = 0.88F;  // The faces of a cube give 0.83 from its centre.
    const bool is_round = head_on > round_cosine * covered && width > smallest_dome;
    // What is in a room stands on its floor.
    const bool floats =
        contents.bounds.min.y - dome.bounds.min.y > size.y / 4 && contents.bounds.diagonal() < width / 2;
    return covered > 0.9F && (is_round || (is_unshaded && floats));
}

/// From the outermost dome inwards.
std::shared_ptr<const Image<vec4>> paint(std::span<const PlacedNode> domes, const dvec3& eye) {
    constexpr int narrowest = 512, widest = 4096;
    int width = narrowest;
    for (const PlacedNode& dome : domes) {
        for (const NodePrimitive& drawn : dome.primitives) {
            for (const TextureUse* use :
                 {&dome.material(drawn).base_color_texture, &dome.material(drawn).emission_texture})
                width = std::max(width, use->image ? std::min(2 * use->image->width, widest) : 0);
        }
    }
    Image<vec4> picture({width, width / 2}, vec4(0));
    for (const PlacedNode& dome : domes) {
        const DomeRays rays(dome, eye);
        parallel_for(picture.height, [&](size_t y) {
            for (int x = 0; x < width; ++x) {
                const vec4 color = rays.color(sky_direction((vec2(x, y) + 0.5F) / vec2(picture.size())));
                picture.at(x, y) = color + (1 - color.a) * picture.at(x, y);
            }
        });
    }
    return std::make_shared<const Image<vec4>>(std::move(picture));
}

struct FoundDomes {
    std::vector<PlacedNode> domes;
    dvec3 eye{0};
};

void find_domes(std::vector<PlacedNode> nodes, const dvec3& origin, FoundDomes& found) {
    constexpr size_t most_candidates = 6;  // A sky is among the largest things.
    sort_largest_first(nodes);
    for (size_t index = 0; index < std::min(nodes.size(), most_candidates);) {
        const std::optional<Contents> contents = contents_of(nodes[index], nodes);
        if (!contents || !nodes[index].node().instances.empty() || !is_sky(nodes[index], *contents, origin)) {
            ++index;
            continue;
        }
        found.eye = origin + dvec3(contents->middle);
        found.domes.push_back(nodes[index]);
        nodes.erase(nodes.begin() + static_cast<ptrdiff_t>(index));
    }
}

void remove_from_model(const PlacedNode& dome) {
    ModelInstance& owner = *dome.owner;
    const size_t node = dome.primitives.front().node;
    bool draws_more = false;
    for (std::vector<NodePrimitive>* list : {&owner.static_primitives, &owner.dynamic_primitives}) {
        std::erase_if(*list, [&](const NodePrimitive& drawn) {
            return drawn.node == node &&
                   std::ranges::count(dome.primitives, drawn.primitive, &NodePrimitive::primitive) > 0;
        });
        draws_more |= std::ranges::count(*list, node, &NodePrimitive::node) > 0;
    }
    if (!draws_more) owner.sky_nodes.push_back(node);
}

}  // namespace

void separate_sky_dome(std::span<ModelInstance> instances) {
    if (instances.empty()) return;
    const dvec3 origin = choose_origin(instances);
    std::vector<PlacedNode> objects = placed_objects(instances, origin);
    std::vector<PlacedNode> nodes = whole_nodes(objects);
    const bool has_shared_nodes = nodes.size() < objects.size();
    // Whole nodes go first, since each side of a sky box may be an object of its own.
    FoundDomes found;
    find_domes(std::move(nodes), origin, found);
    for (const PlacedNode& dome : found.domes)
        std::erase_if(objects, [&](const PlacedNode& object) { return object.has_node_of(dome); });
    if (has_shared_nodes) find_domes(std::move(objects), origin, found);
    if (found.domes.empty()) return;

    sort_largest_first(found.domes);
    const auto sky = std::make_shared<SkyDome>(SkyDome{.picture = paint(found.domes, found.eye)});
    for (const PlacedNode& dome : found.domes) {
        const NodePrimitive& first = dome.primitives.front();
        sky->names.push_back(instance_name(*dome.owner, first));
        sky->glows |= dome.material(first).emission != vec3(0);
        dome.owner->sky_dome = sky;
        remove_from_model(dome);
    }
}

}  // namespace gnomon
