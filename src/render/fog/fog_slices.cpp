#include "render/fog/fog_slices.h"

#include <algorithm>
#include <array>

#include "scene/geometry/box_maths.h"

namespace gnomon {
namespace {

constexpr double half_turn = std::numbers::pi;
constexpr int spare_slices = 4;  // Around the picture, for rounding and for the bilinear look-up.
constexpr int most_halvings = 20;
constexpr double most_depth_steps = 512;

struct Interval {
    double low = infinity;
    double high = -infinity;

    void add(double value) { *this = {std::min(low, value), std::max(high, value)}; }
    double size() const { return high - low; }
    vec2 ends() const { return {low, high}; }
};

/// The camera in light space, where the sun lies along -z.
Viewpoint seen_by_light(Viewpoint view, const LightSpace& light) {
    for (dvec3* vector : {&view.eye, &view.right, &view.up, &view.forward}) *vector = light.light_from_world * *vector;
    return view;
}

/// Relative to the eye, in order round the picture.
std::array<dvec3, 4> picture_corners(Viewpoint view, double depth) {
    view.eye = dvec3(0);
    return {view.point_at({-1, -1}, depth), view.point_at({1, -1}, depth), view.point_at({1, 1}, depth),
            view.point_at({-1, 1}, depth)};
}

double angle_from_sun(const dvec3& direction) {
    return std::atan2(glm::length(dvec2(direction)), -direction.z);
}

bool is_in_picture(const Viewpoint& view, const dvec3& direction) {
    const dvec3 place = view.project(view.eye + direction);
    return place.z > 0 && std::abs(place.x) <= 1 && std::abs(place.y) <= 1;
}

/// The extremes lie at corners, inside sides, or on the sun's axis.
Interval angles_from_sun(const Viewpoint& view) {
    const std::array<dvec3, 4> corners = picture_corners(view, 1);
    Interval angles;
    for (const dvec3& pole : {dvec3(0, 0, -1), dvec3(0, 0, 1)}) {
        if (is_in_picture(view, pole)) angles.add(angle_from_sun(pole));
        for (size_t side = 0; side < corners.size(); ++side) {
            const dvec3& from = corners[side];
            const dvec3& to = corners[(side + 1) % corners.size()];
            const dvec3 normal = glm::normalize(glm::cross(from, to));
            const dvec3 nearest = pole - normal * glm::dot(normal, pole);
            angles.add(angle_from_sun(from));
            if (glm::dot(glm::cross(from, nearest), normal) > 0 && glm::dot(glm::cross(nearest, to), normal) > 0)
                angles.add(angle_from_sun(nearest));
        }
    }
    return angles;
}

/// The slices' angles are whole multiples of a power of two's share of the circle. So they stand still as the camera
/// turns, and the shafts do not crawl.
void place_around_axis(glsl::FogSliceUniforms& slices, const Viewpoint& view, int most) {
    double width = 2 * half_turn / most;
    double middle = 0;
    slices.count = most;
    if (!is_in_picture(view, {0, 0, -1}) && !is_in_picture(view, {0, 0, 1})) {
        const double ahead = std::atan2(view.forward.y, view.forward.x);
        Interval angles;
        for (const dvec3& corner : picture_corners(view, 1))
            angles.add(ahead + std::remainder(std::atan2(corner.y, corner.x) - ahead, 2 * half_turn));
        for (int i = 0; i < most_halvings && angles.size() < (most - spare_slices) * width / 2; ++i) width /= 2;
        slices.count = std::min(static_cast<int>(angles.size() / width) + spare_slices, most);
        middle = (std::floor(angles.low / width) - 1 + slices.count / 2.0) * width;
    }
    slices.middle = {std::cos(middle), std::sin(middle)};
    slices.width = static_cast<float>(width);
    slices.first = static_cast<float>(-width * slices.count / 2);
}

/// Of the view rays' angles from the sun. One set of weights has to serve them all.
double mean_sine(const Viewpoint& view) {
    constexpr int side = 8;
    double sum = 0;
    for (int i = 0; i < side * side; ++i) {
        const dvec2 place = (2.0 * dvec2(i % side, i / side) + 1.0) / static_cast<double>(side) - 1.0;
        sum += glm::length(dvec2(glm::normalize(view.point_at(place, 1) - view.eye)));
    }
    return sum / (side * side);
}

glsl::FogSliceUniforms perspective_slices(const SliceRequest& request, const Viewpoint& view) {
    glsl::FogSliceUniforms slices{};
    place_around_axis(slices, view, request.most_slices);
    const Interval angles = angles_from_sun(view);
    slices.depths = angles.ends();
    slices.decay = static_cast<float>(request.density / mean_sine(view));
    // A block's angle is least at the picture's corners.
    const double block_angle = 2 * view.half_size.y / request.blocks_high / glm::length(dvec3(view.half_size, 1));
    constexpr double least_step = 1e-6;  // Radians. A float near pi resolves little less.
    slices.depth_step = static_cast<float>(std::max({block_angle, angles.size() / most_depth_steps, least_step}));

    // The rays' reach is rounded up to a power of four, so that the cells stand still too.
    const double sine = std::sin(std::clamp(half_turn / 2, angles.low, angles.high));
    const double reach = request.length * std::exp2(2 * std::ceil(std::log2(sine) / 2));
    const dvec2 low = dvec2(request.light.bounds.min) - dvec2(view.eye);
    const dvec2 high = dvec2(request.light.bounds.max) - dvec2(view.eye);
    const double last = std::clamp(glm::length(glm::max(-low, high)), 1e-6 * reach, reach);
    slices.radii = {std::min(glm::length(glm::clamp(dvec2(0), low, high)), last / 2), last};
    return slices;
}

std::optional<glsl::FogSliceUniforms> orthographic_slices(const SliceRequest& request, const Viewpoint& view) {
    const double sine = glm::length(dvec2(view.forward));
    const dvec2 along = sine > 0 ? dvec2(view.forward) / sine : dvec2(1, 0);
    Interval across, depths, starts;
    for (const dvec3& corner : picture_corners(view, 0)) {
        const double radius = glm::dot(dvec2(corner), along);
        across.add(corner.y * along.x - corner.x * along.y);
        depths.add(corner.z * sine - radius * view.forward.z);
        starts.add(radius);
    }
    // A look-up takes the cells before a ray's start off those before its end, so they must not outweigh the rest.
    constexpr double least_reach_per_depth = 0.5;
    constexpr double most_optical_depth = 2;
    if (sine * std::min(request.length, view.far_plane) < least_reach_per_depth * depths.size() ||
        request.density * starts.size() > most_optical_depth * sine) {
        return std::nullopt;
    }

    Interval casters;
    for (const dvec3& corner : corners_of(request.light.bounds.min, request.light.bounds.max))
        casters.add(glm::dot(dvec2(corner - view.eye), along));
    const double reach = sine * request.length;
    const double first = std::clamp(casters.low, starts.low, starts.high + reach);
    const double width = across.size() / (request.most_slices - spare_slices);
    const double block_size = 2 * view.half_size.y / request.blocks_high;
    return glsl::FogSliceUniforms{
        .decay = static_cast<float>(request.density / sine),
        .middle = along,
        .first = static_cast<float>(-width * request.most_slices / 2),
        .width = static_cast<float>(width),
        .depths = depths.ends(),
        .radii = {first, std::max(std::min(casters.high, starts.high + reach), first + block_size)},
        .count = request.most_slices,
        .depth_step = static_cast<float>(std::max(block_size, depths.size() / most_depth_steps))};
}

}  // namespace

std::optional<glsl::FogSliceUniforms> fit_fog_slices(const SliceRequest& request) {
    const Viewpoint view = seen_by_light(request.viewpoint, request.light);
    std::optional slices =
        view.orthographic ? orthographic_slices(request, view) : std::optional(perspective_slices(request, view));
    if (!slices) return slices;
    slices->picture_from_light =
        dmat4(glm::transpose(dmat3(view.right / view.half_size.x, view.up / view.half_size.y, view.forward)));
    slices->forward = view.forward;
    return slices;
}

}  // namespace gnomon
