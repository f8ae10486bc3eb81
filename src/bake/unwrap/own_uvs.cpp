#include "bake/unwrap/own_uvs.h"

#include <bit>
#include <map>
#include <tuple>
#include <utility>

#include "bake/unwrap/own_charts.h"
#include "core/image.h"
#include "scene/model/model.h"

namespace gnomon::bake {
namespace {

constexpr int min_model_side = 32;  // The smallest page.
constexpr int min_node_side = 8;

bool asks_for_own_uvs(const Scene& scene, const MeshInstance& instance) {
    const ModelPlacement& model = scene.models[instance.model];
    return model.lightmap_uv == LightmapUv::own && model.lightmap.empty();
}

template <typename Visit>
void for_each_triangle(const Geometry& geometry, std::span<const int> meshes, const Visit& visit) {
    for (const int mesh : meshes) {
        for (uint32_t index = geometry.first_triangle(mesh); index < geometry.first_triangle(mesh + 1); ++index) {
            visit(index);
        }
    }
}

/// The meshes of one node have its name and its matrix.
std::vector<UvSquare> square_for_each_node(const Scene& scene, std::span<const int> meshes) {
    std::map<std::pair<std::string_view, std::string>, size_t> indices;
    std::vector<UvSquare> squares;
    for (const int mesh : meshes) {
        const MeshInstance& instance = scene.static_instances[mesh];
        const auto [entry, is_new] =
            indices.try_emplace({instance.name, Hash().add(instance.pose.scene_from_mesh).hex()}, squares.size());
        (is_new ? squares.emplace_back() : squares[entry->second]).meshes.push_back(mesh);
    }
    return squares;
}

/// The meshes that lie on those of other nodes. None if so little does that it must be a slip in a shared layout.
std::set<int> find_stacked_nodes(const Geometry& geometry, std::span<const UvSquare> nodes) {
    constexpr int side = 256;
    constexpr size_t max_visits = 8 * side * side;  // Bounds the work where much is stacked.
    constexpr size_t slip_one_in = 20;
    Image<ivec2> owners(ivec2(side), ivec2(-1));  // The node, and its mesh.
    std::set<int> stacked;
    size_t visits = 0;
    size_t shared = 0;
    for (int node = 0; node < std::ssize(nodes); ++node) {
        for_each_triangle(geometry, nodes[node].meshes, [&](uint32_t triangle) {
            if (visits > max_visits) return;
            const ivec2 claim(node, geometry.mesh_index(triangle));
            for_each_centre_inside(scaled(own_uvs_of(geometry, triangle), side), owners.size(), [&](int x, int y) {
                ++visits;
                const ivec2 earlier = std::exchange(owners.at(x, y), claim);
                if (earlier.x < 0 || earlier.x == node) return;
                ++shared;
                stacked.insert({earlier.y, claim.y});
            });
        });
    }
    return shared * slip_one_in > visits ? stacked : std::set<int>();
}

/// Authors lay out either a whole model in one square, or each mesh in its own.
std::vector<UvSquare> squares_of_model(const Geometry& geometry, const std::vector<int>& meshes, Warnings& warnings) {
    const Scene& scene = geometry.scene();
    std::vector<UvSquare> nodes = square_for_each_node(scene, meshes);
    std::set<int> shapes;
    for (const int mesh : meshes) shapes.insert(scene.static_instances[mesh].mesh);
    if (nodes.size() > 1 && shapes.size() < meshes.size()) return nodes;  // Instances have the same UVs.
    const std::set<int> stacked = find_stacked_nodes(geometry, nodes);
    if (stacked.empty()) return {{meshes, true}};
    warnings.push_back(fmt::format(
        "lightmap_uv: the UVs of {} overlap each other, so each node of that model gets a part of the atlas "
        "to itself, by a scale and an offset",
        mesh_names(scene, stacked)));
    return nodes;
}

std::vector<UvSquare> find_squares(const Geometry& geometry, Warnings& warnings) {
    const Scene& scene = geometry.scene();
    std::map<int, std::vector<int>> by_model;
    std::set<int> without;
    std::set<int> outside;
    const auto is_outside = [](const vec2& uv) {
        constexpr float rounding = 1e-3F;
        return std::max(std::abs(uv.x - 0.5F), std::abs(uv.y - 0.5F)) > 0.5F + rounding;
    };
    for (int mesh = 0; mesh < std::ssize(scene.static_instances); ++mesh) {
        if (!asks_for_own_uvs(scene, scene.static_instances[mesh])) continue;
        std::vector<int>& meshes = by_model[scene.static_instances[mesh].model];
        if (!uses_own_uvs(scene, mesh)) {
            without.insert(mesh);
            continue;
        }
        meshes.push_back(mesh);
        if (std::ranges::any_of(own_lightmap_uvs(geometry.rays().mesh(mesh)), is_outside)) outside.insert(mesh);
    }
    std::vector<UvSquare> squares;
    for (const auto& [model, meshes] : by_model) {
        if (meshes.empty()) {
            fail("{}: has no second UV set (glTF's TEXCOORD_1), which lightmap_uv = \"own\" needs",
                 to_utf8(scene.models[model].file));
        }
        std::ranges::move(squares_of_model(geometry, meshes, warnings), std::back_inserter(squares));
    }
    if (!without.empty()) {
        warnings.push_back(fmt::format("lightmap_uv: there is no second UV set in {}, so one is generated",
                                       mesh_names(scene, without)));
    }
    if (!outside.empty()) {
        warnings.push_back(fmt::format("lightmap_uv: the UVs of {} run outside 0 to 1, so they are clamped",
                                       mesh_names(scene, outside)));
    }
    return squares;
}

struct SquareMeasures {
    Bounds uv_bounds;
    double uv_area = 0;
    double wanted_side = 0;  // For the model's texel density.
};

SquareMeasures measure_square(const Geometry& geometry, const UvSquare& square, double texels_per_metre) {
    SquareMeasures measures;
    double area = 0;
    for_each_triangle(geometry, square.meshes, [&](uint32_t triangle) {
        const FlatTriangle uvs = own_uvs_of(geometry, triangle);
        for (const vec2& uv : uvs) measures.uv_bounds.add(vec3(uv, 0));
        const double uv_area = 0.5 * std::abs(cross(uvs[1] - uvs[0], uvs[2] - uvs[0]));
        measures.uv_area += uv_area;
        if (uv_area > 0) area += geometry.area(triangle);
    });
    const Scene& scene = geometry.scene();
    const double density =
        texels_per_metre * scene.models[scene.static_instances[square.meshes.front()].model].texel_scale;
    if (area > 0) measures.wanted_side = density * std::sqrt(area / measures.uv_area);
    return measures;
}

void crop_to_tile(UvSquare& square, const Bounds& uv_bounds, int page_side) {
    const Bounds texels{uv_bounds.min * static_cast<float>(square.side),
                        uv_bounds.max * static_cast<float>(square.side)};
    std::tie(square.tile_origin, square.tile_size) = box_with_gutter(texels);
    for (int axis = 0; axis < 2; ++axis) {
        if (square.tile_size[axis] <= page_side && !(square.is_whole_model && square.side == page_side)) continue;
        square.tile_origin[axis] = 0;
        square.tile_size[axis] = page_side;
    }
}

class SquareSizer {
public:
    SquareSizer(const Geometry& geometry, const BakeSettings& settings, double other_texels, OwnUvPlan& plan)
        : plan_(plan),
          largest_page_(static_cast<int>(std::bit_floor(static_cast<unsigned>(settings.max_atlas_size)))),
          other_texels_(std::min<double>(other_texels, settings.max_texels)),
          measures_(plan.own.squares.size()) {
        parallel_for(measures_.size(), [&](size_t index) {
            measures_[index] = measure_square(geometry, plan.own.squares[index], settings.texels_per_metre);
        });
    }

