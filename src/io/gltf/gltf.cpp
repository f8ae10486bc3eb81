#include "io/gltf/gltf.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "core/parallel.h"
#include "io/gltf/gltf_file.h"
#include "io/read_model.h"
#include "scene/model_limits.h"

namespace gnomon {
namespace {

/// By the file's node indices.
struct Hierarchy {
    std::vector<int> parents;
    std::vector<int> order;   // Parents first.
    std::vector<int> places;  // In `order`.
    std::vector<bool> shown;  // Part of the scene that opens.
};

std::vector<int> find_parents(const GltfFile& file) {
    const std::vector<tinygltf::Node>& nodes = file.content.nodes;
    std::vector<int> parents(nodes.size(), -1);
    for (int index = 0; index < std::ssize(nodes); ++index) {
        for (const int child : nodes[index].children) {
            if (file.at(parents, child, "node") >= 0) {
                fail("{}: node {} has two parents, or is in a cycle of nodes", file.name, child);
            }
            parents[child] = index;
        }
    }
    return parents;
}

Hierarchy hierarchy_of(const GltfFile& file) {
    const tinygltf::Model& content = file.content;
    const size_t count = content.nodes.size();
    Hierarchy tree{find_parents(file), {}, std::vector(count, -1), std::vector(count, content.scenes.empty())};
    if (!content.scenes.empty()) {
        for (const int root : file.at(content.scenes, std::max(content.defaultScene, 0), "scene").nodes) {
            file.at(content.nodes, root, "node");
            tree.shown[root] = true;
        }
    }
    for (size_t index = 0; index < count; ++index) {
        if (tree.parents[index] < 0) tree.order.push_back(static_cast<int>(index));
    }
    std::vector<size_t> depths(count, 1);
    for (size_t place = 0; place < tree.order.size(); ++place) {
        const int node = tree.order[place];
        tree.places[node] = static_cast<int>(place);
        if (depths[node] > limits::node_depth)
            fail("{}: its nodes nest over the limit of {} deep", file.name, limits::node_depth);
        for (const int child : content.nodes[node].children) {
            depths[child] = depths[node] + 1;
            if (tree.shown[node]) tree.shown[child] = true;
            tree.order.push_back(child);
        }
    }
    if (tree.order.size() < count) {
        fail("{}: node {} is in a cycle of nodes", file.name, std::ranges::find(tree.places, -1) - tree.places.begin());
    }
    return tree;
}

/// EXT_mesh_gpu_instancing.
class Instances {
public:
    Instances(const GltfFile& file, const tinygltf::Node& node) {
        const tinygltf::Value& attributes = member(extension(node.extensions, "EXT_mesh_gpu_instancing"), "attributes");
        const auto open = [&](std::optional<Accessor>& accessor, const char* name, int components) {
            const int index = index_or(member(attributes, name), -1);
            if (index < 0) return;
            accessor.emplace(file, index, components, components);
            count_ = count_ == 0 ? accessor->size() : std::min(count_, accessor->size());
            if (count_ == 0) fail("{}: accessor {} holds no instances", file.name, index);
        };
        open(translations_, "TRANSLATION", 3);
        open(rotations_, "ROTATION", 4);
        open(scales_, "SCALE", 3);
    }

    size_t size() const { return count_; }

