#include "io/gltf/glb.h"

#include <algorithm>
#include <array>
#include <glm/gtc/type_ptr.hpp>

#include "core/error.h"
#include "core/image_io.h"
#include "core/parallel.h"
#include "io/gltf/extensions.h"
#include "io/gltf/glb_document.h"
#include "io/gltf/gltf.h"

namespace gnomon {
namespace {

using Json = GlbDocument::Json;

std::array<const TextureUse*, 5> textures_of(const Material& material) {
    return {&material.base_color_texture, &material.emission_texture, &material.metallic_roughness_texture,
            &material.normal_texture, &material.transmission_texture};
}

dvec4 xyzw(const glm::dquat& rotation) {
    return {rotation.x, rotation.y, rotation.z, rotation.w};
}

class Writer {
public:
    Writer(const Model& model, const EncodedImages& images) : model_(model), materials_(document_, images) {}

    std::string run() && {
        document_.root["asset"] = {{"version", "2.0"}, {"generator", "Gnomon"}, {"extras", {{"gnomon_export", 1}}}};
        document_.root["scene"] = 0;
        for (const Node& node : model_.nodes) {
            const int index = document_.add("nodes", node_json(node));
            Json& root = document_.root;
            (node.parent < 0 ? root["scenes"][0]["nodes"] : root["nodes"][node.parent]["children"]).push_back(index);
        }
        for (const Skin& skin : model_.skins) add_skin(skin);
        for (const Animation& animation : model_.animations) add_animation(animation);
        return document_.bytes();
    }

private:
    template <typename Vector>
    void add_attribute(Json& attributes, const std::string& name, const std::vector<Vector>& values) {
        if (values.empty()) return;
        const std::span numbers(&values[0][0], values.size() * Vector::length());
        attributes[name] = document_.add_accessor(numbers, Vector::length(), name == "POSITION");
    }

    /// glTF requires UV sets to be numbered without gaps, and every set that a texture reads to exist. Returns the
    /// number given to the textures' second set.
    int add_uv_sets(Json& attributes, const Primitive& primitive) {
        const Mesh& mesh = primitive.mesh;
        std::vector<const std::vector<vec2>*> sets{&mesh.uvs};
        if (!mesh.lightmap_uvs.empty()) sets.push_back(&mesh.lightmap_uvs);
        const int second = static_cast<int>(sets.size());
        const auto textures = textures_of(model_.materials[mesh.material]);
        if (std::ranges::any_of(textures, [](const TextureUse* use) { return use->image && use->second_uv_set; })) {
            sets.push_back(&mesh.second_uvs);
        }
        const std::vector<vec2> zeros(primitive.positions.size(), vec2(0));
        for (size_t set = 0; set < sets.size(); ++set) {
            add_attribute(attributes, fmt::format("TEXCOORD_{}", set), sets[set]->empty() ? zeros : *sets[set]);
        }
        add_attribute(attributes, back_uv_attribute, mesh.back_uvs);
        return second;
    }

    void add_influences(Json& attributes, const Primitive& primitive) {
        for (size_t set = 0; set < primitive.influences.size(); ++set) {
            std::vector<glm::u16vec4> joints;
            std::vector<vec4> weights;
            for (const Influence& influence : primitive.influences[set]) {
                joints.emplace_back(influence.joints);
                weights.push_back(influence.weights);
            }
            add_attribute(attributes, fmt::format("JOINTS_{}", set), joints);
            add_attribute(attributes, fmt::format("WEIGHTS_{}", set), weights);
        }
    }

    Json primitive_json(const Primitive& primitive) {
        const Mesh& mesh = primitive.mesh;
        Json attributes;
        add_attribute(attributes, "POSITION",
                      std::vector<vec3>(primitive.positions.begin(), primitive.positions.end()));
        if (!primitive.flat) add_attribute(attributes, "NORMAL", mesh.normals);
        if (!primitive.flat) add_attribute(attributes, "TANGENT", mesh.tangents);
        add_attribute(attributes, "COLOR_0", mesh.colors);
        add_influences(attributes, primitive);
        const int second_uv_set = add_uv_sets(attributes, primitive);
        Json json{{"attributes", attributes},
                  {"indices", document_.add_accessor(std::span(&mesh.triangles[0][0], 3 * mesh.triangles.size()), 1)},
                  {"material", materials_.index_of(model_.materials[mesh.material], second_uv_set)}};
        for (const MorphTarget& target : primitive.targets) {
            Json displacements;
            add_attribute(
                displacements, "POSITION",
                target.positions.empty() ? std::vector(primitive.positions.size(), vec3(0)) : target.positions);
            add_attribute(displacements, "NORMAL", target.normals);
            json["targets"].push_back(displacements);
        }
        return json;
    }

    int mesh_index(int shape) {
        if (const auto found = meshes_.find(shape); found != meshes_.end()) return found->second;
        Json mesh{{"name", model_.shapes[shape].front().mesh.name}};
        for (const Primitive& primitive : model_.shapes[shape]) mesh["primitives"].push_back(primitive_json(primitive));
        return meshes_[shape] = document_.add("meshes", std::move(mesh));
    }

