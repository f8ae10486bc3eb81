#include "render/lamps/lamp_marking.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "core/parallel.h"

namespace gnomon {
namespace {

constexpr float lamp_lod_slack = 0.002F;  // The shaders' log2 may differ from this one.

/// The least and the most that a quantity can be within a sphere.
struct Interval {
    float low;
    float high;
};

/// A range of pages on one level, with the casters that it is marked for.
struct PageRange {
    int level = 0;
    ivec3 low{0};
    ivec3 high{-1};
    bool statics = false;
    bool dynamics = false;
    bool operator==(const PageRange&) const = default;
};

/// Marks the pages of one lamp. It bounds what shaders/lamps/lamp_receiver.glsl computes for each point.
class LampMarker {
public:
    LampMarker(const LampMarking& marking, const glsl::LampUniforms& uniforms, const Lamp& lamp, size_t most_pages)
        : frame_(marking.frame),
          view_(frame_.cascade_viewpoint.value_or(frame_.viewpoint)),
          grid_(marking.grids.of(lamp.pose)),
          shared_(uniforms),
          lamp_(lamp),
          light_(lamp.uniforms),
          bias_texels_(static_cast<float>(std::abs(biases_of(frame_.shadow).normal_bias))),
          most_pages_(most_pages) {
        for (int face = 0; face < lamp.pose.face_count(); ++face) {
            const ShadowView space = lamp.pose.facing(face);
            rotations_[face] = space.light_from_scene;
            for (const Cluster& cluster : marking.dynamics.clusters()) {
                const Bounds box = cluster.casts_shadows ? space.light_space_bounds(cluster.bounds) : Bounds{};
                if (!box.empty()) dynamic_casters_[face].push_back(box);
            }
        }
    }

    void mark(const ReceiverSphere& sphere) {
        const dvec3 from_eye = dvec3(sphere.centre) - view_.eye;
        const Interval view_depth = around(glm::dot(from_eye, view_.forward), sphere.radius);
        choose_casters(view_depth, sphere.may_be_dynamic);
        if ((!statics_ && !dynamics_) || is_full()) return;

        const Interval to_eye = around(glm::length(from_eye), sphere.radius);
        const Interval to_lamp = around(glm::distance(sphere.centre, light_.position), sphere.radius);
        const Interval texel{texel_size(to_eye.low, to_lamp.low, view_depth.low),
                             texel_size(to_eye.high, to_lamp.high, view_depth.high)};
        const float width =
            lamp_.pose.eye ? std::min(texel.high, glsl::widest_texel(shared_, to_lamp.high)) : texel.high;
        const float lift =
            std::min(sphere.lift, glsl::most_lift * width) + (glsl::grazing_lift_texels + bias_texels_) * width;
        const float radius = sphere.radius + lift;
        if (!lamp_.pose.eye) return mark_directional(sphere.centre, radius, texel);
        const Interval distance{std::max(to_lamp.low - lift, shared_.near_plane),
                                std::max(std::min(to_lamp.high, lamp_.pose.eye->range) + lift, 2 * shared_.near_plane)};
        for (int face = 0; face < glsl::cube_faces; ++face)
            mark_face(face, rotations_[face] * (sphere.centre - light_.position), radius, distance, texel);
    }

    std::vector<Page> sorted_pages() const {
        std::vector<Page> pages(marked_.begin(), marked_.end());
        std::ranges::sort(pages);
        return pages;
    }

private:
    static constexpr int remembered_levels = 16;

    static Interval around(double centre, float radius) {
        return {static_cast<float>(centre - radius), static_cast<float>(centre + radius)};
    }

    bool is_full() const { return marked_.size() > most_pages_; }

    /// A page of dynamic casters is left out where none can be, and then reads as lit.
    void mark_dynamic(const Page& page) {
        if (!considered_.insert(page).second) return;
        const auto reaches = [&](const Bounds& caster) { return grid_.is_reached_by(page, caster); };
        if (std::ranges::any_of(dynamic_casters_[face_of(page)], reaches)) marked_.insert(page);
    }

