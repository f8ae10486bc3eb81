#include "io/engine/node_copier.h"

#include <algorithm>
#include <charconv>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "io/engine/sky_primitives.h"
#include "scene/motion/motion.h"

namespace gnomon::engine {
namespace {

Json placement_json(const AtlasPlacement& placement) {
    return {{"scale", placement.scale}, {"offset", json_of(placement.offset)}, {"page", placement.page}};
}

Transform placement_at(ModelPlacement placement, double time) {
    const dvec3 scale = std::exchange(placement.scale, dvec3(1));
    const dmat4 rigid = world_from_model(placement, time);
    return {rigid[3], glm::normalize(glm::quat_cast(dmat3(rigid))), scale};
}

class NodeCopier {
public:
    NodeCopier(SceneDocument& document, SourceFile& source, MeshCopier& meshes, const Scene& scene, size_t model,
               const InstancedLighting& lighting)
        : document_(document),
          source_(source),
          file_(source.file()),
          meshes_(meshes),
          lighting_(lighting),
          model_(model),
          instance_(*scene.model_instances[model]),
          placement_(scene.models[model]),
          is_alone_(scene.models.size() == 1),
          first_node_(document.count("nodes")),
          first_skin_(document.count("skins")) {}

    int run() && {
        const std::vector<Node>& nodes = source_.model().nodes;
        for (int index = 0; index < std::ssize(file_["nodes"]); ++index) document_.add("nodes", renumbered_node(index));
        for (const Node& node : nodes) split_animated_matrix(node);
        for (const size_t animation : instance_.animations) {
            for (const Channel& channel : source_.model().animations[animation].channels) hold_pose(channel);
        }
        for (size_t node = 0; node < nodes.size(); ++node) attach_meshes(node);
        for (int index = 0; index < std::ssize(file_["skins"]); ++index) copy_skin(index);
        for (int index = 0; index < std::ssize(file_["animations"]); ++index) copy_animation(index);
        copy_scenes();
        return first_node_;
    }

private:
    Json& node_at(int index) { return document_.root["nodes"][index]; }

    Json renumbered_node(int index) {
        Json node = source_.copy_of("nodes", index);
        shift_indices(node, "children", first_node_);
        shift_index(node, "skin", first_skin_);
        shift_index(node, "camera", source_.first().camera);
        if (Json* light = find_extension(node, lights_extension)) shift_index(*light, "light", source_.first().light);
        if (source_.is_obj()) node["name"] = to_utf8(placement_.file.stem());
        return node;
    }

    /// As reading did, since glTF does not allow both.
    void split_animated_matrix(const Node& node) {
        Json& json = node_at(first_node_ + node.file_index);
        if (!node.matrix && json.erase("matrix") > 0) json.update(json_of(node.transform));
    }

    /// What a playing animation holds still was baked in that pose, so it becomes the node's own.
    void hold_pose(const Channel& channel) {
        const std::optional<std::vector<double>> value = held_value(channel);
        if (!value) return;
        const Node& node = source_.model().nodes[channel.node];
        Json& json = node_at(first_node_ + node.file_index);
        if (channel.property == Animated::translation) json["translation"] = *value;
        if (channel.property == Animated::scale) json["scale"] = *value;
        if (channel.property == Animated::weights && node.shape >= 0) json["weights"] = *value;
        if (channel.property == Animated::rotation)
            json["rotation"] = json_of(xyzw(glm::normalize(glm::dquat((*value)[3], glm::make_vec3(value->data())))));
        if (channel.property == Animated::visibility)
            document_.extend(json, "KHR_node_visibility")["visible"] = value->front() != 0;
    }

    int add_child(int parent, Json child) {
        const int index = document_.add("nodes", std::move(child));
        node_at(parent)["children"].push_back(index);
        return index;
    }

    /// Null if that copy is not baked.
    const LitCopy* lit_copy(size_t node, size_t copy) const {
        const auto found = lighting_.copies.find({model_, node, copy});
        return found != lighting_.copies.end() ? &found->second : nullptr;
    }

