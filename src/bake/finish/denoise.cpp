#include "bake/finish/denoise.h"

namespace gnomon::bake {
namespace {

constexpr std::array steps{1, 2, 4, 8};  // In texels.
constexpr std::array<ivec2, 8> taps{ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1),  ivec2(0, -1),
                                    ivec2(1, 1), ivec2(-1, 1), ivec2(1, -1), ivec2(-1, -1)};
using Partners = std::array<int32_t, taps.size()>;

struct FilterPass {
    const Surfaces& surfaces;
    const std::vector<Estimate>& input;
    int step;

    /// A tap that leaves the chart goes on in the tangent plane, and a short ray finds the surface there.
    void find_partners(size_t first, size_t end, std::span<Partners> partners) const {
        constexpr size_t most = taps.size() * Texels::group_size;
        std::array<Ray, most> rays;
        std::array<int32_t*, most> askers{};
        size_t count = 0;
        for (size_t tap = 0; tap < taps.size(); ++tap) {
            for (size_t index = first; index < end; ++index) {
                const Texel& texel = surfaces.texels[index];
                int32_t& partner = partners[index - first][tap];
                partner = texel.exposure == Exposure::sealed ? -1 : surfaces.neighbour(texel, taps[tap] * step);
                if (partner >= 0 || texel.exposure != Exposure::open) continue;
                rays[count] = ray_beyond_chart(texel, taps[tap]);
                askers[count++] = &partner;
            }
        }
        std::array<Hit, most> hits;
        surfaces.geometry().rays().closest_hits(std::span(rays).first(count), RayKind::camera, hits);
        for (size_t index = 0; index < count; ++index) {
            const int32_t cell = hits[index] ? surfaces.atlas.cell_at(hits[index]) : -1;
            if (cell >= 0) *askers[index] = surfaces.texels.at_cell[cell];
        }
    }

    Ray ray_beyond_chart(const Texel& texel, const ivec2& tap) const {
        const FlatChart& chart = surfaces.chart_of(texel);
        const float reach = static_cast<float>(step) / chart.density;
        const vec3 along = glm::cross(vec3(chart.axes[1]), texel.normal);
        const vec3 x = glm::dot(along, along) > 0 ? glm::normalize(along) : vec3(0);
        const vec3 aside = static_cast<float>(tap.x) * x + static_cast<float>(tap.y) * glm::cross(texel.normal, x);
        return {texel.position + reach * (aside + 0.3F * texel.normal), -texel.normal, 0.6F * reach};
    }

    static float likeness_of_surface(const Texel& own, const Texel& other) {
        if (other.exposure != own.exposure) return 0;
        float facing = std::max(glm::dot(own.normal, other.normal), 0.0F);
        for (int squaring = 0; squaring < 4; ++squaring) facing *= facing;
        // On one plane or one arc the way between two points is square to their mean normal.
        const vec3 way = other.position - own.position;
        const float rise = glm::dot(way, own.normal + other.normal) / 2;
        return rise == 0 ? facing : facing * std::max(1 - 6 * rise * rise / glm::dot(way, way), 0.0F);
    }

    /// The same from both ends, so that the filter moves light about but makes and loses none.
    static vec2 likeness_of_light(const Estimate& own, const Estimate& other) {
        constexpr float tolerance = 8;  // The squared difference, in variances, at which the weight is a quarter.
        const vec2 difference = own.mean.luminances() - other.mean.luminances();
        const vec2 allowed = tolerance * (own.variance + other.variance) + 1e-30F;
        const vec2 share = allowed / (allowed + difference * difference);
        return share * share;
    }

    /// Light that is nearly the same on both sides does no harm, and needs no ray.
    bool is_walled_off(size_t index, size_t partner) const {
        const Texel& own = surfaces.texels[index];
        const Texel& other = surfaces.texels[partner];
        if (step == 1 && own.chart == other.chart && !own.divided && !other.divided) return false;
        const vec2 first = input[index].mean.luminances();
        const vec2 second = input[partner].mean.luminances();
        if (glm::all(glm::lessThanEqual(glm::max(first, second), 3.0F * glm::min(first, second)))) return false;
        return static_cast<bool>(surfaces.geometry().wall_between(own.position, other.position, own.face_normal));
    }

    Estimate filter(size_t index, const Partners& partners) const {
        const Estimate& own = input[index];
        Estimate sum = own;
        vec2 total(1);
        for (size_t tap = 0; tap < taps.size(); ++tap) {
            if (partners[tap] < 0) continue;
            const Estimate& other = input[partners[tap]];
            const float surface = likeness_of_surface(surfaces.texels[index], surfaces.texels[partners[tap]]);
            if (surface < 0.01F || is_walled_off(index, partners[tap])) continue;
            const vec2 weight = (tap < 4 ? 0.75F : 0.5F) * surface * likeness_of_light(own, other);
            sum.mean += {weight.x * other.mean.steady, weight.y * other.mean.sun};
            sum.variance += weight * weight * other.variance;
            total += weight;
        }
        // Noise falls more slowly than it would for independent taps, since each round leaves neighbours more alike.
        constexpr float correlation = 1.6F;
        const vec2 variance = sum.variance * glm::min(correlation / (total * total), 1.0F);
        return {{sum.mean.steady / total.x, sum.mean.sun / total.y}, variance};
    }
};

/// A texel whose rays all missed a bright spot believes that it has no noise. Its neighbours know better.
void share_variances(const Surfaces& surfaces, const std::vector<Estimate>& input, std::vector<Estimate>& output,
                     const Stage& stage) {
    stage.for_each(input.size(), [&](size_t index) {
        vec3 sum(input[index].variance, 1);
        for (const ivec2& tap : taps) {
            const int32_t other = surfaces.neighbour(surfaces.texels[index], tap);
            if (other >= 0) sum += vec3(input[other].variance, 1);
        }
        output[index] = {input[index].mean, vec2(sum) / sum.z};
    });
}

}  // namespace

void denoise_guided(const Surfaces& surfaces, std::vector<Estimate>& estimates, const Stage& stage) {
    std::vector<Estimate> output(estimates.size());
    share_variances(surfaces, estimates, output, stage.part(0, 0));
    std::swap(estimates, output);
    for (size_t round = 0; round < steps.size(); ++round) {
        const FilterPass pass{surfaces, estimates, steps[round]};
        const double share = 1.0 / steps.size();
        surfaces.texels.for_each_group(stage.part(round * share, (round + 1) * share), [&](size_t first, size_t end) {
            std::array<Partners, Texels::group_size> partners{};
            pass.find_partners(first, end, partners);
            for (size_t index = first; index < end; ++index)
                output[index] = pass.filter(index, partners[index - first]);
        });
        std::swap(estimates, output);
    }
}

}  // namespace gnomon::bake