    /// As `lamp_visibility` in shaders/forward/lamps.glsl.
    void choose_casters(Interval view_depth, bool may_be_dynamic) {
        statics_ = dynamics_ = true;
        if (light_.follows_mask_mode == 0) return;
        const ShadowSettings& settings = frame_.shadow;
        const MaskMode mode = frame_.shadowmask.mode;
        constexpr double slack = 0.999;  // The shaders' fade has a least width.
        const bool may_fade = view_depth.high >= slack * settings.max_distance * (1 - settings.fade);
        const bool mask_counts =
            frame_.view == View::shadowmask || (mode == MaskMode::distance ? may_fade : mode != MaskMode::off);
        const bool may_lack_mask = light_.mask_id < 0 || lamp_.mask_has_gaps || may_be_dynamic;
        const bool is_realtime =
            mode != MaskMode::baked_only && mode != MaskMode::always && view_depth.low <= settings.max_distance;
        statics_ = is_realtime || (mask_counts && may_lack_mask);
        dynamics_ = mode != MaskMode::baked_only &&
                    view_depth.low <= std::max(settings.max_distance, settings.dynamic_distance);
    }

    float texel_size(float distance_to_eye, float distance_to_lamp, float view_depth) const {
        const float mask_share = glsl::mask_share_at(view_depth, static_cast<float>(frame_.shadow.max_distance),
                                                     static_cast<float>(frame_.shadow.fade));
        return glsl::lamp_texel_size(shared_, distance_to_eye, distance_to_lamp * light_.dimness_per_metre,
                                     light_.follows_mask_mode != 0 ? mask_share : 0);
    }

    /// The finest and the coarsest level that are read, for texel sizes and a widest penumbra in light space.
    ivec2 levels_for(Interval texel, float penumbra) const {
        const glsl::PageUniforms& pages = grid_.uniforms;
        const bool is_directional = !lamp_.pose.eye;
        const float least = glsl::lamp_lod(texel.low / pages.unit * (1 - lamp_lod_slack), is_directional);
        const float most = glsl::lamp_lod(texel.high / pages.unit * (1 + lamp_lod_slack), is_directional);
        ivec2 levels(least, most + glsl::level_blend);
        if (grid_.format.technique->soft) {
            const float lod = std::log2(std::max(penumbra / (pages.soft_radius * pages.unit), 1.0F));
            levels.y = std::max(levels.y, static_cast<int>(lod + lamp_lod_slack) + 1);
        }
        return levels;
    }

    void mark_directional(const vec3& scene_centre, float radius, Interval texel) {
        const dvec3 centre = lamp_.pose.light_from_scene * dvec3(scene_centre);
        const auto drop = static_cast<float>(centre.z + radius - light_.nearest_z);
        const ivec2 levels = levels_for(texel, std::min(light_.radius * drop, light_.widest_penumbra));
        for (int level = levels.x; level <= levels.y; ++level) {
            const double pad = radius + grid_.texel_size(level);  // One texel covers the shaders' rounding.
            mark_box(0, level, centre - pad, centre + pad);
        }
    }

    double z_at(double distance, double texel_width) const {
        const double z = std::log(std::max(distance, glsl::nearest_texel_share * texel_width)) - light_.origin_z;
        return std::max<double>(z, light_.nearest_z);
    }

