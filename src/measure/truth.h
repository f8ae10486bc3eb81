// The shown light's visibility by ray tracing: the answer that the shadow techniques approximate.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/pixel_rect.h"
#include "core/progress.h"
#include "render/frame.h"

namespace gnomon {

struct SeenPoint {
    vec3 position{0};  // In scene space.
    vec3 normal{0};    // Unit length, on the side that the camera sees.
    float depth = 0;   // Along the camera's line of sight.
    vec3 face_normal{0};
};

struct Truth {
    Image<float> visibility;  // The visible share of its disc or sphere; 1 off surfaces.
    Image<uint8_t> judged;    // 1 where one surface fills the pixel and is turned to the light, in its reach.
    Image<std::optional<SeenPoint>> surfaces;  // Under each pixel's centre.
    int samples = 0;                           // Per pixel, so far.
    Image<vec3> tint;  // The colour that glass gives that visible light. Empty if the scene has no glass.

    /// What the `visibility` view should show at a pixel.
    vec3 color(size_t pixel) const { return visibility.pixels[pixel] * (tint.empty() ? vec3(1) : tint.pixels[pixel]); }
};

struct TruthOptions {
    int samples = 64;  // Per pixel.
    Progress progress;
    /// Called from the tracing thread with ever better unfinished pictures.
    std::function<void(const Truth&)> on_preview;
    /// If set, only these pixels are traced, and they come out as in the whole picture. The others mean nothing.
    std::optional<PixelRect> region;
};

/// All of a frame, apart from its scene, that its truth depends on.
struct TruthInputs {
    explicit TruthInputs(const Frame& frame);

    double time;
    Viewpoint viewpoint;
    ivec2 size;
    dvec2 fog;                   // Density and distance.
    std::optional<Light> light;  // Without its colour and brightness.

    bool operator==(const TruthInputs&) const = default;
};

/// A scene at one moment, ready for rays. Making one is slow; it may then be used from any threads at once.
class TruthTracer {
public:
    TruthTracer(std::shared_ptr<const Scene> scene, double time);
    ~TruthTracer();

    /// Whether it holds the frame's scene in the frame's pose.
    bool fits(const Frame& frame) const;

    /// Throws Cancelled when asked to stop. For the fog's views it is `trace_fog`.
    Truth trace(const Frame& frame, const TruthOptions& options = {}) const;

    /// The surface behind a place in the picture, which runs from -1 to 1 with y up.
    std::optional<SeenPoint> pick(const Viewpoint& viewpoint, dvec2 place) const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

Truth cropped(Truth truth, const std::optional<PixelRect>& rect);

/// The `reference` view, to be looked at.
Image<vec4> reference_picture(const Truth& truth);

/// For Frame::traced.
Image<vec4> reference_with_depth(const Truth& truth);

/// The `reference` view to be measured against: its alpha is 1 at the judged pixels, and 0 elsewhere.
Image<vec4> marked_reference(const Truth& truth);

}  // namespace gnomon
