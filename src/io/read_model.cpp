#include "io/read_model.h"

#include <algorithm>
#include <atomic>
#include <map>

#include "core/parallel.h"
#include "io/assimp/assimp.h"
#include "io/gltf/gltf.h"
#include "io/obj/obj.h"
#include "io/outline_shells.h"
#include "io/repair.h"
#include "io/two_faced.h"
#include "scene/model/model_limits.h"

namespace gnomon {
namespace {

Model read_by_extension(ImportContext& context) {
    const std::string name = to_utf8(context.file);
    const std::string extension = lower_case_extension(context.file);
    std::error_code unreadable;  // The reader reports that.
    if (std::filesystem::file_size(context.file, unreadable) > limits::model_file_bytes && !unreadable) {
        fail("{}: over the limit of 4 GB for a model file", name);
    }
    if (!is_model_file(context.file)) fail("{}: not a model format that can be read; use {}", name, model_formats);
    if (is_gltf_file(context.file)) return read_gltf(context);
    Model model = extension == ".obj" ? read_obj(context) : read_with_assimp(context);
    separate_back_to_back_faces(model);
    return model;
}

/// An export turns a model of another format into glTF with `glb_of`. This numbers it as that file will be.
void number_as_gltf(Model& model) {
    std::vector<std::vector<Primitive>> shapes;
    std::map<int, int> numbers;
    for (int index = 0; Node & node : model.nodes) {
        node.file_index = index++;
        if (node.shape < 0) continue;
        std::vector<Primitive>& shape = model.shapes[node.shape];
        const auto [entry, is_new] =
            numbers.try_emplace(node.shape, shape.empty() ? -1 : static_cast<int>(shapes.size()));
        for (int place = 0; is_new && place < std::ssize(shape); ++place) shape[place].file_index = place;
        if (is_new && !shape.empty()) shapes.push_back(std::move(shape));
        node.shape = entry->second;
    }
    model.shapes = std::move(shapes);
}

/// Returns how many triangles had a corner that is not finite.
size_t repair_primitives(Model& model) {
    std::vector<Primitive*> primitives;
    for (std::vector<Primitive>& shape : model.shapes) {
        for (Primitive& primitive : shape) primitives.push_back(&primitive);
    }
    std::atomic<size_t> not_finite = 0;
    parallel_for(primitives.size(), [&](size_t index) {
        not_finite += repair_primitive(*primitives[index], model.materials[primitives[index]->mesh.material]);
    });
    for (std::vector<Primitive>& shape : model.shapes) {
        std::erase_if(shape, [](const Primitive& primitive) { return primitive.mesh.triangles.empty(); });
    }
    return not_finite;
}

void note_vertex_alpha(Model& model) {
    for (const std::vector<Primitive>& shape : model.shapes) {
        for (const Primitive& primitive : shape) {
            Material& material = model.materials[primitive.mesh.material];
            if (material.alpha_mode == AlphaMode::opaque) continue;
            material.alpha_from_vertices |=
                std::ranges::any_of(primitive.mesh.colors, [](const vec4& color) { return color.a < 1; });
            for (const MorphTarget& target : primitive.targets) {
                material.alpha_from_vertices |=
                    std::ranges::any_of(target.colors, [](const vec4& shift) { return shift.a != 0; });
            }
        }
    }
}

void note_crisp_alpha(Model& model) {
    std::map<std::pair<const Image<Rgba8>*, bool>, bool> known;  // Materials share images.
    for (Material& material : model.materials) {
        if (material.alpha_mode != AlphaMode::blend || !material.alpha_is_textured) continue;
        const TextureUse& use = material.base_color_texture;
        const auto [entry, is_new] = known.try_emplace({use.image.get(), use.nearest});
        if (is_new) entry->second = has_crisp_alpha(*use.image, !use.nearest);
        material.alpha_is_crisp = entry->second;
    }
}

}  // namespace

bool is_gltf_file(const Path& file) {
    return lower_case_extension(file) == ".gltf" || lower_case_extension(file) == ".glb";
}

bool is_model_file(const Path& file) {
    constexpr std::array others{".obj", ".fbx", ".dae", ".ply", ".stl"};
    return is_gltf_file(file) || std::ranges::count(others, lower_case_extension(file)) > 0;
}

Model read_model(const Path& file, ImportCache& cache, Warnings& warnings) {
    ImportContext context{file, cache};
    Model model = read_by_extension(context);
    model.referenced_files.assign(context.referenced_files.begin(), context.referenced_files.end());
    if (const size_t dropped = repair_primitives(model); dropped > 0) {
        context.warnings.add("triangles left out", fmt::format("{} with NaN or infinite corners", dropped));
    }
    if (!is_gltf_file(file)) number_as_gltf(model);
    note_vertex_alpha(model);
    note_crisp_alpha(model);
    GeometryCounter().add(model, to_utf8(file));
    mark_outline_shells(model);
    if (const std::string summary = context.warnings.summary(); !summary.empty()) {
        warnings.push_back(fmt::format("{}: {}", to_utf8(file), summary));
    }
    return model;
}

void GeometryCounter::add(size_t triangles, size_t vertices, size_t copies, std::string_view file) {
    const auto count = [&](double& total, size_t each, size_t limit, std::string_view what) {
        total += static_cast<double>(each) * static_cast<double>(copies);
        if (total > static_cast<double>(limit)) {
            fail("{}: brings the scene to {:.0f} {} after instancing, over the limit of {}", file, total, what, limit);
        }
    };
    count(triangles_, triangles, limits::triangles, "triangles");
    count(vertices_, vertices, limits::vertices, "vertices");
    count(meshes_, 1, limits::meshes, "meshes");
}

void GeometryCounter::add(const Model& model, std::string_view file) {
    for (const Node& node : model.nodes) {
        if (node.shape < 0) continue;
        for (const Primitive& primitive : model.shapes[node.shape]) {
            add(primitive.mesh.triangles.size(), primitive.positions.size(), std::max<size_t>(node.instances.size(), 1),
                file);
        }
    }
}

}  // namespace gnomon
