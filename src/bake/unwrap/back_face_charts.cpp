#include "bake/unwrap/back_face_charts.h"

#include "trace/sampling.h"

namespace gnomon::bake {
namespace {

/// Shares of the random walks that start on a chart's back.
struct Survey {
    float escaping = 0;  // The first step meets nothing.
    float outside = 0;   // The first step meets nothing, or a front.
    float lit = 0;       // Some step finds the sky, a lamp or a glowing surface.
};

bool sees_lamp(const Geometry& geometry, const SurfacePoint& point, const vec3& lamp) {
    const vec3 way = lamp - point.position;
    return glm::dot(way, point.face_normal) > 0 && geometry.rays().transmittance({point.position, way, 1}) > 0;
}

Survey walk(const Geometry& geometry, std::span<const vec3> lamps, SurfacePoint point, uint32_t index, uint32_t seed) {
    constexpr int most_steps = 4;
    Survey result;
    for (int step = 0; step < most_steps && result.lit == 0; ++step) {
        const uint32_t step_seed = mix_bits(seed + step) + (step == 0 ? 0 : index);
        const vec3 direction = basis_around(point.face_normal) * cosine_direction(even_point(index, step_seed));
        const Hit hit = geometry.rays().closest_hit({point.position, direction}, RayKind::light);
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

Survey survey_back(const Geometry& geometry, std::span<const vec3> lamps, const Chart& chart) {
    constexpr double texels_per_walk = 32;
    const double area = chart_area(geometry, chart);
    const int walks = static_cast<int>(std::min(10 + area * chart.density * chart.density / texels_per_walk, 1024.0));
    const uint32_t seed = chart.triangles.front();
    Survey total;
    double passed = 0;
    int done = 0;
    for (const uint32_t triangle : chart.triangles) {
        passed += geometry.area(triangle);
        for (; done < walks && (done + 0.5) * area < passed * walks; ++done) {
            const vec2 place = triangle_point(even_point(0, mix_bits(seed) + done));
            const Survey one = walk(geometry, lamps, geometry.point(triangle, place, true), done, seed);
            total = {total.escaping + one.escaping, total.outside + one.outside, total.lit + one.lit};
        }
    }
    const auto count = static_cast<float>(walks);
    return {total.escaping / count, total.outside / count, total.lit / count};
}

struct Verdict {
    Behind behind = Behind::solid;
    float density_factor = 0;
};

Verdict judge(const Survey& survey, const Chart& chart) {
    const bool under_the_ground = survey.escaping > 0.98F && chart.normal.y > 0.9F;
    if (under_the_ground) return {Behind::earth, 0.125F};
    if (survey.lit >= 0.3F || (survey.lit >= 0.03F && survey.outside >= 0.4F)) return {Behind::air, 1};
    if (survey.lit >= 0.03F) return {Behind::air, 0.5F};
    if (survey.lit > 0 || survey.outside > 0.5F) return {Behind::cavity, 0.25F};
    return {};
}

/// Rays pass through such a surface, so they cannot tell its inside; and whoever looks through it sees its back.
bool is_see_through(const Geometry& geometry, uint32_t triangle) {
    const ShadowOpacity shadow = shadow_opacity(geometry.material(triangle));
    return shadow.cutoff > 0 || shadow.opacity < 1;
}

}  // namespace

std::vector<Behind> add_back_charts(const Geometry& geometry, std::span<const vec3> lamps, std::vector<Chart>& charts,
                                    const Stage& stage) {
    std::vector<Behind> behind(geometry.triangle_count());
    std::vector<Chart> backs(charts.size());
    stage.for_each(charts.size(), [&](size_t index) {
        const Chart& front = charts[index];
        const bool see_through = is_see_through(geometry, front.triangles.front());
        const Verdict verdict =
            see_through ? Verdict{Behind::air, 1} : judge(survey_back(geometry, lamps, front), front);
        Chart& back = backs[index];
        back = {{}, front.normal, front.density * verdict.density_factor, true, front.temporary};
        for (const uint32_t triangle : front.triangles) {
            behind[triangle] = verdict.behind;
            if (back.density > 0 && geometry.material(triangle).double_sided) back.triangles.push_back(triangle);
        }
    });
    for (Chart& back : backs) {
        if (!back.triangles.empty()) charts.push_back(std::move(back));
    }
    return behind;
}

}  // namespace gnomon::bake
