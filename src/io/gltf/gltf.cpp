#include "io/gltf/gltf.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "core/parallel.h"
#include "io/gltf/extensions.h"
#include "io/gltf/gltf_accessor.h"
#include "io/gltf/gltf_parts.h"
#include "io/read_model.h"
#include "scene/model/model_limits.h"

namespace gnomon::gltf {
namespace {

/// The file's node tree. Every member but `order` is indexed by the file's node indices.
struct Hierarchy {
    std::vector<int> parents;      // -1 for a root.
    std::vector<int> order;        // The nodes, parents first. The model lists them in this order.
    std::vector<int> model_nodes;  // Each node's position in `order`.
    std::vector<bool> in_scene;    // Whether the default scene holds the node.
    std::vector<bool> is_hidden;   // For good, by its own KHR_node_visibility or an ancestor's.
};

std::vector<int> find_parents(const File& file) {
    std::vector<int> parents(file["nodes"].size(), -1);
    for (int index = 0; index < std::ssize(parents); ++index) {
        for (const JsonValue entry : file["nodes"].element(index)["children"].elements()) {
            const int child = entry.index();
            file.check_index(child, parents.size(), "node");
            if (parents[child] >= 0) fail("{}: node {} has two parents, or is in a cycle of nodes", file.name(), child);
            parents[child] = index;
        }
    }
    return parents;
}

bool starts_hidden(JsonValue node) {
    const JsonValue visible = node.extension("KHR_node_visibility")["visible"];
    return visible.exists() && !visible.is_true();
}

Hierarchy read_hierarchy(const File& file) {
    const size_t count = file["nodes"].size();
    const bool has_scenes = file["scenes"].size() > 0;
    Hierarchy tree{find_parents(file), {}, std::vector(count, -1), std::vector(count, !has_scenes)};
    if (has_scenes) {
        const JsonValue scene = file.at(file["scenes"], std::max(file["scene"].index(), 0), "scene");
        for (const JsonValue root : scene["nodes"].elements()) {
            file.check_index(root.index(), count, "node");
            tree.in_scene[root.index()] = true;
        }
    }
    for (size_t index = 0; index < count; ++index) {
        if (tree.parents[index] < 0) tree.order.push_back(static_cast<int>(index));
    }
    std::vector<size_t> depths(count, 1);
    for (size_t position = 0; position < tree.order.size(); ++position) {
        const int node = tree.order[position];
        tree.model_nodes[node] = static_cast<int>(position);
        if (depths[node] > limits::node_depth) {
            fail("{}: its nodes nest over the limit of {} deep", file.name(), limits::node_depth);
        }
        for (const JsonValue entry : file["nodes"].element(node)["children"].elements()) {
            const int child = entry.index();
            depths[child] = depths[node] + 1;
            if (tree.in_scene[node]) tree.in_scene[child] = true;
            tree.order.push_back(child);
        }
    }
    if (tree.order.size() < count) {
        const auto unreached = std::ranges::find(tree.model_nodes, -1) - tree.model_nodes.begin();
        fail("{}: node {} is in a cycle of nodes", file.name(), unreached);
    }
    return tree;
}

/// A node that an animation switches on keeps its mesh and its light.
std::vector<bool> find_hidden_nodes(const File& file, const Hierarchy& tree, std::span<const Animation> animations) {
    std::vector<bool> is_switched(tree.order.size());
    for (const Animation& animation : animations) {
        for (const Channel& channel : animation.channels) {
            if (channel.property == Animated::visibility) is_switched[tree.order[channel.node]] = true;
        }
    }
    std::vector<bool> is_hidden(tree.order.size());
    for (const int node : tree.order) {
        is_hidden[node] = (starts_hidden(file["nodes"].element(node)) && !is_switched[node]) ||
                          (tree.parents[node] >= 0 && is_hidden[tree.parents[node]]);
    }
    return is_hidden;
}

/// A node's instances under EXT_mesh_gpu_instancing. It has none without the extension.
class GpuInstances {
public:
    GpuInstances(const File& file, JsonValue node) {
        const JsonValue attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
        const auto open = [&](std::optional<Accessor>& accessor, const char* name, int components) {
            const int index = attributes[name].index();
            if (index < 0) return;
            accessor.emplace(file, index, components, components);
            count_ = count_ == 0 ? accessor->size() : std::min(count_, accessor->size());
            if (count_ == 0) fail("{}: accessor {} holds no instances", file.name(), index);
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

/// Which of the file's meshes the scene draws. Throws Error if they are over a limit after instancing.
std::vector<bool> find_used_meshes(const File& file, const Hierarchy& tree) {
    std::vector<bool> used(file["meshes"].size());
    GeometryCounter counter;
    for (const int index : tree.order) {
        const JsonValue node = file["nodes"].element(index);
        const int mesh = node["mesh"].index();
        if (mesh < 0 || !tree.in_scene[index] || tree.is_hidden[index]) continue;
        const size_t copies = std::max<size_t>(GpuInstances(file, node).size(), 1);
        for (const JsonValue primitive : file.at(file["meshes"], mesh, "mesh")["primitives"].elements()) {
            const PrimitiveSize size = primitive_size(file, primitive);
            counter.add(size.triangles, size.vertices, copies, file.name());
            used[mesh] = true;
        }
    }
    return used;
}

std::vector<std::vector<Primitive>> read_meshes(const File& file, const std::vector<bool>& used,
                                                const Materials& materials) {
    std::vector<std::vector<Primitive>> meshes(used.size());
    parallel_for(meshes.size(), [&](size_t index) {
        if (!used[index]) return;
        const JsonValue mesh = file["meshes"].element(index);
        const std::string name(mesh["name"].text());
        for (const JsonValue source : mesh["primitives"].elements()) {
            meshes[index].push_back(read_primitive(file, source, materials));
            meshes[index].back().mesh.name = name.empty() ? fmt::format("mesh {}", index) : name;
            meshes[index].back().file_index = static_cast<int>(meshes[index].size()) - 1;
        }
    });
    return meshes;
}

Node read_node_transform(const File& file, int index) {
    const JsonValue source = file["nodes"].element(index);
    std::vector<double> numbers;
    const auto read = [&](std::string_view key, size_t count) {
        if (source[key].size() == 0) return false;
        numbers = source[key].numbers();
        if (numbers.size() != count) fail("{}: node {} has a garbled transform", file.name(), index);
        return true;
    };
    Node node{.name = std::string(source["name"].text()), .file_index = index};
    if (read("matrix", 16)) {
        node.matrix = glm::make_mat4(numbers.data());
        return node;
    }
    if (read("translation", 3)) node.transform.translation = glm::make_vec3(numbers.data());
    if (read("rotation", 4)) node.transform.rotation = {numbers[3], glm::make_vec3(numbers.data())};
    if (read("scale", 3)) node.transform.scale = glm::make_vec3(numbers.data());
    return node;
}

void check_joints(const File& file, const Model& model, const Node& node) {
    file.check_index(node.skin, model.skins.size(), "skin");
    const size_t joints = model.skins[node.skin].joints.size();
    const auto fits = [&](const Influence& each) { return glm::all(glm::lessThan(each.joints, uvec4(joints))); };
    for (const Primitive& primitive : model.shapes[node.shape]) {
        for (const std::vector<Influence>& set : primitive.influences) {
            if (!std::ranges::all_of(set, fits)) {
                fail("{}: mesh {} uses more joints than the {} of skin {}", file.name(), node.shape, joints, node.skin);
            }
        }
    }
}

/// Gives the model's last node the mesh, camera and light of `source`. A hidden node keeps only its camera.
void attach_node_contents(Model& model, const File& file, JsonValue source, bool is_hidden) {
    Node& node = model.nodes.back();
    if (const int mesh = source["mesh"].index(); mesh >= 0 && !is_hidden && !model.shapes[mesh].empty()) {
        node.shape = mesh;
        node.skin = source["skin"].index();
        node.weights = source["weights"].numbers();
        if (node.weights.empty()) node.weights = file["meshes"].element(mesh)["weights"].numbers();
        node.instances = GpuInstances(file, source).matrices();
        if (node.skin >= 0) check_joints(file, model, node);
    }
    const auto attach = [&](auto& list, auto item) {
        if (item.name.empty()) item.name = node.name;
        list.push_back({std::move(item), static_cast<int>(model.nodes.size()) - 1});
    };
    const int camera = source["camera"].index();
    const int light = source.extension("KHR_lights_punctual")["light"].index();
    if (camera >= 0) attach(model.cameras, read_camera(file, camera));
    if (light >= 0 && !is_hidden) attach(model.lights, read_light(file, light));
}

void drop_default_material_if_unused(Model& model) {
    for (const std::vector<Primitive>& shape : model.shapes) {
        for (const Primitive& primitive : shape) {
            if (primitive.mesh.material + 1 == std::ssize(model.materials)) return;
        }
    }
    model.materials.pop_back();
}

/// glTF forbids a matrix on a node whose transform is animated, but exporters write one, and other readers play it.
void split_animated_matrices(Model& model) {
    for (const Animation& animation : model.animations) {
        for (const Channel& channel : animation.channels) {
            Node& node = model.nodes[channel.node];
            if (!node.matrix || channel.property > Animated::scale) continue;
            node.transform = decomposed(*node.matrix);
            node.matrix.reset();
        }
    }
}

Model read_default_scene(const File& file, ImportContext& context) {
    Hierarchy tree = read_hierarchy(file);
    Model model;
    model.animations = read_animations(file, tree.model_nodes, context.warnings);
    tree.is_hidden = find_hidden_nodes(file, tree, model.animations);
    const std::vector<bool> used_meshes = find_used_meshes(file, tree);
    model.skins = read_skins(file, tree.model_nodes);
    Materials materials = read_materials(file, context);
    model.shapes = read_meshes(file, used_meshes, materials);
    model.materials = std::move(materials.materials);
    for (const int index : tree.order) {
        model.nodes.push_back(read_node_transform(file, index));
        if (tree.parents[index] >= 0) model.nodes.back().parent = tree.model_nodes[tree.parents[index]];
        const JsonValue source = file["nodes"].element(index);
        model.nodes.back().visible = !starts_hidden(source);
        if (tree.in_scene[index]) attach_node_contents(model, file, source, tree.is_hidden[index]);
    }
    split_animated_matrices(model);
    add_volume_colors(file, model);
    warn_of_unused_extensions(file, context.warnings);
    drop_default_material_if_unused(model);
    return model;
}

}  // namespace
}  // namespace gnomon::gltf

gnomon::Model gnomon::read_gltf(ImportContext& context) {
    return gltf::read_default_scene(gltf::File(context), context);
}
