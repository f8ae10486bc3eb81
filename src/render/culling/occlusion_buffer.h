#pragma once

#include "core/image.h"
#include "gl/raster_state.h"
#include "render/scene/depth_pass.h"

namespace gnomon {

/// Which triangles a test lets through, by their winding in the buffer. Those that are nearly edge-on count as
/// anticlockwise, which is a front for the camera and a back for a light.
enum class Winding { any, anticlockwise, clockwise };

/// The farthest depth in each small block of a depth buffer, for finding the clusters and the triangles that are
/// hidden. It is for software renderers, on which drawing a triangle costs 20 to 100 times as much as testing it.
class OcclusionBuffer {
public:
    struct View {
        Projection projection;
        ivec2 size{0};
        bool reversed = false;  // The camera's depth. Here it is negated, so that farther is always greater.
        float slack = 0;        // For rounding: a depth or, if reversed, a share of the depth.
    };

    /// Starts empty; `include` adds the regions to test.
    explicit OcclusionBuffer(const View& view);

    /// Makes a rectangle of pixels matter, up to a depth.
    void include(const gl::Rectangle& box, float farthest = infinity);

    /// Takes in what has been drawn so far. It waits for the device, and unbinds the framebuffer.
    void read(PassContext& context, const gl::Texture& depth, int layer = 0);

    // Pixels outside `scissor` do not count. The projection must be linear: a lamp's radial depth is not.
    bool may_show(const Triangle& triangle, Winding winding, const gl::Rectangle& scissor) const;
    bool may_show(const Bounds& box) const;

    /// For any projection: `low` and `high` are in pixels.
    bool may_show(const vec2& low, const vec2& high, float nearest, const gl::Rectangle& scissor) const;

    gl::Rectangle whole() const { return {ivec2(0), view_.size}; }

private:
    /// In pixels and depth; w is not positive behind the eye.
    vec4 project(const vec3& point) const;
    float with_slack(float depth) const;

    View view_;
    mat4 pixel_from_eye_;
    Image<float> farthest_;  // By block.
};

}  // namespace gnomon
