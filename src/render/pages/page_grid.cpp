#include "render/pages/page_grid.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "gnomon/shadows/fit.h"

namespace gnomon {
namespace {

// A box is 128 texels deep, and serves the receivers in 96 of them. The other 24 before and 8 behind overlap with its
// neighbours. The larger part is in front, where the depth bias moves a receiver.
constexpr float box_depth = 128;
constexpr float box_step = 96;
constexpr float box_shift = -8;

// A block's depth buffer spans this many boxes. A float resolves that range to 1/128 of a texel. Raw depth needs no
// thin boxes, so its pages are as deep as a block.
constexpr int boxes_per_view = 1024;

// The base's boxes are this many times as deep. Its 16 bits then resolve a 32nd of a texel.
constexpr int boxes_per_base_box = 16;

// Level 0's texels are the scene's size over 2 to this power. That is finer than floats can address, and it makes the
// picture independent of the scene's scale.
constexpr int levels_below_scene_size = 32;

// Soft moments keep the depth of casters up to at least this many half-boxes before the box, for the blocker search.
constexpr float soft_near_depth = -256;

// The Gaussian of soft shadows, in texels, and the radius of the disc whose penumbra it matches best.
constexpr double soft_sigma = 0.5;
constexpr double disc_per_sigma = 1.75;

// A soft look-up reads a level for penumbrae up to this many times as wide as those it serves: msm-soft's filter
// reaches 2.75 times as far, and blends into the next level over a further fifth.
constexpr double soft_reach = 3.3;
constexpr double fewest_soft_boxes = 2;

// Texels are about as fine as pixels, so there are none to hide, and pages use a narrower blur than cascades.
constexpr double sigma_share = 0.8;

/// A map holds only the first surface, so a tower's wide penumbra would erase the sharp shadow of a post that stands in
/// it. So for soft shadows a level leaves out the casters whose penumbrae belong to much coarser levels. Its view
/// begins this many boxes before a block that is as deep. Empty if the sun is so small that no view is deep enough.
std::optional<int> boxes_of_casters(double soft_radius, double sun_radius) {
    constexpr double overlap = box_depth + box_shift;  // Texels by which the view is deeper still.
    const double boxes = std::ceil((soft_reach * soft_radius / std::max(sun_radius, 1e-9) - overlap) / box_step);
    if (boxes > boxes_per_view) return {};
    return static_cast<int>(std::max(boxes, fewest_soft_boxes));
}

/// So that whole pages cover a face of a lamp's cube.
double cube_unit(double stride) {
    return std::ldexp(2 / stride, -glsl::whole_face_level);
}

int floor_divide(int value, int divisor) {
    return (value >= 0 ? value : value - divisor + 1) / divisor;
}

}  // namespace

Page Page::from_key(const ivec4& key) {
    // In unsigned numbers, since a shader that met a NaN may have asked for anything.
    const ivec2 space = ivec2(uvec2(key) + (1U << (glsl::page_index_bits - 1))) >> glsl::page_index_bits;
    const ivec2 place(uvec2(key) - (uvec2(space) << uvec2(glsl::page_index_bits)));
    return {key.w & glsl::page_level_mask,
            key.w & glsl::page_tag_mask & ~glsl::page_level_mask,
            space.y * glsl::spaces_per_row + space.x,
            key.z,
            place.y,
            place.x};
}

dmat3 page_space_from_scene(const dmat3& light_from_scene) {
    constexpr double radians = 0.2;
    return glm::mat3_cast(glm::angleAxis(radians, dvec3(0, 0, 1))) * light_from_scene;
}

dmat3 cube_from_scene() {
    constexpr double radians = 0.25;
    return glm::mat3_cast(glm::angleAxis(radians, glm::normalize(dvec3(1, 1.2, 0.9))));
}

PageGrid::PageGrid(const ShadowSettings& settings, const LightPose& light, double scene_size)
    : format(settings), pose(light) {
    const bool is_raw = format.holds_raw_depth();
    const bool soft_moments = format.technique->soft && !is_raw;
    const double sigma = soft_moments ? soft_sigma : sigma_share * shadows::widest_sigma(settings.blur);
    // Multisampling and bilinear filtering add a variance of a quarter. pcss keeps its taps within the apron.
    const double soft_radius = soft_moments ? disc_per_sigma * std::sqrt(sigma * sigma + 0.25) : format.apron - 1;
    const double stride = glsl::tile_size - 2 * format.apron;
    const double unit = pose.eye ? cube_unit(stride) : std::ldexp(scene_size, -levels_below_scene_size);
    uniforms = {.unit = static_cast<float>(unit),
                .sigma = static_cast<float>(sigma),
                .stride = static_cast<float>(stride),
                .apron = static_cast<float>(format.apron),
                .near_depth = soft_moments ? soft_near_depth : -1,
                .soft_radius = static_cast<float>(soft_radius)};
    set_boxes(is_raw ? boxes_per_view : 1);

    if (const auto held = format.technique->soft ? boxes_of_casters(soft_radius, pose.sun_radius) : std::nullopt) {
        const float block_depth = static_cast<float>(*held) * box_step;
        uniforms.caster_range = view_depth_ = 2 * block_depth + box_depth;
        if (is_raw) {
            uniforms.box_step = block_depth;
            uniforms.box_shift = box_shift - (block_depth + box_step) / 2;
            uniforms.box_depth = view_depth_;
        } else {
            boxes_per_block_ = *held;
            uniforms.near_depth = std::min(soft_near_depth, -2 * view_depth_ / box_depth);
        }
    }
    place_view();
}

PageGrid PageGrid::base() const {
    PageGrid grid = *this;
    grid.format = ShadowFormat({.layout = ShadowLayout::pages, .blur = 1});
    grid.format.resolution = format.resolution;
    grid.format.is_base = true;
    grid.mixes_casters = false;
    grid.format.apron = 2;
    const double stride = glsl::tile_size - 2 * grid.format.apron;
    grid.uniforms = {.unit = pose.eye ? static_cast<float>(cube_unit(stride)) : uniforms.unit,
                     .stride = static_cast<float>(stride),
                     .apron = static_cast<float>(grid.format.apron),
                     .near_depth = -1};
    grid.set_boxes(boxes_per_base_box);
    grid.place_view();
    return grid;
}

void PageGrid::set_boxes(int times) {
    uniforms.box_step = static_cast<float>(times) * box_step;
    uniforms.box_shift = static_cast<float>(times) * box_shift;
    uniforms.box_depth = static_cast<float>(times) * box_depth;
    boxes_per_block_ = boxes_per_view / times;
    view_depth_ = boxes_per_view * box_depth;
}

// The view ends where its last box does.
void PageGrid::place_view() {
    view_start_ = static_cast<float>(boxes_per_block_ - 1) * uniforms.box_step + uniforms.box_shift +
                  uniforms.box_depth / 2 - view_depth_;
}

bool PageGrid::operator==(const PageGrid& other) const {
    return format == other.format && mixes_casters == other.mixes_casters && pose.eye == other.pose.eye &&
           pose.light_from_scene == other.pose.light_from_scene && uniforms.unit == other.uniforms.unit &&
           uniforms.sigma == other.uniforms.sigma && view_depth_ == other.view_depth_ &&
           uniforms.caster_range == other.uniforms.caster_range;
}

ivec3 PageGrid::page_at(const dvec3& point, int level) const {
    const dvec3 pages = point / (texel_size(level) * dvec3(uniforms.stride, uniforms.stride, uniforms.box_step));
    constexpr double most = 1 << 30;  // So that any point gives an integer.
    return glm::clamp(glm::floor(pages + dvec3(0, 0, 0.5)), -most, most);
}

Bounds PageGrid::receivers_of(const Page& page) const {
    const dvec3 size = texel_size(page.level) * dvec3(uniforms.stride, uniforms.stride, uniforms.box_step);
    const dvec3 low = dvec3(page.x, page.y, page.z - 0.5) * size;
    return {low, low + size};
}

bool PageGrid::is_reached_by(const Page& page, std::span<const Bounds> casters, float widest) const {
    const Bounds box = receivers_of(page);
    const auto texel = static_cast<float>(texel_size(page.level));
    const float pad = texel * static_cast<float>(format.margin() + 1);
    return std::ranges::any_of(casters, [&](const Bounds& caster) {
        return caster.min.z <= box.max.z + texel * (uniforms.box_depth - uniforms.box_step) &&
               caster.min.x <= box.max.x + pad && caster.max.x >= box.min.x - pad && caster.min.y <= box.max.y + pad &&
               caster.max.y >= box.min.y - pad && std::max(caster.size().x, caster.size().y) <= widest * texel;
    });
}

// Blocks are centred on the origin, so that a small scene lies in one.
Page PageGrid::block_of(const Page& page) const {
    const auto first = [](int index, int count) { return floor_divide(index + count / 2, count) * count - count / 2; };
    const int across = (format.resolution - 2 * format.margin()) / stride();
    return {page.level,           page.kind, page.space, first(page.z, boxes_per_block_), first(page.y, across),
            first(page.x, across)};
}

ShadowView PageGrid::view_of(const Page& block) const {
    const double texel = texel_size(block.level);
    const double near_z = texel * (static_cast<double>(block.z) * uniforms.box_step + view_start_);
    // As `turn_to_face` in shaders/lights/page_receiver.glsl.
    const dmat3 axes(1);
    const int axis = block.face() / 2;
    const dmat3 cube_from_face(axes[(axis + 1) % 3], axes[(axis + 2) % 3],
                               block.face() % 2 == 0 ? axes[axis] : -axes[axis]);
    const Casters dynamic_casters = mixes_casters ? Casters::all : Casters::dynamic_only;
    return {.light_from_scene = pose.eye ? glm::transpose(cube_from_face) * cube_from_scene() : pose.light_from_scene,
            .corner = texel * (dvec2(block.x, block.y) * static_cast<double>(stride()) - dvec2(format.margin())),
            .texel_size = texel,
            .resolution = format.resolution,
            .near_z = near_z,
            .far_z = near_z + texel * view_depth_,
            .receiver_near_z = near_z,
            .pancakes = uniforms.caster_range == 0,
            .casters = block.is_dynamic() ? dynamic_casters : Casters::static_only,
            .sigma = uniforms.sigma,
            .lamp = pose.eye};
}

ivec2 PageGrid::corner_in_view(const Page& page) const {
    const Page block = block_of(page);
    return ivec2(page.x - block.x, page.y - block.y) * stride() + format.margin();
}

float PageGrid::box_centre(const Page& page) const {
    const float texels = static_cast<float>(page.z - block_of(page).z) * uniforms.box_step + uniforms.box_shift;
    return (texels - view_start_) / view_depth_;
}

float PageGrid::depth_scale() const {
    return 2 * view_depth_ / uniforms.box_depth;
}

}  // namespace gnomon
