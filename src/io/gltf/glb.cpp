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

bool is_sheared(const dmat3& axes) {
    constexpr double most_cosine = 1e-5;  // More than the rounding of floats.
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
        const dvec3 first = axes[axis], second = axes[(axis + 1) % 3];
        return std::abs(glm::dot(first, second)) > most_cosine * glm::length(first) * glm::length(second);
    });
}

/// The rotation V for which `axes * V` has no shear, by the one-sided Jacobi method for singular values.
dmat3 unshearing_turn(const dmat3& axes) {
    constexpr int sweeps = 8;
    dmat3 turn(1);
    for (int step = 0; step < 3 * sweeps; ++step) {
        const int i = step % 3, j = (step + 1) % 3;
        const dvec3 first = axes * turn[i], second = axes * turn[j];
        const double overlap = glm::dot(first, second);
        if (overlap == 0) continue;
        const double excess = glm::dot(first, first) - glm::dot(second, second);
        const double angle = std::atan2(excess < 0 ? -2 * overlap : 2 * overlap, std::abs(excess)) / 2;
        turn *= glm::mat3_cast(glm::angleAxis(angle, dmat3(1)[(step + 2) % 3]));
    }
    return turn;
}

class Writer {
public:
    Writer(const Model& model, const EncodedImages& images) : model_(model), materials_(document_, images) {}

    std::string run() && {
        document_.root["asset"] = {{"version", "2.0"}, {"generator", "Gnomon"}, {"extras", {{"gnomon_export", 1}}}};
        document_.root["scene"] = 0;
        for (const Node& node : model_.nodes) document_.add("nodes", node_json(node));
        for (int index = 0; index < std::ssize(model_.nodes); ++index) {
            const int parent = model_.nodes[index].parent;
            const int child = split_shear(index);
            Json& root = document_.root;
            (parent < 0 ? root["scenes"][0]["nodes"] : root["nodes"][parent]["children"]).push_back(child);
        }
        for (const Skin& skin : model_.skins) add_skin(skin);
        for (const Animation& animation : model_.animations) add_animation(animation);
        return document_.bytes();
    }

private:
    /// glTF allows no shear in one node, but a rotation under a scaled parent makes any. Returns the outer node.
    int split_shear(int index) {
        const std::optional<dmat4>& matrix = model_.nodes[index].matrix;
        if (!matrix || !is_sheared(*matrix)) return index;
        const dmat4 turn = unshearing_turn(*matrix);
        Json& inner = document_.root["nodes"][index];
        inner.erase("matrix");
        inner.update(json_of(decomposed(glm::transpose(turn))));
        Json outer = json_of(decomposed(*matrix * turn));
        outer["children"].push_back(index);
        return document_.add("nodes", std::move(outer));
    }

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
            if (!mesh.colors.empty()) add_attribute(displacements, "COLOR_0", target.colors);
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
            json.update(json_of(node.transform));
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

Model recentred_obj(Model model) {
    if (model.shapes.empty()) return model;
    std::vector<Primitive>& parts = model.shapes.front();
    const dvec3 centre = glm::round(parts.front().positions.front());
    double radius = 1;
    for (const Primitive& part : parts) {
        for (const dvec3& position : part.positions) radius = std::max(radius, glm::distance(position, centre));
    }
    constexpr double far_in_radii = 16;  // Past this, more than four bits of a float would be lost.
    if (glm::length(centre) <= far_in_radii * radius) return model;
    model.nodes.front().transform.translation = centre;
    for (Primitive& part : parts) {
        for (dvec3& position : part.positions) position -= centre;
    }
    return model;
}

std::string glb_of(const Model& model, const EncodedImages& images) {
    return Writer(model, images).run();
}

}  // namespace gnomon