    /// `centre` is the sphere's, from the lamp and turned to the face.
    void mark_face(int face, const vec3& centre, float radius, Interval distance, Interval texel) {
        const Interval axial{std::max({centre.z, std::abs(centre.x), std::abs(centre.y)}) - radius, centre.z + radius};
        if (axial.low > axial.high || axial.high < 0) return;
        const float front = std::max(axial.low, shared_.near_plane);
        const float back = std::max(axial.high, shared_.near_plane);
        const vec2 low = glm::min((vec2(centre) - radius) / front, (vec2(centre) - radius) / back) + 1.0F;
        const vec2 high = glm::max((vec2(centre) + radius) / front, (vec2(centre) + radius) / back) + 1.0F;
        const double farthest_z = z_at(distance.high, texel.high);

        constexpr float most_stretch = 2.28F;  // 3 to the power 3/4, at a face's corner.
        const float blocker =
            std::max(std::exp(light_.nearest_z + light_.origin_z), glsl::nearest_blocker_share * distance.low);
        const float penumbra = std::min(most_stretch * light_.radius / blocker, glsl::widest_lamp_penumbra);
        const ivec2 levels = levels_for({texel.low / back, texel.high / front}, penumbra);
        for (int level = levels.x; level <= levels.y; ++level) {
            const double pad = grid_.texel_size(level);
            // Points so near the lamp that they want texels over 2^0.5 times this level's never read it.
            const double first_read = level < glsl::whole_face_level ? texel.low / (1.5 * pad) : 0;
            const auto on_face = [](const dvec2& place) {
                return glm::clamp(place, 0.0, double{glsl::last_face_position});
            };
            mark_box(face, level,
                     {on_face(dvec2(low) - pad), z_at(std::max<double>(distance.low, first_read), texel.low) - pad},
                     {on_face(dvec2(high) + pad), farthest_z + pad});
        }
    }

    void mark_box(int face, int level, const dvec3& low, const dvec3& high) {
        const PageRange box{level, grid_.page_at(low, level), grid_.page_at(high, level), statics_,
                            dynamics_ && !dynamic_casters_[face].empty()};
        // Neighbouring spheres mostly mark the same pages.
        if (std::exchange(last_marked_[face][level % remembered_levels], box) == box) return;
        Page page{.level = level, .space = light_.first_space + face};
        for (page.z = box.low.z; page.z <= box.high.z && !is_full(); ++page.z) {
            for (page.y = box.low.y; page.y <= box.high.y && !is_full(); ++page.y) {
                for (page.x = box.low.x; page.x <= box.high.x; ++page.x) {
                    page.dynamic_only = false;
                    if (box.statics) marked_.insert(page);
                    page.dynamic_only = true;
                    if (box.dynamics) mark_dynamic(page);
                }
            }
        }
    }

    const Frame& frame_;
    Viewpoint view_;
    const PageGrid& grid_;
    const glsl::LampUniforms& shared_;
    const Lamp& lamp_;
    const glsl::LightUniforms& light_;
    float bias_texels_;
    size_t most_pages_;
    std::array<mat3, glsl::cube_faces> rotations_{};
    std::array<std::vector<Bounds>, glsl::cube_faces> dynamic_casters_;  // In each face's light space.

    bool statics_ = true;  // Which casters' pages the present sphere reads.
    bool dynamics_ = true;
    std::array<std::array<PageRange, remembered_levels>, glsl::cube_faces> last_marked_{};
    std::unordered_set<Page, PageHash> marked_;
    std::unordered_set<Page, PageHash> considered_;  // By `mark_dynamic`.
};

}  // namespace

std::vector<std::vector<Page>> mark_lamp_pages(const LampMarking& marking, const glsl::LampUniforms& uniforms,
                                               size_t most_pages) {
    const CulledLamps& culled = marking.culled;
    std::vector<std::vector<Page>> pages(marking.lamps.size());
    parallel_for(pages.size(), [&](size_t index) {
        const Lamp& lamp = marking.lamps[index];
        if (!lamp.has_maps() || (!lamp.is_unbounded() && culled.reached[index].empty())) return;
        LampMarker marker(marking, uniforms, lamp, most_pages);
        if (lamp.is_unbounded()) {
            for (const ReceiverSphere& sphere : culled.spheres) marker.mark(sphere);
        }
        for (const int sphere : culled.reached[index]) marker.mark(culled.spheres[sphere]);
        pages[index] = marker.sorted_pages();
    });
    return pages;
}

}  // namespace gnomon
