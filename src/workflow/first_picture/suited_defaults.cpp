#include "workflow/first_picture/suited_defaults.h"

#include <algorithm>
#include <numeric>

#include "core/significant_digits.h"
#include "scene/ground.h"
#include "scene/light/lights.h"
#include "workflow/first_picture/first_light.h"
#include "workflow/first_picture/framing.h"
#include "workflow/first_picture/shape.h"

namespace gnomon {
namespace {

constexpr double clear_sun_intensity = 7;  // Under the default sky, its shadows are a fifth as bright as its light.

double static_area_within(const Scene& scene, const Bounds& bounds) {
    double area = 0;
    for (const MeshInstance& instance : scene.static_instances) {
        const Mesh mesh = placed_static_mesh(scene, instance);
        for (const uvec3& triangle : mesh.triangles) {
            const auto corner = [&](int index) {
                return dvec3(glm::clamp(mesh.positions[triangle[index]], bounds.min, bounds.max));
            };
            area += glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
        }
    }
    return area;
}

void suit_bake(BakeSettings& bake, const Scene& scene, const Bounds& subject) {
    const double area = static_area_within(scene, subject);
    if (area == 0) return;
    const double texels = std::clamp(8.0 * static_cast<double>(scene.triangle_count), 1e5, 6e5);
    bake.texels_per_metre = to_significant_digits(std::sqrt(texels / area), 2);
    if (subject.diagonal() < scene.bounds.diagonal()) bake.max_texels /= 2;  // The plain takes what is left.
}

class FirstPicture {
public:
    FirstPicture(SceneDescription& description, const Scene& scene)
        : description_(description),
          scene_(scene),
          rays_(scene),
          subject_(subject_of(scene)),
          framed_(without_strays(scene, subject_)) {}

    std::vector<Hint> suit(bool may_add_ground) {
        const bool is_whole = subject_.diagonal() >= scene_.bounds.diagonal();
        const ModelShape shape = shape_of(rays_, framed_);
        const bool is_object = is_whole && shape.is_object;

        const auto [turn, height] = side_with_most_detail();
        const bool adds_sun = suit_sun(turned({0.5, -0.7, -0.4}, turn));
        if (shape.inside) add_inside_camera(*shape.inside, adds_sun);
        description_.cameras.push_back(overview(turn, height, is_object && may_add_ground));
        suit_exposure(is_object);
        suit_shadow_distance();
        suit_bake(description_.bake, scene_, subject_);
        if (is_object && may_add_ground) add_ground();
        return hints_for(scene_, rays_.meshes(), {is_object, {}, shape.units_per_metre});
    }

private:
    static dvec3 turned(const dvec3& direction, double turn) {
        const double cosine = std::round(std::cos(turn)), sine = std::round(std::sin(turn));
        return {cosine * direction.x + sine * direction.z, direction.y, cosine * direction.z - sine * direction.x};
    }

    Viewpoint view_of(const Camera& camera) const { return viewpoint_of(camera, scene_, description_.capture.size); }

    Camera box_overview(double turn, double height) const {
        const Camera camera{.name = "overview", .position = turned({0.55, height, 1}, turn), .fov = 40};
        const std::array<dvec3, 8> corners = corners_of(framed_);
        return tight_framing(camera, std::vector<vec3>(corners.begin(), corners.end()), scene_,
                             description_.capture.size);
    }

    /// A whole number of right angles about Y, and the eye's height for `box_overview`. Most models face +Z and look
    /// best from a little above, so another view must show clearly more.
    std::pair<double, double> side_with_most_detail() const {
        constexpr double usual_height = 0.5, unusual_side = 0.6, unusual_height = 0.65;
        std::pair best(0.0, usual_height);
        double most = 0;
        for (const double height : {usual_height, 1.7, 0.15}) {
            for (const int quarter : {0, 3, 1, 2}) {
                const double turn = glm::radians(90.0 * quarter);
                const double merit = rays_.detail_seen_from(view_of(box_overview(turn, height))) *
                                     (quarter == 0 ? 1 : unusual_side) * (height == usual_height ? 1 : unusual_height);
                if (merit > most) best = {turn, height};
                most = std::max(most, merit);
            }
        }
        return best;
    }

    /// Returns whether it adds one. A file's own sun may have any brightness, and the sky follows it.
    bool suit_sun(const dvec3& direction) {
        std::vector<Light>& lights = description_.lights;
        const Light* own = find_sun(lights);
        if (own != nullptr && own->is_sky_sun.is_set) return false;
        if (own == nullptr || own->intensity * luminance(own->color) == 0) {
            lights.insert(lights.begin(), {.name = "sun", .direction = direction, .intensity = clear_sun_intensity});
            return true;
        }
        const double stops = std::clamp(std::round(std::log2(own->intensity / clear_sun_intensity)), -30.0, 30.0);
        description_.sky.color *= std::exp2(stops);
        return false;
    }

