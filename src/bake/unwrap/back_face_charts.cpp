#include "bake/unwrap/back_face_charts.h"

#include "trace/sampling.h"

namespace gnomon::bake {
namespace {

/// Fractions of the random walks that start on a chart's back.
struct WalkStatistics {
    float escaping = 0;  // The first ray hits nothing.
    float outside = 0;   // The first ray hits nothing, or a front face.
    float lit = 0;       // Some ray finds the sky, a lamp or an emissive surface.
};

bool sees_lamp(const Geometry& geometry, const SurfacePoint& point, const vec3& lamp) {
    const vec3 displacement = lamp - point.position;
    return glm::dot(displacement, point.face_normal) > 0 &&
           geometry.rays().transmittance({point.position, displacement, 1}) > 0;
}

Hit step_from(const Geometry& geometry, const SurfacePoint& point, uint32_t index, uint32_t seed) {
    const vec3 direction = basis_around(point.face_normal) * cosine_direction(r2_point(index, seed));
    return geometry.rays().closest_hit({point.position, direction}, RayKind::light);
}

/// One random walk of diffuse bounces. Each field of the result is 0 or 1.
WalkStatistics walk(const Geometry& geometry, std::span<const vec3> lamps, SurfacePoint point, uint32_t index,
                    uint32_t seed) {
    constexpr int max_steps = 4;
    WalkStatistics result;
    for (int step = 0; step < max_steps && result.lit == 0; ++step) {
        const Hit hit = step_from(geometry, point, index, mix_bits(seed + step) + (step == 0 ? 0 : index));
        if (step == 0) result = {.escaping = hit ? 0.0F : 1.0F, .outside = hit.back ? 0.0F : 1.0F};
        const bool lit = !hit || geometry.emission(hit) != vec3(0) ||
                         (!lamps.empty() && sees_lamp(geometry, point, lamps[(index + step) % lamps.size()]));
        if (lit) {
            result.lit = 1;
        } else {
            point = geometry.point(hit);
        }
    }
    return result;
}

/// Averages `walk(point, index, seed)` over points that are spread over the chart's back by area.
template <typename Walk>
WalkStatistics sample_back(const Geometry& geometry, const Chart& chart, const Walk& walk) {
    constexpr double texels_per_walk = 32;
    const double area = chart_area(geometry, chart);
    constexpr double min_walks = 10;    // Enough to tell open air from a solid.
    constexpr double max_walks = 1024;  // Enough to find a small opening.
    const int walks =
        static_cast<int>(std::min(min_walks + area * chart.density * chart.density / texels_per_walk, max_walks));
    const uint32_t seed = chart.triangles.front();
    WalkStatistics total;
    double passed = 0;
    int done = 0;
    for (const uint32_t triangle : chart.triangles) {
        passed += geometry.area(triangle);
        for (; done < walks && (done + 0.5) * area < passed * walks; ++done) {
            const vec2 coord = triangle_point(r2_point(0, mix_bits(seed) + done));
            const WalkStatistics one = walk(geometry.point(triangle, coord, true), done, seed);
            total = {total.escaping + one.escaping, total.outside + one.outside, total.lit + one.lit};
        }
    }
    const auto count = static_cast<float>(walks);
    return {total.escaping / count, total.outside / count, total.lit / count};
}

struct BackFacePlan {
    BackSide back_side = BackSide::solid;
    float density_factor = 0;  // The back's density over the front's. The less it is seen, the fewer texels it gets.
};

BackFacePlan plan_back_face(const WalkStatistics& walks, const Chart& chart) {
    constexpr float nearly_all = 0.98F;
    constexpr float level_cosine = 0.9F;  // Ground slopes by less than 26 degrees.
    constexpr float well_lit = 0.3F;      // As one side of a curtain is.
    constexpr float dimly_lit = 0.03F;    // Less is light that slips in through a crack.
    constexpr float partly_outside = 0.4F;
    constexpr float mostly_outside = 0.5F;
    constexpr BackFacePlan under_ground{BackSide::underground, 0.125F};
    constexpr BackFacePlan open_air{BackSide::air, 1};
    constexpr BackFacePlan dim_air{BackSide::air, 0.5F};
    constexpr BackFacePlan cavity{BackSide::cavity, 0.25F};
    if (walks.escaping > nearly_all && chart.normal.y > level_cosine) return under_ground;
    if (walks.lit >= well_lit || (walks.lit >= dimly_lit && walks.outside >= partly_outside)) return open_air;
    if (walks.lit >= dimly_lit) return dim_air;
    if (walks.lit > 0 || walks.outside > mostly_outside) return cavity;
    return {};
}

/// Cut-outs, translucent surfaces and glass always count as sheets: their backs can be seen through their fronts.
bool is_see_through(const Geometry& geometry, uint32_t triangle) {
    return !shadow_opacity(geometry.material(triangle)).is_solid() || geometry.material(triangle).is_glass();
}

BackFacePlan first_plan(const Geometry& geometry, std::span<const vec3> lamps, const Chart& chart) {
    if (is_see_through(geometry, chart.triangles.front())) return {BackSide::air, 1};
    const auto whole_walk = [&](const SurfacePoint& point, uint32_t index, uint32_t seed) {
        return walk(geometry, lamps, point, index, seed);
    };
    return plan_back_face(sample_back(geometry, chart, whole_walk), chart);
}

/// A room may be wound inside out, and be too dim for a small chart's few walks to find light. From that chart it looks
/// like the inside of a solid, until the backs of its larger charts are known to be open.
BackFacePlan second_plan(const Geometry& geometry, std::span<const BackSide> known, const Chart& chart) {
    const auto first_step = [&](const SurfacePoint& point, uint32_t index, uint32_t seed) {
        const Hit hit = step_from(geometry, point, index, mix_bits(seed));
        return WalkStatistics{.outside =
                                  !hit.back || known[geometry.triangle_of(hit)] != BackSide::solid ? 1.0F : 0.0F};
    };
    return plan_back_face(sample_back(geometry, chart, first_step), chart);
}

}  // namespace

std::vector<BackSide> add_back_charts(const Geometry& geometry, std::span<const vec3> lamps, std::vector<Chart>& charts,
                                      const ProgressScope& scope) {
    std::vector<BackFacePlan> plans(charts.size());
    std::vector<BackSide> back_side(geometry.triangle_count());
    scope.part(0, 0.8).for_each(charts.size(), [&](size_t index) {
        plans[index] = first_plan(geometry, lamps, charts[index]);
        for (const uint32_t triangle : charts[index].triangles) back_side[triangle] = plans[index].back_side;
    });
    scope.part(0.8, 1).for_each(charts.size(), [&](size_t index) {
        if (plans[index].back_side == BackSide::solid &&
            geometry.material(charts[index].triangles.front()).double_sided)
            plans[index] = second_plan(geometry, back_side, charts[index]);
    });
    for (size_t index = 0; index < plans.size(); ++index) {
        const Chart& front = charts[index];
        Chart back{{}, front.normal, front.density * plans[index].density_factor, true, front.bounce_only};
        for (const uint32_t triangle : front.triangles) {
            back_side[triangle] = plans[index].back_side;
            if (back.density > 0 && geometry.material(triangle).double_sided) back.triangles.push_back(triangle);
        }
        if (!back.triangles.empty()) charts.push_back(std::move(back));
    }
    return back_side;
}

}  // namespace gnomon::bake