    /// Sets the sides, the tiles and the page limit. Returns false if no side could be any smaller.
    bool resize(int halvings) {
        bool can_shrink = false;
        for (size_t index = 0; index < measures_.size(); ++index) {
            UvSquare& square = plan_.own.squares[index];
            const int least = square.is_whole_model ? min_model_side : min_node_side;
            square.side = std::max(std::min(full_side(index), largest_page_) >> halvings, least);
            can_shrink = can_shrink || square.side > least;
        }
        // The largest square is the page, so that its UVs hold as they are, unless that takes too many pages.
        constexpr double max_pages_for_that = 16;
        const UvSquare& largest = *std::ranges::max_element(plan_.own.squares, {}, [](const UvSquare& square) {
            return std::pair(square.side, square.is_whole_model);
        });
        const double page = 1.0 * largest.side * largest.side;
        if (!largest.is_whole_model || crop_all(largest.side) + other_texels_ > max_pages_for_that * page) {
            crop_all(largest_page_);
        }
        return can_shrink;
    }

    /// About the texels that the squares cover. Mostly empty tiles count for more, since they take memory too.
    double estimate() const {
        constexpr double least_fill = 0.25;
        double texels = 0;
        for (size_t index = 0; index < measures_.size(); ++index) {
            const UvSquare& square = plan_.own.squares[index];
            texels += std::max(measures_[index].uv_area * square.side * square.side,
                               least_fill * square.tile_size.x * square.tile_size.y);
        }
        return texels;
    }