    void add_inside_camera(const InsideView& view, bool may_turn_sun) {
        const Camera camera{.name = "inside",
                            .position = scene_.origin + dvec3(view.eye),
                            .target = scene_.origin + dvec3(view.target)};
        std::vector<Camera>& cameras = description_.cameras;
        const std::vector<SurfaceHit> seen = rays_.seen_from(view_of(cameras.empty() ? camera : cameras.front()));
        const std::vector<Light> before = description_.lights;
        if (const auto direction = may_turn_sun ? sun_that_reaches(rays_, seen) : std::nullopt) {
            description_.lights.front().direction = *direction;
        }
        const std::vector<float> light = sorted_luminances(rays_, seen, description_, scene_.origin);
        if (!light.empty() && light[light.size() / 2] > 0) cameras.push_back(camera);  // A sealed room is black.
        if (cameras.empty()) description_.lights = before;  // The first view will be from outside.
    }

    /// Shows every vertex in the subject, and with a ground their shadows too.
    Camera overview(double turn, double height, bool has_ground) const {
        std::vector<vec3> points;
        for (const Mesh* mesh : rays_.meshes()) {
            for (const vec3& position : mesh->positions)
                points.push_back(glm::clamp(position, framed_.min, framed_.max));
        }
        constexpr int moments = 8;
        for (int moment = 1; scene_.period > 0 && moment < moments; ++moment) {
            for (const Mesh& mesh : dynamic_meshes_at(scene_, scene_.period * moment / moments))
                points.insert(points.end(), mesh.positions.begin(), mesh.positions.end());
        }
        const vec3 travel = glm::normalize(find_sun(description_.lights)->direction);
        constexpr float lowest_sun = -0.5F;  // A lower one's shadows would leave the model small.
        for (size_t index = 0, count = points.size(); has_ground && travel.y < lowest_sun && index < count; ++index) {
            points.push_back(points[index] + travel * ((scene_.bounds.min.y - points[index].y) / travel.y));
        }
        return tight_framing(box_overview(turn, height), points, scene_, description_.capture.size);
    }

    /// In quarters of a stop. The limits are luminances after the exposure.
    void suit_exposure(bool is_object) {
        constexpr double mean_limit = 0.3, dim_mean = 0.17, highlight = 0.65, sunlit_grey_limit = 0.35;
        const std::vector<SurfaceHit> seen = rays_.seen_from(view_of(description_.cameras.front()));
        const std::vector<float> light = sorted_luminances(rays_, seen, description_, scene_.origin);
        const Light& sun = *find_sun(description_.lights);
        const double sunlit_grey =
            ground_albedo * luminance(0.75 / pi * sun.intensity * sun.color + description_.sky.color);
        double factor = sunlit_grey_limit / sunlit_grey;
        if (!light.empty() && light[light.size() * 9 / 10] > 0) {
            // The brightest tenth may be patches of sun in a dark room, and gets a stop more. The top 3% may be lamps.
            const auto bulk = std::span(light).first(light.size() * 9 / 10 + 1);
            const double mean = std::accumulate(bulk.begin(), bulk.end(), 0.0) / static_cast<double>(bulk.size());
            const double by_highlights = highlight / std::max(bulk.back(), light[light.size() * 97 / 100] / 2);
            // A dark object stays dark beside its ground. A dark place is brightened.
            factor = is_object ? std::min(factor, by_highlights)
                               : std::clamp(by_highlights, 0.5 * dim_mean / mean, mean_limit / mean);
        }
        if (std::isfinite(factor))
            description_.render.exposure = std::clamp(std::round(4 * std::log2(factor)) / 4, -60.0, 60.0);
    }

    void suit_shadow_distance() {
        const Viewpoint view = view_of(description_.cameras.front());
        double reach = 0.1 * subject_.diagonal();
        for (const dvec3& corner : corners_of(subject_)) reach = std::max(reach, view.project(corner).z);
        // By the default fade, so that setting another does not move the distance too.
        description_.shadow.max_distance = to_significant_digits(reach / (1 - ShadowSettings{}.fade), 2);
    }

    void add_ground() {
        description_.models.push_back(ground_under(scene_.bounds, scene_.origin, description_.bake.texels_per_metre));
    }

    SceneDescription& description_;
    const Scene& scene_;
    SceneRays rays_;
    Bounds subject_;
    Bounds framed_;
};

}  // namespace

std::vector<Hint> suit_to_bare_model(SceneDescription& description, const Scene& scene, const SkySun* sky_sun,
                                     bool may_add_ground) {
    if (sky_sun == nullptr) return FirstPicture(description, scene).suit(may_add_ground);
    // The light meter knows only lights and a uniform sky, so those stand in for the image meanwhile.
    const SkySettings sky = description.sky;
    description.lights.push_back(light_of(*sky_sun, sky));
    description.sky.color = sky_sun->mean_of_rest * sky.intensity;
    description.sky.intensity = 1;
    std::vector<Hint> hints = FirstPicture(description, scene).suit(may_add_ground);
    description.lights.pop_back();
    description.sky = sky;
    return hints;
}

}  // namespace gnomon