    /// `placements` has one entry for each copy that the node draws, or none.
    void draw(int node, int mesh, const LitCopy* lit, const Json& placements) {
        const std::vector<int>& parts =
            meshes_.indices_of(mesh, lit != nullptr ? &lighting_.shapes[lit->shape] : nullptr, sky_);
        if (lit != nullptr && lit->is_set_apart) {
            const std::string_view name = JsonValue(node_at(node))["name"].text();
            source_.report("instancing, where a copy needs lightmap UVs of its own", name);
        }
        node_at(node).erase("mesh");
        for (const int part : parts) {
            const std::string name(JsonValue(document_.root["meshes"][part])["name"].text());
            const bool is_child = source_.is_obj() && (parts.size() > 1 || !name.empty());
            Json& drawing = node_at(is_child ? add_child(node, {{"name", name}}) : node);
            drawing["mesh"] = part;
            if (!placements.empty()) document_.extend(drawing, baked_light_extension)["placements"] = placements;
            if (!casts_shadows_) document_.extend(drawing, baked_light_extension)["castShadows"] = false;
        }
    }

    void attach_meshes(size_t node) {
        const int file_index = source_.model().nodes[node].file_index;
        const JsonValue source = file_["nodes"].element(file_index);
        const int mesh = source["mesh"].index();
        if (mesh < 0) return;
        const int shape = source_.model().nodes[node].shape;
        const auto casts_none = [](const Primitive& primitive) { return !primitive.mesh.casts_shadows; };
        sky_.clear();
        for (const NodePrimitive& drawn : all_sky_) {
            if (drawn.node == node) sky_.insert(drawn.primitive);
        }
        casts_shadows_ = placement_.cast_shadows && std::ranges::count(instance_.sky_nodes, node) == 0 &&
                         !(shape >= 0 && std::ranges::all_of(source_.model().shapes[shape], casts_none));
        if (source.extension(instancing_extension)["attributes"].is_object()) return attach_gpu_instances(node, mesh);
        const LitCopy* lit = lit_copy(node, 0);
        Json placements = Json::array();
        if (lit != nullptr && lit->placement) placements.push_back(placement_json(*lit->placement));
        draw(first_node_ + file_index, mesh, lit, placements);
    }

    /// A copy that cannot share the others' UVs leaves the list, and becomes a child of the node.
    void attach_gpu_instances(size_t node, int mesh) {
        const int index = first_node_ + source_.model().nodes[node].file_index;
        std::map<std::string, Values> attributes;
        size_t count = 0;
        for (const auto& [name, accessor] : node_at(index)["extensions"][instancing_extension]["attributes"].items()) {
            const Values& values = attributes[name] = read_values(file_, JsonValue(accessor).index());
            const size_t size = values.numbers.size() / values.components;
            count = count == 0 ? size : std::min(count, size);
        }
        std::map<std::string, Values> listed;
        Json placements = Json::array();
        const LitCopy* shared = nullptr;
        for (size_t copy = 0; copy < count; ++copy) {
            const LitCopy* lit = lit_copy(node, copy);
            const bool stays = lit == nullptr || lit->placement;
            Json child{{"name", fmt::format("{} {}", JsonValue(node_at(index))["name"].text(), copy)}};
            for (const auto& [name, values] : attributes) {
                const auto own = std::span(values.numbers).subspan(copy * values.components, values.components);
                if (stays) {
                    listed[name].components = values.components;
                    std::ranges::copy(own, std::back_inserter(listed[name].numbers));
                } else {
                    set_instance_property(child, name, own);
                }
            }
            if (node_at(index).contains("weights")) child["weights"] = node_at(index)["weights"];
            if (!stays) draw(add_child(index, std::move(child)), mesh, lit, Json::array());
            if (stays) placements.push_back(placement_json(lit != nullptr ? *lit->placement : AtlasPlacement()));
            if (stays && lit != nullptr) shared = lit;
        }
        if (listed.empty()) {
            erase_extension(node_at(index), instancing_extension);
            for (const char* key : {"mesh", "skin", "weights"}) node_at(index).erase(key);
            return;
        }
        for (auto& [name, values] : listed) {
            const int accessor = add_values(document_, {}, std::move(values));
            node_at(index)["extensions"][instancing_extension]["attributes"][name] = accessor;
        }
        draw(index, mesh, shared, shared != nullptr ? placements : Json::array());
    }

    static void set_instance_property(Json& node, const std::string& attribute, std::span<const float> values) {
        const Json numbers = std::vector(values.begin(), values.end());
        if (attribute == "TRANSLATION") {
            node["translation"] = numbers;
        } else if (attribute == "ROTATION") {
            node["rotation"] = json_of(glm::normalize(dvec4(values[0], values[1], values[2], values[3])));
        } else if (attribute == "SCALE") {
            node["scale"] = numbers;
        } else {
            node["extras"][attribute] = numbers;
        }
    }

