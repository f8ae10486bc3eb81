#include "render/shadows/pages/page_grid.h"

#include "render/shadows/cascades.h"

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

// Level 0's texels are the scene's size over 2 to this power. That is finer than floats can address, and it makes the
// picture independent of the scene's scale.
constexpr int levels_below_scene_size = 32;

// Soft shadows keep the depth of casters up to this many half-boxes before the box, for the blocker search. A caster
// that is farther away has a penumbra that belongs to a coarser level, unless the sun is smaller than about 0.02°.
constexpr float soft_near_depth = -256;
constexpr float soft_sigma = 0.9F;

int floor_divide(int value, int divisor) {
    return (value >= 0 ? value : value - divisor + 1) / divisor;
}

}  // namespace

PageGrid::PageGrid(const ShadowFormat& shadow_format, const ShadowSettings& settings, const dmat3& rotation,
                   double scene_size)
    : format(shadow_format), light_from_scene(rotation) {
    const bool soft_moments = format.technique->soft && !format.holds_raw_depth();
    const float boxes = format.holds_raw_depth() ? boxes_per_view : 1;
    const float sigma = getenv("XS")   ? atof(getenv("XS"))
                        : soft_moments ? soft_sigma
                                       : static_cast<float>(widest_sigma(settings.blur));
    // A disc spreads an edge as widely as a Gaussian of half its radius. Multisampling and bilinear filtering add a
    // variance of a quarter. pcss keeps its taps, and their bilinear footprint, within the apron.
    const float soft_radius =
        soft_moments ? 2 * std::sqrt(sigma * sigma + 0.25F) : static_cast<float>(format.apron - 1);
    uniforms = {.unit = static_cast<float>(std::ldexp(scene_size, -levels_below_scene_size)),
                .sigma = sigma,
                .stride = static_cast<float>(glsl::tile_size - 2 * format.apron),
                .apron = static_cast<float>(format.apron),
                .box_step = boxes * box_step,
                .box_shift = boxes * box_shift,
                .box_depth = boxes * box_depth,
                .near_depth = soft_moments ? soft_near_depth : -1,
                .soft_radius = soft_radius};
}

bool PageGrid::operator==(const PageGrid& other) const {
    return format == other.format && light_from_scene == other.light_from_scene &&
           uniforms.unit == other.uniforms.unit && uniforms.sigma == other.uniforms.sigma;
}

int PageGrid::boxes_per_block() const {
    return format.holds_raw_depth() ? 1 : boxes_per_view;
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

bool PageGrid::is_reached_by(const Page& page, const Bounds& caster) const {
    const Bounds box = receivers_of(page);
    const auto texel = static_cast<float>(texel_size(page.level));
    const float pad = texel * static_cast<float>(format.margin() + 1);
    return caster.min.z <= box.max.z + texel * (uniforms.box_depth - uniforms.box_step) &&
           caster.min.x <= box.max.x + pad && caster.max.x >= box.min.x - pad && caster.min.y <= box.max.y + pad &&
           caster.max.y >= box.min.y - pad;
}

// Blocks are centred on the origin, so that a small scene lies in one.
Page PageGrid::block_of(const Page& page) const {
    const auto first = [](int index, int count) { return floor_divide(index + count / 2, count) * count - count / 2; };
    const int across = (format.resolution - 2 * format.margin()) / stride();
    return {page.level, page.dynamic_only, first(page.z, boxes_per_block()), first(page.y, across),
            first(page.x, across)};
}

ShadowView PageGrid::view_of(const Page& block) const {
    const double texel = texel_size(block.level);
    const int middle_box = block.z + boxes_per_block() / 2;
    const double near_z =
        texel * (static_cast<double>(middle_box) * uniforms.box_step + boxes_per_view * (box_shift - box_depth / 2));
    return {.light_from_scene = light_from_scene,
            .corner = texel * (dvec2(block.x, block.y) * static_cast<double>(stride()) - dvec2(format.margin())),
            .texel_size = texel,
            .resolution = format.resolution,
            .near_z = near_z,
            .far_z = near_z + texel * boxes_per_view * box_depth,
            .receiver_near_z = near_z,
            .casters = block.dynamic_only ? Casters::dynamic_only : Casters::all,
            .sigma = uniforms.sigma};
}

ivec2 PageGrid::corner_in_view(const Page& page) const {
    const Page block = block_of(page);
    return ivec2(page.x - block.x, page.y - block.y) * stride() + format.margin();
}

float PageGrid::box_centre(const Page& page) const {
    const int from_middle = page.z - block_of(page).z - boxes_per_block() / 2;
    const float texels =
        static_cast<float>(from_middle) * uniforms.box_step + uniforms.box_shift - boxes_per_view * box_shift;
    return 0.5F + texels / (boxes_per_view * box_depth);
}

float PageGrid::depth_scale() const {
    return 2.0F * static_cast<float>(boxes_per_block());
}

}  // namespace gnomon
