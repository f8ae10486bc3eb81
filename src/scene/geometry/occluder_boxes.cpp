#include "scene/geometry/occluder_boxes.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>

#include "scene/model/model_instance.h"

namespace gnomon {
namespace {

using Anchor = OccluderBoxes::Anchor;
using Patch = OccluderBoxes::Patch;

struct Sample {
    Anchor anchor;
    vec3 position;
    vec3 area;  // Along the normal, and times the opacity.
    vec3 albedo;
};

/// To a cube's faces, edges and corners, less the opposite ones.
std::array<vec3, 13> spread_directions() {
    std::array<vec3, 13> directions{};
    for (int index = 0; index < std::ssize(directions); ++index)
        directions[index] = glm::normalize(vec3(ivec3(index % 3, index / 3 % 3, index / 9) - 1));
    return directions;
}

/// The first along `first`, and the second as near to `second` as it can be.
mat3 orthonormal(const vec3& first, const vec3& second) {
    const auto unit_or = [](const dvec3& vector, const vec3& otherwise) {
        return glm::length(vector) > 1e-30 ? vec3(glm::normalize(vector)) : otherwise;
    };
    const vec3 x = unit_or(first, {1, 0, 0});
    const vec3 any = glm::normalize(glm::cross(x, std::abs(x.x) < 0.5F ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    const vec3 z = glm::normalize(glm::cross(x, glm::cross(unit_or(glm::cross(dvec3(x), dvec3(second)), any), x)));
    return {x, glm::cross(z, x), z};
}

template <typename Points, typename Position>
OccluderBox box_round(const Points& points, const Position& position, const mat3& axes) {
    Bounds bounds;
    for (const auto& point : points) bounds.add(std::invoke(position, point) * axes);
    return {axes * bounds.centre(), axes, bounds.size() / 2.0F};
}

/// Along the model's axes or the principal ones, whichever is tighter. The longest axis comes first.
OccluderBox fitted_box(std::span<const Sample> samples) {
    const OccluderBox aligned = box_round(samples, &Sample::position, mat3(1));
    vec3 mean(0);
    for (const Sample& sample : samples) mean += sample.position / static_cast<float>(samples.size());
    mat3 spread(0);
    const float scale = std::max(glm::length(aligned.half_size), 1e-20F);
    for (const Sample& sample : samples)
        spread += glm::outerProduct((sample.position - mean) / scale, (sample.position - mean) / scale);
    mat3 axes = orthonormal({1, 2, 3}, {3, -1, 2});
    for (int round = 0; round < 16; ++round) axes = orthonormal(spread * axes[0], spread * axes[1]);
    const OccluderBox principal = box_round(samples, &Sample::position, axes);
    const OccluderBox& box =
        mean_silhouette(principal.half_size) < 0.9F * mean_silhouette(aligned.half_size) ? principal : aligned;
    std::array order{0, 1, 2};
    std::ranges::stable_sort(order, std::greater(), [&](int axis) { return box.half_size[axis]; });
    return box_round(samples, &Sample::position, orthonormal(box.axes[order[0]], box.axes[order[1]]));
}

/// A part of the surface, while it may still be split.
struct Region {
    std::span<Sample> samples;
    OccluderBox box;
    float coverage = 0;        // The share of the box's silhouette that the surface hides.
    float least_coverage = 1;  // The same from its worst direction, as a table's is from the side.
    bool is_final = false;

    explicit Region(std::span<Sample> own) : samples(own), box(fitted_box(own)) {
        float hidden = 0, whole = 0;
        const vec3& half = box.half_size;
        for (const vec3& direction : spread_directions()) {
            vec2 sides(0);  // A closed surface has each of its fronts and backs once.
            for (const Sample& sample : samples) {
                const float area = glm::dot(sample.area, box.axes * direction);
                sides[area < 0 ? 1 : 0] += std::abs(area);
            }
            const float silhouette =
                4 * glm::dot(glm::abs(direction), vec3(half.y * half.z, half.z * half.x, half.x * half.y));
            hidden += std::min(std::max(sides.x, sides.y), silhouette);
            whole += silhouette;
            const bool is_edge_on = silhouette < 0.2F * mean_silhouette(half);
            if (!is_edge_on) least_coverage = std::min(least_coverage, std::max(sides.x, sides.y) / silhouette);
        }
        coverage = whole > 0 ? hidden / whole : 0;
    }

    /// Padded, so that flat and thin boxes can still be compared.
    float volume(float padding) const {
        return (box.half_size.x + padding) * (box.half_size.y + padding) * (box.half_size.z + padding);
    }
};

/// Moves the samples before a plane to the front, and returns how many they are.
size_t split_at(const Region& region, int axis, float share) {
    const auto is_before = [&](const Sample& sample) {
        return glm::dot(sample.position - region.box.centre, region.box.axes[axis]) <
               share * region.box.half_size[axis];
    };
    return std::stable_partition(region.samples.begin(), region.samples.end(), is_before) - region.samples.begin();
}

/// The two halves with the least volume. None if the region is a good enough fit. A model that deforms is split
/// further, so that its limbs can move apart.
std::vector<Region> halves_of(const Region& region, bool deforms) {
    constexpr size_t fewest_samples = 12;
    constexpr float well_covered = 0.4F;  // A ball covers at least 0.45 of its box.
    const float padding = 0.05F * region.box.half_size.x;
    float least = (deforms || region.least_coverage < well_covered ? infinity : 0.8F) * region.volume(padding);
    std::optional<std::pair<int, float>> best;
    for (int axis = 0; axis < 3; ++axis) {
        for (const float share : {0.0F, -0.35F, 0.35F, -0.7F, 0.7F}) {
            const size_t count = split_at(region, axis, share);
            if (std::min(count, region.samples.size() - count) < fewest_samples) continue;
            const float volume = Region(region.samples.first(count)).volume(padding) +
                                 Region(region.samples.subspan(count)).volume(padding);
            if (volume >= least) continue;
            least = 0.97F * volume;  // Of equal splits, the first is the most even.
            best = {axis, share};
        }
    }
    if (!best) return {};
    const size_t count = split_at(region, best->first, best->second);
    return {Region(region.samples.first(count)), Region(region.samples.subspan(count))};
}

Patch patch_of(const Region& region) {
    constexpr float most_round_coverage = 0.7F;
    Patch patch{.silhouette = region.coverage * mean_silhouette(region.box.half_size),
                .is_round = region.coverage < most_round_coverage};
    const auto in_box = [&](const Sample& sample) { return (sample.position - region.box.centre) * region.box.axes; };
    std::set<const Sample*> outermost;
    for (const vec3& direction : spread_directions()) {
        const vec3 scaled = direction / glm::max(region.box.half_size, 1e-3F * region.box.half_size.x);
        const auto ends = std::ranges::minmax_element(
            region.samples, {}, [&](const Sample& sample) { return glm::dot(in_box(sample), scaled); });
        outermost.insert({&*ends.min, &*ends.max});
    }
    for (const Sample* sample : outermost) patch.anchors.emplace_back(sample->anchor).in_box = in_box(*sample);
    for (const Sample& sample : region.samples)
        patch.albedo += sample.albedo / static_cast<float>(region.samples.size());
    return patch;
}

/// The base colour and the opacity, from a few of the texture's texels.
vec4 mean_color(const Material& material) {
    const ShadowOpacity rule = shadow_opacity(material);
    const auto& image = material.base_color_texture.image;
    constexpr size_t count = 61;
    vec4 sum(0);
    for (size_t index = 0; index < count; ++index) {
        const vec4 texel =
            image ? vec4(image->pixels[index * image->pixels.size() / count]) / float{UINT8_MAX} : vec4(1);
        sum +=
            rule.at(texel.a) * vec4(linear_from_srgb(texel.r), linear_from_srgb(texel.g), linear_from_srgb(texel.b), 1);
    }
    return {vec3(material.base_color) * vec3(sum) / std::max(sum.a, 1e-6F),
            sum.a / count * (1 - material.transmission)};
}

/// Evenly by area, in the model's own space.
std::vector<Sample> samples_of(const ModelInstance& instance, double time, size_t count) {
    const Model& model = *instance.model;
    const ModelPose pose = pose_at(model, instance.animations, time);
    const NodePrimitive& first = instance.dynamic_primitives.front();
    const dvec3 origin = model_from_mesh(model, first, pose) * dvec4(first.primitive->positions.front(), 1);
    std::vector<Sample> triangles;
    std::vector<std::vector<vec3>> positions;
    double total = 0;
    for (const NodePrimitive& drawn : instance.dynamic_primitives) {
        const Mesh& mesh = drawn.primitive->mesh;
        const vec4 color = mean_color(model.materials[mesh.material]);
        const std::vector<vec3>& posed = positions.emplace_back(
            posed_vertices(*drawn.primitive, mesh_pose(model, drawn, pose, glm::translate(dmat4(1), -origin)))
                .positions);
        for (const uvec3& corners : mesh.casts_shadows ? std::span(mesh.triangles) : std::span<const uvec3>()) {
            const vec3 area =
                color.a / 2 * glm::cross(posed[corners.y] - posed[corners.x], posed[corners.z] - posed[corners.x]);
            triangles.push_back({{positions.size() - 1, corners}, {}, area, color});
            total += glm::length(area);
        }
    }
    std::vector<Sample> samples;
    const double each = total / static_cast<double>(count);
    double passed = 0;
    for (Sample sample : triangles) {
        passed += glm::length(sample.area);
        while (std::isfinite(total) && (static_cast<double>(samples.size()) + 0.5) * each < passed) {
            constexpr dvec2 steps(0.7548776662, 0.5698402910);  // Roberts' R2 sequence.
            vec2 square = glm::fract(0.5 + static_cast<double>(samples.size()) * steps);
            if (square.x + square.y > 1) square = 1.0F - square;
            Anchor& anchor = sample.anchor;
            const std::vector<vec3>& posed = positions[anchor.primitive];
            anchor.weights = {1 - square.x - square.y, square};
            sample.position =
                mat3(posed[anchor.corners.x], posed[anchor.corners.y], posed[anchor.corners.z]) * anchor.weights;
            sample.area = glm::normalize(sample.area) * static_cast<float>(each);
            samples.push_back(sample);
        }
    }
    return samples;
}

std::vector<Patch> patches_of(const ModelInstance& instance) {
    const size_t most = std::min<size_t>(11 + instance.dynamic_primitives.size(), 64);
    constexpr size_t samples_each = 96;
    // A model may grow from nothing, so it is split where it is largest.
    const double duration = duration_of(*instance.model, instance.animations);
    const auto area_of = [](const std::vector<Sample>& samples) {
        return samples.empty() ? 0 : glm::length(samples.front().area);
    };
    std::vector<Sample> samples;
    for (int quarter = 0; quarter < (duration > 0 ? 4 : 1); ++quarter) {
        std::vector<Sample> now = samples_of(instance, duration * quarter / 4, most * samples_each);
        if (area_of(now) > 1.2F * area_of(samples)) samples = std::move(now);
    }
    if (samples.empty()) return {};
    const bool deforms = std::ranges::any_of(
        instance.dynamic_primitives, [&](const NodePrimitive& drawn) { return is_skinned(*instance.model, drawn); });
    std::vector regions{Region(samples)};
    while (regions.size() < most) {
        const auto worst = std::ranges::max_element(regions, {}, [](const Region& region) {
            return region.is_final ? -1 : (1.2F - region.least_coverage) * mean_silhouette(region.box.half_size);
        });
        if (worst->is_final) break;
        const std::vector<Region> halves = halves_of(*worst, deforms);
        worst->is_final = true;
        if (halves.empty()) continue;
        *worst = halves.front();
        regions.push_back(halves.back());
    }
    std::vector<Patch> patches(regions.size());
    std::ranges::transform(regions, patches.begin(), patch_of);
    return patches;
}

/// Makes it hide as much as what it stands for. An ellipsoid may grow a little for that; the rest is opacity.
void fit_to_silhouette(OccluderBox& box, float silhouette) {
    float own = mean_silhouette(box.half_size);
    if (box.is_round) {
        constexpr float power = 1.6F;  // Thomsen's formula for an ellipsoid's area.
        constexpr float most_growth = 1.2F;
        const vec3& radii = box.half_size;
        const vec3 terms = glm::pow(radii * vec3(radii.y, radii.z, radii.x) / own, vec3(power));
        own *= pi * std::pow((terms.x + terms.y + terms.z) / 3, 1 / power);
        const float growth = std::clamp(std::sqrt(silhouette / own), 1.0F, most_growth);
        box.half_size *= growth;
        own *= growth * growth;
    }
    box.opacity = std::min(silhouette / own, 1.0F);
}

}  // namespace

OccluderBoxes::OccluderBoxes(const Scene& scene) {
    std::map<std::tuple<const Model*, AnimationSet, bool>, std::shared_ptr<const std::vector<Patch>>> known;
    for (const auto& instance : scene.dynamic_models) {
        auto& patches = known[{instance->model.get(), instance->animations, instance->placement.dynamic}];
        if (!patches) patches = std::make_shared<const std::vector<Patch>>(patches_of(*instance));
        patches_.push_back(patches);
    }
}

std::vector<OccluderBox> OccluderBoxes::posed(const Scene& scene, std::span<const DynamicPose> poses) const {
    std::vector<OccluderBox> boxes;
    size_t first = 0;  // The model's, among the dynamic instances.
    const auto position_of = [&](const Anchor& anchor) {
        const DynamicPose& pose = poses[first + anchor.primitive];
        const SharedMesh& mesh = scene.meshes[scene.dynamic_instances[first + anchor.primitive].mesh];
        dvec3 sum(0);
        for (int corner = 0; corner < 3; ++corner) {
            const uint32_t vertex = anchor.corners[corner];
            sum += double{anchor.weights[corner]} * (pose.vertices.positions.empty()
                                                         ? mesh.primitive->positions[vertex] - mesh.centre
                                                         : dvec3(pose.vertices.positions[vertex]));
        }
        return vec3(pose.scene_from_mesh * dvec4(sum, 1));
    };
    std::vector<vec3> points;
    for (size_t model = 0; model < patches_.size(); ++model) {
        const ModelInstance& instance = *scene.dynamic_models[model];
        const float area_scale = mean_silhouette(glm::abs(instance.placement.scale)) / mean_silhouette(vec3(1));
        for (const Patch& patch :
             instance.placement.cast_shadows ? std::span(*patches_[model]) : std::span<const Patch>()) {
            points.resize(patch.anchors.size());
            std::ranges::transform(patch.anchors, points.begin(), position_of);
            // The least-squares map from the fitted places to the present ones turns the box's axes.
            mat4 moments(0), moved(0);
            const float unit = std::max(std::sqrt(patch.silhouette), 1e-20F);
            for (size_t index = 0; index < points.size(); ++index) {
                const vec4 before(patch.anchors[index].in_box / unit, 1);
                moments += glm::outerProduct(before, before);
                moved += glm::outerProduct(vec4(points[index] - points.front(), 0), before);
            }
            const mat4 map = moved * glm::inverse(moments + mat4(1e-4F));
            OccluderBox box = box_round(points, std::identity(), orthonormal(map[0], map[1]));
            if (!(mean_silhouette(box.half_size) > 0)) continue;
            box.is_round = patch.is_round;
            fit_to_silhouette(box, area_scale * patch.silhouette);
            box.albedo = patch.albedo;
            boxes.push_back(box);
        }
        first += instance.dynamic_primitives.size();
    }
    return boxes;
}

}  // namespace gnomon
