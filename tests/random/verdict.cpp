#include "verdict.h"

#include <algorithm>

#include "measure/score.h"
#include "scene/light/lights.h"

namespace gnomon::test {
namespace {

constexpr float least_cosine = 0.15F;  // With less, the light adds little whatever its visibility.
constexpr float most_difference = 0.25F;

/// N·L, or 0 where the light does not reach.
float light_cosine(const Frame& frame, const SeenPoint& point, const vec3& normal) {
    const Light& light = *shown_light(frame);
    const dvec3 axis = glm::normalize(light.direction);
    if (light.type == LightType::directional) return glm::dot(normal, -vec3(axis));
    const dvec3 travel = glm::normalize(dvec3(point.position) + frame.scene->origin - light.position);
    const vec2 cone = cone_scale_and_offset(light);
    constexpr double dimmest = 0.1;
    return glm::dot(travel, axis) * cone.x + cone.y > dimmest ? glm::dot(normal, -vec3(travel)) : 0;
}

/// 1 if too bright, -1 if too dark. The sky is no excuse for light, but a pixel that shows some of it is not judged.
int fault_at(const vec3& seen, const Truth& truth, ivec2 pixel, int radius) {
    vec3 least(1), most(0);
    const ivec2 low = glm::max(pixel - radius, 0), high = glm::min(pixel + radius, truth.visibility.size() - 1);
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            if (!truth.surfaces.at(x, y) && std::max(std::abs(x - pixel.x), std::abs(y - pixel.y)) > 1) continue;
            const vec3 color = truth.color(y * truth.visibility.width + x);
            least = glm::min(least, color);
            most = glm::max(most, color);
        }
    }
    if (glm::any(glm::greaterThan(seen, most + most_difference)) || glm::any(glm::isnan(seen))) return 1;
    return glm::any(glm::lessThan(seen, least - most_difference)) ? -1 : 0;
}

/// Clears the patch, with its diagonal neighbours, and counts it.
int take_patch(Image<int>& faults, ivec2 start) {
    const int kind = std::exchange(faults.at(start.x, start.y), 0);
    std::vector<ivec2> patch{start};
    for (size_t done = 0; done < patch.size(); ++done) {
        for (int side = 0; side < 9; ++side) {
            const ivec2 next = glm::clamp(patch[done] + ivec2(side % 3, side / 3) - 1, ivec2(0), faults.size() - 1);
            if (faults.at(next.x, next.y) != kind) continue;
            faults.at(next.x, next.y) = 0;
            patch.push_back(next);
        }
    }
    return static_cast<int>(patch.size());
}

}  // namespace

Verdict judge(const Image<vec4>& seen, const Truth& truth, const Frame& frame, int blur, double blur_metres) {
    Verdict verdict{.picture = Image<vec4>({3 * seen.width, seen.height})};
    Image<int> faults(seen.size());
    double error = 0, judged = 0;
    const Viewpoint& view = frame.viewpoint;
    for (int y = 0; y < seen.height; ++y) {
        for (int x = 0; x < seen.width; ++x) {
            const std::optional<SeenPoint>& point = truth.surfaces.at(x, y);
            const float cosine = point ? light_cosine(frame, *point, point->normal) : 0;
            const vec3 right = truth.color(y * seen.width + x);
            if (cosine >= least_cosine) {
                const double pixel_size = 2 * view.half_size.y * (view.orthographic ? 1 : point->depth) / seen.height;
                // A texel stretches along the face, whichever way its normals are bent.
                const float flatter = std::min(cosine, std::abs(light_cosine(frame, *point, point->face_normal)));
                const double radius =
                    std::clamp(std::max(blur * 0.7 / flatter, blur_metres / pixel_size), 1.0 * blur, 12.0);
                const vec3 difference = glm::abs(vec3(seen.at(x, y)) - right);
                if (!(std::max({difference.r, difference.g, difference.b}) <= most_difference))
                    faults.at(x, y) = fault_at(seen.at(x, y), truth, {x, y}, static_cast<int>(std::lround(radius)));
                error += grey_of(difference);
                ++judged;
            }
            verdict.picture.at(x, y) = seen.at(x, y);
            verdict.picture.at(x + seen.width, y) = vec4(right, 1);
            verdict.picture.at(x + 2 * seen.width, y) =
                heat_color(grey_of(right), faults.at(x, y), cosine >= least_cosine);
        }
    }
    // A picture that shows few lit surfaces has no mean worth judging.
    constexpr double least_share = 0.2;
    verdict.error = 100 * error / std::max(judged, least_share * faults.pixels.size());
    for (int y = 0; y < seen.height; ++y) {
        for (int x = 0; x < seen.width; ++x) {
            const int kind = faults.at(x, y);
            if (const int size = kind != 0 ? take_patch(faults, {x, y}) : 0; size > verdict.patch) {
                verdict.patch = size;
                verdict.is_bright = kind > 0;
            }
        }
    }
    return verdict;
}

}  // namespace gnomon::test
