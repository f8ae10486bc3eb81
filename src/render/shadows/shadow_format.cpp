#include "render/shadows/shadow_format.h"

#include "gl/device.h"

namespace gnomon {
namespace {

// Beyond this the sliding window's state no longer fits in a CPU's registers and nearest cache.
constexpr int most_sliding_taps = 15;

FilterKernel kernel_for(const ShadowSettings& settings) {
    if (settings.kernel != FilterKernel::automatic) return settings.kernel;
    if (gl::profile().shared_memory) return FilterKernel::tiled;
    return settings.blur <= most_sliding_taps ? FilterKernel::sliding : FilterKernel::plain;
}

}  // namespace

ShadowFormat::ShadowFormat(const ShadowSettings& settings)
    : technique(&technique_named(settings.technique)), resolution(settings.resolution) {
    if (holds_raw_depth() || technique->storage == MapStorage::none) return;
    samples = gl::device().available_samples(settings.samples);
    if (holds_sums()) return;
    taps = settings.blur;
    kernel = kernel_for(settings);
    if (technique->linear_texels) anisotropy = settings.anisotropy;
}

GLenum ShadowFormat::depth_format() const {
    // The range fits the receivers, so 16 bits resolve a sixtieth of a texel. Soft shadows stretch it to the casters.
    return technique->soft ? GL_DEPTH_COMPONENT32F : GL_DEPTH_COMPONENT16;
}

GLenum ShadowFormat::texel_format() const {
    switch (technique->storage) {
        case MapStorage::unorm16x4:
            return GL_RGBA16;
        case MapStorage::float32x2:
            return GL_RG32F;
        case MapStorage::float32x4:
            return GL_RGBA32F;
        case MapStorage::summed_area:
            return GL_RGBA32UI;
        default:
            return depth_format();
    }
}

gl::Defines ShadowFormat::defines() const {
    gl::Defines defines;
    defines.set("TECHNIQUE", fmt::format("techniques/{}.glsl", technique->name)).set("SHADOW_MIPMAPS", has_mipmaps());
    return defines.set("DEPTH_SAMPLES", samples);
}

gl::Defines lookup_defines(const ShadowSettings& settings) {
    const ShadowFormat format(settings);
    gl::Defines defines = format.defines();
    // Only techniques that filter as they read need a program for each size of filter.
    if (format.holds_raw_depth()) defines.set("BLUR_TAPS", settings.blur).set("PCSS_TAPS", settings.pcss_taps);
    return defines;
}

}  // namespace gnomon
