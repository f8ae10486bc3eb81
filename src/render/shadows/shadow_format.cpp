#include "render/shadows/shadow_format.h"

#include <bit>

#include "gl/device.h"
#include "settings/technique_code.h"

namespace gnomon {
namespace {

// Beyond this the sliding window's strips are one texel wide, so that every tap repeats the resolve.
constexpr int most_sliding_taps = 15;

// On pages, soft shadows start from a narrow Gaussian, which this many taps hold.
constexpr int soft_page_taps = 3;

// On pages, soft techniques read this far from a point, and take wider penumbrae from coarser levels.
constexpr int soft_moments_apron = 3;
constexpr int soft_depth_apron = 8;

FilterKernel kernel_for(const ShadowSettings& settings, int taps) {
    const FilterKernel wanted = settings.kernel;
    if (!settings.uses_pages()) return wanted == FilterKernel::automatic ? FilterKernel::plain : wanted;
    const bool slides = wanted == FilterKernel::automatic && !gl::profile().shared_memory && taps <= most_sliding_taps;
    return slides || wanted == FilterKernel::sliding ? FilterKernel::sliding : FilterKernel::tiled;
}

/// The side of the depth buffer that pages are drawn in. A larger one needs fewer passes over the casters.
int page_view_resolution(const ShadowSettings& settings, int samples) {
    constexpr double most_share = 0.2;  // Of the memory budget.
    int side = 1024;
    while (side > 4 * glsl::tile_size && 4.0 * samples * side * side > most_share * settings.memory_mb * 1e6) side /= 2;
    // Rows that are a power of two apart evict each other from a cache, and pages do not fill the last texels anyway.
    return side > 4 * glsl::tile_size ? side - side / 64 : side;
}

/// Each member stands on the line that declares its parameter, so that an error about its name points there.
std::string parameter_block_text(const Technique& technique) {
    if (technique.parameters.empty()) return "";
    std::string text = "layout(std140, binding = parameter_block) uniform ParameterBlock {";
    size_t line = 1;
    for (const Parameter& parameter : technique.parameters) {
        for (; line < parameter.line; ++line) text += '\n';
        text += fmt::format(" {} {};", parameter.is_integer ? "int" : "float", parameter.name);
    }
    return text + " } parameters;";
}

}  // namespace

ShadowFormat::ShadowFormat(const ShadowSettings& settings)
    : technique(settings.technique), pages(settings.uses_pages()), resolution(settings.resolution) {
    const bool has_moments = !holds_raw_depth() && technique->storage != MapStorage::none;
    if (has_moments) {
        samples = gl::device().available_samples(settings.samples);
        parameters = settings.parameters;
    }
    if (pages) {
        resolution = page_view_resolution(settings, samples);
        const int soft_apron = has_moments ? soft_moments_apron : soft_depth_apron;
        apron = technique->soft ? soft_apron : (has_moments ? 1 : settings.blur / 2 + 2);
    }
    if (!has_moments || holds_summed_area()) return;
    taps = technique->soft ? soft_page_taps : settings.blur;
    kernel = kernel_for(settings, taps);
    if (!is_filterable()) packed_moment_bias = biases_of(settings).moment_bias;
    if (is_filterable() && !pages) anisotropy = settings.anisotropy;
}

gl::TextureShape ShadowFormat::depth_shape(int layers) const {
    // A cascade's depth range is about 1,024 texels, which 16 bits resolve to 1/64 of a texel. Pages and soft shadows
    // have far longer ranges.
    const GLenum format = pages || technique->soft ? GL_DEPTH_COMPONENT32F : GL_DEPTH_COMPONENT16;
    return {GL_TEXTURE_2D_ARRAY, format, {resolution, resolution, layers}, samples};
}

GLenum ShadowFormat::texel_format() const {
    switch (technique->storage) {
        case MapStorage::unorm16x4:
            return GL_RGBA16;
        case MapStorage::float32x1:
            return GL_R32F;
        case MapStorage::float32x2:
            return GL_RG32F;
        case MapStorage::float32x4:
            return GL_RGBA32F;
        case MapStorage::summed_area:
            return pages ? GL_RGBA16 : GL_RGBA32UI;
        default:
            return depth_shape().format;
    }
}

void ShadowFormat::bind(const gl::Texture& texels, int unit, int second_unit) const {
    gl::SamplerState state = is_filterable() && !holds_raw_depth() ? gl::SamplerState{} : gl::unfiltered;
    if (has_mipmaps()) state.minify = GL_LINEAR_MIPMAP_LINEAR;
    texels.bind(unit, state);
    if (holds_raw_depth()) texels.bind(second_unit, {.compare_depth = true});
    if (holds_summed_area()) texels.bind(second_unit, state);
}

gl::Defines ShadowFormat::defines() const {
    gl::Defines defines = depth_defines();
    const std::string source = source_name(*technique);
    if (technique->file.empty()) {
        defines.set("TECHNIQUE", source);  // By name, so that it reloads with the other shaders.
    } else {
        defines.attach("TECHNIQUE", {source, technique_code(*technique)});
    }
    defines.attach("TECHNIQUE_PARAMETERS", {source, parameter_block_text(*technique)});
    return defines.set("SHADOW_ANISOTROPY", anisotropy);
}

std::array<uint32_t, max_parameters> parameter_block_of(const ShadowSettings& settings) {
    const Parameters values = biases_of(settings).parameters;
    std::array<uint32_t, max_parameters> words{};
    size_t index = 0;
    for (const Parameter& parameter : settings.technique->parameters) {
        const double value = values.at(parameter.name);
        words.at(index++) = parameter.is_integer ? std::bit_cast<uint32_t>(static_cast<int32_t>(value))
                                                 : std::bit_cast<uint32_t>(static_cast<float>(value));
    }
    return words;
}

gl::Defines lookup_defines(const ShadowSettings& settings) {
    const ShadowFormat format(settings);
    if (!format.holds_raw_depth()) return format.defines();
    // Raw depth is filtered as it is read.
    return format.defines().set("BLUR_TAPS", settings.blur).set("PCSS_TAPS", settings.pcss_taps);
}

}  // namespace gnomon