    std::vector<dmat4> matrices() const {
        std::vector<dmat4> all;
        for (size_t index = 0; index < count_; ++index) {
            Transform transform;
            if (translations_) transform.translation = (*translations_)[index];
            if (rotations_) transform.rotation = {(*rotations_)[index].w, dvec3((*rotations_)[index])};
            if (scales_) transform.scale = (*scales_)[index];
            all.push_back(transform.matrix());
        }
        return all;
    }

private:
    std::optional<Accessor> translations_, rotations_, scales_;
    size_t count_ = 0;
};

/// Also returns which meshes are drawn.
std::vector<bool> check_size(const GltfFile& file, const Hierarchy& tree) {
    std::vector<bool> drawn(file.content.meshes.size());
    Tally tally;
    for (const int index : tree.order) {
        const tinygltf::Node& node = file.content.nodes[index];
        if (node.mesh < 0 || !tree.shown[index]) continue;
        const size_t copies = std::max<size_t>(Instances(file, node).size(), 1);
        for (const tinygltf::Primitive& primitive : file.at(file.content.meshes, node.mesh, "mesh").primitives) {
            const auto [triangles, vertices] = size_of(file, primitive);
            tally.add(triangles, vertices, copies, file.name);
            drawn[node.mesh] = true;
        }
    }
    return drawn;
}

std::vector<std::vector<Primitive>> read_shapes(const GltfFile& file, const std::vector<bool>& drawn,
                                                const GltfMaterials& materials) {
    std::vector<std::vector<Primitive>> shapes(drawn.size());
    parallel_for(shapes.size(), [&](size_t index) {
        if (!drawn[index]) return;
        const tinygltf::Mesh& mesh = file.content.meshes[index];
        for (const tinygltf::Primitive& source : mesh.primitives) {
            shapes[index].push_back(read_primitive(file, source, materials));
            shapes[index].back().mesh.name = mesh.name.empty() ? fmt::format("mesh {}", index) : mesh.name;
        }
    });
    return shapes;
}

Node read_transform(const GltfFile& file, const tinygltf::Node& source, int index) {
    const auto has = [&](const std::vector<double>& numbers, size_t count) {
        if (!numbers.empty() && numbers.size() != count) fail("{}: node {} has a garbled transform", file.name, index);
        return !numbers.empty();
    };
    Node node{.name = source.name};
    if (has(source.matrix, 16)) node.matrix = glm::make_mat4(source.matrix.data());
    if (has(source.translation, 3)) node.transform.translation = glm::make_vec3(source.translation.data());
    if (has(source.rotation, 4)) node.transform.rotation = {source.rotation[3], glm::make_vec3(source.rotation.data())};
    if (has(source.scale, 3)) node.transform.scale = glm::make_vec3(source.scale.data());
    return node;
}

void check_joints(const GltfFile& file, const Model& model, const Node& node) {
    const size_t joints = file.at(model.skins, node.skin, "skin").joints.size();
    const auto fits = [&](const Influence& each) { return glm::all(glm::lessThan(each.joints, uvec4(joints))); };
    for (const Primitive& primitive : model.shapes[node.shape]) {
        for (const std::vector<Influence>& set : primitive.influences) {
            if (!std::ranges::all_of(set, fits)) {
                fail("{}: mesh {} uses more joints than the {} of skin {}", file.name, node.shape, joints, node.skin);
            }
        }
    }
}

Light light_of(const GltfFile& file, const tinygltf::Light& source) {
    constexpr double lumens_per_watt = 683;
    Light light{.name = source.name};
    if (source.type == "point" || source.type == "spot") {
        light.type = source.type == "point" ? LightType::point : LightType::spot;
        light.bake = LightBake::all;
        light.size = 0.05;
        light.range = std::clamp(source.range, 0.0, limits::extent);
    } else if (source.type != "directional") {
        fail("{}: a light's type must be directional, point or spot", file.name);
    }
    if (source.color.size() == 3) light.color = glm::clamp(glm::make_vec3(source.color.data()), 0.0, 1.0);
    light.intensity = std::clamp(source.intensity / lumens_per_watt, 0.0, 1e9);
    light.angle = std::clamp(glm::degrees(source.spot.outerConeAngle), 0.1, 90.0);
    light.inner_angle = std::clamp(glm::degrees(source.spot.innerConeAngle), 0.0, light.angle);
    return light;
}

Camera camera_of(const tinygltf::Camera& source) {
    Camera camera{.name = source.name};
    const bool orthographic = source.type == "orthographic";
    const double nearest = orthographic ? source.orthographic.znear : source.perspective.znear;
    const double farthest = orthographic ? source.orthographic.zfar : source.perspective.zfar;
    if (orthographic) camera.ortho_height = std::clamp(2 * std::abs(source.orthographic.ymag), 1e-6, limits::extent);
    if (!orthographic) camera.fov = std::clamp(glm::degrees(source.perspective.yfov), 1.0, 170.0);
    if (nearest > 0 && nearest < limits::extent) camera.near_plane = nearest;
    if (farthest > std::max(nearest, 0.0) && farthest < limits::extent) camera.far_plane = farthest;
    return camera;
}

void add_contents(Model& model, const GltfFile& file, const tinygltf::Node& source) {
    Node& node = model.nodes.back();
    const int place = static_cast<int>(model.nodes.size()) - 1;
    if (source.mesh >= 0 && !model.shapes[source.mesh].empty()) {
        node.shape = source.mesh;
        node.skin = source.skin;
        node.weights = source.weights.empty() ? file.content.meshes[source.mesh].weights : source.weights;
        node.instances = Instances(file, source).matrices();
        if (node.skin >= 0) check_joints(file, model, node);
    }
    const auto mount = [&](auto& list, auto thing) {
        if (thing.name.empty()) thing.name = source.name;
        list.push_back({std::move(thing), place});
    };
    if (source.camera >= 0) mount(model.cameras, camera_of(file.at(file.content.cameras, source.camera, "camera")));
    const int light = index_or(member(extension(source.extensions, "KHR_lights_punctual"), "light"), -1);
    if (light >= 0) mount(model.lights, light_of(file, file.at(file.content.lights, light, "light")));
}

}  // namespace

Model read_gltf(Import& import) {
    const GltfFile file = open_gltf(import);
    const Hierarchy tree = hierarchy_of(file);
    const std::vector<bool> drawn = check_size(file, tree);
    Model model;
    model.animations = read_animations(file, tree.places);
    model.skins = read_skins(file, tree.places);
    GltfMaterials materials = read_materials(file, import);
    model.shapes = read_shapes(file, drawn, materials);
    model.materials = std::move(materials.materials);
    for (const int index : tree.order) {
        model.nodes.push_back(read_transform(file, file.content.nodes[index], index));
        if (tree.parents[index] >= 0) model.nodes.back().parent = tree.places[tree.parents[index]];
        if (tree.shown[index]) add_contents(model, file, file.content.nodes[index]);
    }
    // The default material is listed only if it is used.
    const auto uses_default = [&](const Primitive& each) {
        return each.mesh.material + 1 == std::ssize(model.materials);
    };
    const auto any_does = [&](const std::vector<Primitive>& shape) { return std::ranges::any_of(shape, uses_default); };
    if (std::ranges::none_of(model.shapes, any_does)) model.materials.pop_back();
    return model;
}

}  // namespace gnomon