    std::set<int> coarsened_meshes() const {
        std::set<int> meshes;
        for (size_t index = 0; index < measures_.size(); ++index) {
            const UvSquare& square = plan_.own.squares[index];
            if (square.side < full_side(index)) meshes.insert(square.meshes.begin(), square.meshes.end());
        }
        return meshes;
    }

private:
    int full_side(size_t index) const {
        constexpr double enough = 0.9;  // Of the density. A little less is better than four times the texels.
        const double side = std::clamp(enough * measures_[index].wanted_side, 1.0, 2.0 * largest_page_);
        return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(side))));
    }

    /// Returns the tiles' area.
    double crop_all(int page_side) {
        plan_.page_limit = page_side;
        double area = 0;
        for (size_t index = 0; index < measures_.size(); ++index) {
            UvSquare& square = plan_.own.squares[index];
            crop_to_tile(square, measures_[index].uv_bounds, page_side);
            area += 1.0 * square.tile_size.x * square.tile_size.y;
        }
        return area;
    }

    OwnUvPlan& plan_;
    int largest_page_;
    double other_texels_;
    std::vector<SquareMeasures> measures_;
};

}  // namespace

bool uses_own_uvs(const Scene& scene, size_t mesh) {
    const MeshInstance& instance = scene.static_instances[mesh];
    return asks_for_own_uvs(scene, instance) && !own_lightmap_uvs(scene.meshes[instance.mesh].primitive->mesh).empty();
}

FlatTriangle own_uvs_of(const Geometry& geometry, uint32_t triangle) {
    const Mesh& mesh = geometry.mesh(triangle);
    const uvec3 corners = mesh.triangles[geometry.index_in_mesh(triangle)];
    const auto at = [&](unsigned vertex) { return glm::clamp(own_lightmap_uvs(mesh)[vertex], 0.0F, 1.0F); };
    return {at(corners.x), at(corners.y), at(corners.z)};
}

std::string mesh_names(const Scene& scene, const std::set<int>& meshes) {
    constexpr size_t max_named = 3;
    std::set<std::string_view> names;
    for (const int mesh : meshes) names.insert(scene.static_instances[mesh].name);
    const auto end = std::next(names.begin(), static_cast<int>(std::min(max_named, names.size())));
    const std::string text = fmt::format("mesh \"{}\"", fmt::join(names.begin(), end, "\", mesh \""));
    return names.size() > max_named ? fmt::format("{} and {} more", text, names.size() - max_named) : text;
}

OwnUvPlan plan_own_uvs(const Geometry& geometry, const BakeSettings& settings, double other_texels) {
    OwnUvPlan plan{.page_limit = settings.max_atlas_size};
    plan.own.squares = find_squares(geometry, plan.warnings);
    if (plan.own.squares.empty()) return plan;

    // Where both want more than there is, the squares and the generated charts each get half.
    const double share = std::max(settings.max_texels - other_texels, settings.max_texels / 2.0);
    SquareSizer sizer(geometry, settings, other_texels, plan);
    double texels = infinity;
    bool can_shrink = true;
    for (int halvings = 0; texels > share && can_shrink; ++halvings) {
        can_shrink = sizer.resize(halvings);
        texels = sizer.estimate();
        if (texels > (can_shrink ? share : settings.max_texels)) continue;
        texels = 0;
        for (const FlatChart& chart : make_own_charts(geometry, plan.own.squares)) texels += chart.covered;
    }
    if (texels > settings.max_texels) {
        fail("bake.max_texels: {} is too few, since the models' own lightmap UVs need {:.0f}", settings.max_texels,
             texels);
    }
    plan.own.texels = static_cast<size_t>(texels);
    if (const std::set<int> coarse = sizer.coarsened_meshes(); !coarse.empty()) {
        plan.warnings.push_back(
            fmt::format("lightmap_uv: bake.max_texels ({}) and bake.max_atlas_size ({}) lower the density of {}",
                        settings.max_texels, settings.max_atlas_size, mesh_names(geometry.scene(), coarse)));
    }
    return plan;
}

}  // namespace gnomon::bake
