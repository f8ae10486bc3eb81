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
    if (holds_summed_area()) return;
    taps = settings.blur;
    kernel = kernel_for(settings);
    if (technique->linear_texels) {
        anisotropy = settings.anisotropy;
    } else {
        packed_moment_bias = biases_of(settings).moment_bias;
    }
}

GLenum ShadowFormat::depth_format() const {
    // A cascade's depth range is about 1,024 texels, which 16 bits resolve to 1/64 of a texel. Soft shadows need
    // floats, since their range reaches back to the casters.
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

gl::Defines ShadowVariant::defines() const {
    gl::Defines defines;
    defines.set("TECHNIQUE", fmt::format("techniques/{}.glsl", technique->name)).set("SHADOW_MIPMAPS", mipmaps);
    if (pcf_taps > 0) defines.set("BLUR_TAPS", pcf_taps).set("PCSS_TAPS", pcss_taps);
    return defines.set("DEPTH_SAMPLES", samples);
}

ShadowVariant lookup_variant(const ShadowSettings& settings) {
    const ShadowFormat format(settings);
    ShadowVariant variant = format.variant();
    if (format.holds_raw_depth()) {
        variant.pcf_taps = settings.blur;
        variant.pcss_taps = settings.pcss_taps;
    }
    return variant;
}

}  // namespace gnomon