    void copy_skin(int index) {
        Json skin = source_.copy_of("skins", index);
        shift_indices(skin, "joints", first_node_);
        shift_index(skin, "skeleton", first_node_);
        if (const int matrices = JsonValue(skin)["inverseBindMatrices"].index(); matrices >= 0)
            skin["inverseBindMatrices"] = source_.copy_accessor(matrices);
        document_.add("skins", std::move(skin));
    }

    /// KHR_animation_pointer names its target by a path such as "/materials/3/alphaCutoff".
    std::string renumbered_pointer(const std::string& pointer) const {
        const FirstIndices& first = source_.first();
        for (const auto& [list, offset] : {std::pair<std::string_view, int>{"/nodes/", first_node_},
                                           {materials_pointer, first.material},
                                           {"/meshes/", first.mesh},
                                           {"/cameras/", first.camera},
                                           {lights_pointer, first.light}}) {
            if (!pointer.starts_with(list)) continue;
            int index = 0;
            const char* rest =
                std::from_chars(pointer.data() + list.size(), pointer.data() + pointer.size(), index).ptr;
            return fmt::format("{}{}{}", list, int64_t{index} + offset, rest);
        }
        return pointer;
    }

    void copy_animation(int index) {
        Json animation = source_.copy_of("animations", index);
        for (Json& sampler : animation["samplers"]) {
            const int input = source_.copy_accessor(JsonValue(sampler)["input"].index(), key_times);
            const int output = source_.copy_accessor(JsonValue(sampler)["output"].index());
            sampler.update({{"input", input}, {"output", output}});
        }
        for (Json& channel : animation["channels"]) {
            shift_index(channel["target"], "node", first_node_);
            if (Json* pointer = find_extension(channel["target"], pointer_extension))
                (*pointer)["pointer"] = renumbered_pointer(pointer->at("pointer").get<std::string>());
        }
        if (!animation["channels"].empty()) document_.add("animations", std::move(animation));
    }

    std::vector<int> default_roots(int default_scene) const {
        std::vector<int> roots;
        for (const JsonValue root : file_["scenes"].element(default_scene)["nodes"].elements())
            roots.push_back(first_node_ + root.index());
        for (const Node& node : source_.model().nodes) {
            if (file_["scenes"].size() == 0 && node.parent < 0) roots.push_back(first_node_ + node.file_index);
        }
        return roots;
    }

    /// A lone model that stands at the origin keeps its scenes. Any other goes under a node that places it.
    void copy_scenes() {
        const int scenes = static_cast<int>(file_["scenes"].size());
        const int default_scene = std::max(file_["scene"].index(), 0);
        const std::vector<int> roots = default_roots(default_scene);
        const std::optional<double> whole_loop = common_period(loops_of(placement_));
        const double period = whole_loop.value_or(period_of(placement_));
        if (is_alone_ && period == 0 && world_from_model(placement_, 0) == dmat4(1)) {
            for (int index = 0; index < scenes; ++index) document_.add("scenes", source_.copy_of("scenes", index));
            document_.root["scene"] = scenes > 0 ? default_scene : 0;
            document_.scene_roots = roots;
            return;
        }
        const std::string name = placement_.name.empty() ? to_utf8(placement_.file.stem()) : placement_.name;
        if (!whole_loop) document_.not_kept["a smooth loop, where spin and path do not end together"].insert(name);
        const int parent =
            document_.add_root(name, period, [&](double time) { return placement_at(placement_, time); });
        if (!roots.empty()) node_at(parent)["children"] = roots;
        for (int index = 0; index < scenes; ++index) {
            const Json scene = source_.copy_of("scenes", index);
            if (index != default_scene) {
                source_.report("other scenes of a placed model", JsonValue(scene)["name"].text());
                continue;
            }
            if (scene.contains("extras")) node_at(parent)["extras"] = scene.at("extras");
            if (scene.contains("extensions")) source_.report("extensions of a placed model's scene");
        }
    }

    SceneDocument& document_;
    SourceFile& source_;
    const gltf::File& file_;
    MeshCopier& meshes_;
    const InstancedLighting& lighting_;
    size_t model_;
    const ModelInstance& instance_;
    const ModelPlacement& placement_;
    bool is_alone_;
    int first_node_;
    int first_skin_;
    std::vector<NodePrimitive> all_sky_ = sky_primitives(instance_);
    // Of the node whose meshes are being attached.
    bool casts_shadows_ = true;
    std::set<const Primitive*> sky_;
};

}  // namespace

int copy_nodes(SceneDocument& document, SourceFile& source, MeshCopier& meshes, const Scene& scene, size_t model,
               const InstancedLighting& lighting) {
    return NodeCopier(document, source, meshes, scene, model, lighting).run();
}

}  // namespace gnomon::engine
