#include "render/culling/occlusion_buffer.h"

#include <algorithm>

#include "render/culling/depth_blocks.h"
#include "render/scene/box_maths.h"

namespace gnomon {
namespace {

constexpr auto block_side = static_cast<float>(glsl::occlusion_block_size);
constexpr float snapping = 0.1F;  // Pixels by which the rasteriser may move a vertex, generously.

/// Those that a range of pixel coordinates touches within the scissor.
gl::Rectangle blocks_under(const vec2& low, const vec2& high, const gl::Rectangle& scissor) {
    const vec2 first = glm::max(vec2(scissor.low), low - snapping);
    const vec2 last = glm::min(vec2(scissor.high) - 0.01F, high + snapping);  // Samples lie all over a pixel.
    if (first.x > last.x || first.y > last.y) return {};
    return {first / block_side, ivec2(last / block_side) + 1};
}

/// The least value of `dot(gradient, point - origin)` over each block, as a linear function of the block's indices.
vec3 least_over_blocks(const vec2& gradient, const vec2& origin) {
    const vec2 first = glm::min(-snapping * gradient, (block_side + snapping) * gradient);
    return {block_side * gradient, first.x + first.y - glm::dot(gradient, origin)};
}

/// The first and the last block of a row that are not wholly outside an edge.
vec2 blocks_inside(const std::array<vec3, 3>& edges, const gl::Rectangle& blocks, int row) {
    vec2 range(blocks.low.x, blocks.high.x - 1);
    for (const vec3& edge : edges) {
        const float rest = edge.y * static_cast<float>(row) + edge.z;
        if (edge.x < 0) range[0] = std::max(range[0], -rest / edge.x);
        if (edge.x > 0) range[1] = std::min(range[1], -rest / edge.x);
    }
    return range;
}

}  // namespace

OcclusionBuffer::OcclusionBuffer(const View& view)
    : view_(view), farthest_((view.size - 1) / glsl::occlusion_block_size + 1, -infinity) {
    const vec2 half = vec2(view.size) / 2.0F;
    const mat4 pixel_from_clip(half.x, 0, 0, 0, 0, half.y, 0, 0, 0, 0, view.reversed ? -1 : 1, 0, half.x, half.y, 0, 1);
    pixel_from_eye_ = pixel_from_clip * view.projection.clip_from_eye;
}

void OcclusionBuffer::include(const gl::Rectangle& box, float farthest) {
    gl::for_each_in(blocks_under(vec2(box.low) + 0.5F, vec2(box.high) - 0.5F, whole()), [&](ivec2 block) {
        farthest_.at(block.x, block.y) = std::max(farthest_.at(block.x, block.y), farthest);
    });
}

void OcclusionBuffer::read(PassContext& context, const gl::Texture& depth, int layer) {
    constexpr int side = glsl::image_group_side;
    const auto square_at = [&](ivec2 first) { return gl::Rectangle{first, glm::min(first + side, farthest_.size())}; };
    std::vector<ivec2> squares;
    gl::for_each_in({ivec2(0), (farthest_.size() + side - 1) / side}, [&](ivec2 square) {
        bool matters = false;
        gl::for_each_in(square_at(side * square),
                        [&](ivec2 block) { matters |= farthest_.at(block.x, block.y) > -infinity; });
        if (matters) squares.push_back(side * square);
    });
    if (squares.empty()) return;
    constexpr int groups_per_row = 16;  // One dimension may have no more than 65,535.
    const GLuint rows = groups_for(static_cast<int>(squares.size()), groups_per_row);
    squares.resize(size_t{rows} * groups_per_row, squares.back());

    std::vector<float> values(squares.size() * side * side);
    gl::Buffer tile_origins("squares of blocks");
    gl::Buffer max_depths("farthest depths");
    tile_origins.upload(squares);
    max_depths.upload(values, GL_STREAM_READ);
    tile_origins.bind(GL_SHADER_STORAGE_BUFFER, glsl::tiles_buffer);
    max_depths.bind(GL_SHADER_STORAGE_BUFFER, glsl::result_buffer);
    gl::Defines defines = bind_drawn_depth(context, depth);
    context.programs.use({{"culling/farthest_depth.comp"}, defines.set("REVERSED", view_.reversed)});
    glUniform3i(0, view_.size.x - 1, view_.size.y - 1, layer);
    glDispatchCompute(groups_per_row, rows, 1);
    max_depths.read(values);
    glBindTextures(0, 1, nullptr);

    for (size_t index = 0; index < squares.size(); ++index) {
        gl::for_each_in(square_at(squares[index]), [&](ivec2 block) {
            const ivec2 within = block - squares[index];
            float& farthest = farthest_.at(block.x, block.y);
            farthest = std::min(farthest, values[(index * side + within.y) * side + within.x]);
        });
    }
}

vec4 OcclusionBuffer::project(const vec3& point) const {
    const vec4 clip = pixel_from_eye_ * vec4(point - view_.projection.eye, 1);
    return {vec3(clip) * (1 / clip.w), clip.w};
}

float OcclusionBuffer::with_slack(float depth) const {
    // A light's casters before the near plane are flattened onto it.
    return view_.reversed ? depth - view_.slack * (std::abs(depth) + 1e-4F) : std::max(depth - view_.slack, 0.0F);
}

bool OcclusionBuffer::may_show(const vec2& low, const vec2& high, float nearest, const gl::Rectangle& scissor) const {
    const gl::Rectangle blocks = blocks_under(low, high, scissor);
    const float depth = with_slack(nearest);
    for (int y = blocks.low.y; y < blocks.high.y; ++y) {
        for (int x = blocks.low.x; x < blocks.high.x; ++x) {
            if (depth < farthest_.at(x, y)) return true;
        }
    }
    return false;
}

bool OcclusionBuffer::may_show(const Bounds& box) const {
    Bounds projected;
    for (const dvec3& corner : corners_of(box.min, box.max)) {
        const vec4 point = project(corner);
        if (point.w <= 0) return true;
        projected.add(vec3(point));
    }
    return may_show(vec2(projected.min) - 1.0F, vec2(projected.max) + 1.0F, projected.min.z, whole());
}

bool OcclusionBuffer::may_show(const Triangle& triangle, Winding winding, const gl::Rectangle& scissor) const {
    const vec4 first = project(triangle[0]), second = project(triangle[1]), third = project(triangle[2]);
    if (std::min({first.w, second.w, third.w}) <= 0) return winding != Winding::clockwise;
    const vec3 a = first, b = second, c = third;
    const vec3 least = glm::min(a, glm::min(b, c));
    const vec3 greatest = glm::max(a, glm::max(b, c));

    // Floats are too coarse for the winding, the edges and the plane of a very thin or a very large triangle.
    constexpr float thinnest = 0.02F, largest = 16384;  // Pixels.
    const vec3 normal = glm::cross(b - a, c - a);
    const float longest = std::max(greatest.x - least.x, greatest.y - least.y);
    const bool is_precise = longest < largest && std::abs(normal.z) > thinnest * longest;
    if (winding != Winding::any && (is_precise && normal.z < 0) != (winding == Winding::clockwise)) return false;
    if (!is_precise || longest < block_side) return may_show(least, greatest, least.z, scissor);

    const gl::Rectangle blocks = blocks_under(least, greatest, scissor);
    if (blocks.empty()) return false;
    const auto outside = [&](const vec3& from, const vec3& to) {
        return least_over_blocks(glm::sign(normal.z) * vec2(to.y - from.y, from.x - to.x), from);
    };
    const std::array edges{outside(a, b), outside(b, c), outside(c, a)};
    const float nearest = with_slack(least.z);
    const float slack = view_.reversed ? least.z - nearest : view_.slack;
    const vec3 plane = least_over_blocks(-vec2(normal) / normal.z, a) + vec3(0, 0, a.z - slack);
    for (int y = blocks.low.y; y < blocks.high.y; ++y) {
        const vec2 inside = blocks_inside(edges, blocks, y);
        if (inside[0] > inside[1]) continue;
        for (auto x = static_cast<int>(inside[0]); x <= static_cast<int>(inside[1]); ++x) {
            if (std::max(nearest, glm::dot(plane, vec3(x, y, 1))) < farthest_.at(x, y)) return true;
        }
    }
    return false;
}

}  // namespace gnomon