    void add_instances(Json& json, const Node& node) {
        std::vector<vec3> translations;
        std::vector<vec4> rotations;
        std::vector<vec3> scales;
        for (const dmat4& instance : node.instances) {
            const Transform transform = decomposed(instance);
            translations.emplace_back(transform.translation);
            rotations.emplace_back(xyzw(transform.rotation));
            scales.emplace_back(transform.scale);
        }
        Json& attributes = document_.extend(json, "EXT_mesh_gpu_instancing")["attributes"];
        add_attribute(attributes, "TRANSLATION", translations);
        add_attribute(attributes, "ROTATION", rotations);
        add_attribute(attributes, "SCALE", scales);
    }

    Json node_json(const Node& node) {
        Json json{{"name", node.name}};
        if (node.matrix) {
            json["matrix"] = std::vector(glm::value_ptr(*node.matrix), glm::value_ptr(*node.matrix) + 16);
        } else {
            json["translation"] = json_of(node.transform.translation);
            json["rotation"] = json_of(xyzw(node.transform.rotation));
            json["scale"] = json_of(node.transform.scale);
        }
        if (!node.visible) document_.extend(json, "KHR_node_visibility")["visible"] = false;
        if (node.shape < 0) return json;
        json["mesh"] = mesh_index(node.shape);
        if (node.skin >= 0) json["skin"] = node.skin;
        if (!node.weights.empty()) json["weights"] = node.weights;
        if (!node.instances.empty()) add_instances(json, node);
        return json;
    }

    void add_skin(const Skin& skin) {
        const std::vector<mat4> matrices(skin.joint_from_mesh.begin(), skin.joint_from_mesh.end());
        const int accessor = document_.add_accessor(std::span(&matrices[0][0][0], 16 * matrices.size()), 16);
        document_.add("skins", {{"joints", skin.joints}, {"inverseBindMatrices", accessor}});
    }

    /// KHR_animation_pointer takes a switch's keys as bytes.
    void add_visibility_channel(Json& animation, const Channel& channel) {
        document_.extend(document_.root["nodes"][channel.node], "KHR_node_visibility")["visible"] =
            model_.nodes[channel.node].visible;
        Json target{{"path", "pointer"}};
        document_.extend(target, "KHR_animation_pointer")["pointer"] =
            fmt::format("/nodes/{}/{}", channel.node, gltf::visibility_path);
        animation["channels"].push_back({{"sampler", animation["samplers"].size()}, {"target", target}});
        std::vector<uint8_t> keys(channel.times.size());
        for (size_t key = 0; key < keys.size(); ++key) keys[key] = channel.values[key] != 0 ? 1 : 0;
        animation["samplers"].push_back({{"input", document_.add_accessor(std::span(channel.times), 1, true)},
                                         {"output", document_.add_accessor(std::span<const uint8_t>(keys), 1)},
                                         {"interpolation", "STEP"}});
    }

    void add_animation(const Animation& animation) {
        constexpr std::array paths{"translation", "rotation", "scale", "weights"};
        constexpr std::array components{3, 4, 3, 1};
        constexpr std::array interpolations{"LINEAR", "STEP", "CUBICSPLINE"};
        Json json{{"name", animation.name}};
        for (const Channel& channel : animation.channels) {
            if (channel.property == Animated::weights && model_.nodes[channel.node].shape < 0) continue;
            if (channel.property == Animated::visibility) {
                add_visibility_channel(json, channel);
                continue;
            }
            const auto property = static_cast<size_t>(channel.property);
            const size_t sampler = json["samplers"].size();
            json["channels"].push_back(
                {{"sampler", sampler}, {"target", {{"node", channel.node}, {"path", paths[property]}}}});
            json["samplers"].push_back(
                {{"input", document_.add_accessor(std::span(channel.times), 1, true)},
                 {"output", document_.add_accessor(std::span(channel.values), components[property])},
                 {"interpolation", interpolations[static_cast<size_t>(channel.interpolation)]}});
        }
        if (json.contains("channels")) document_.add("animations", std::move(json));
    }

    const Model& model_;
    GlbDocument document_;
    GlbMaterials materials_;
    std::map<int, int> meshes_;  // By shape.
};

}  // namespace

EncodedImages encode_textures(const std::vector<Material>& materials) {
    EncodedImages images;
    std::vector<EncodedImages::value_type*> entries;
    for (const Material& material : materials) {
        for (const TextureUse* use : textures_of(material)) {
            if (use->image && !images.contains(use->image.get()))
                entries.push_back(&*images.try_emplace(use->image.get()).first);
        }
    }
    parallel_for(entries.size(), [&](size_t index) {
        auto& [image, bytes] = *entries[index];
        bytes = encode_png(*image, has_transparency(*image) ? Channels::rgba : Channels::rgb);
    });
    return images;
}

std::string glb_of(const Model& model, const EncodedImages& images) {
    return Writer(model, images).run();
}

}  // namespace gnomon
