// The part of OpenGL 4.5 that the library uses, so that it needs no loader's header and shares no symbol with one.
// The values and signatures are those of Khronos' registry.
#pragma once

#include <cstddef>

namespace gnomon::shadows {

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): OpenGL's own names
inline constexpr unsigned GL_ACTIVE_TEXTURE = 0x84E0;
inline constexpr unsigned GL_CLAMP_TO_EDGE = 0x812F;
inline constexpr unsigned GL_CLIP_DEPTH_MODE = 0x935D;
inline constexpr unsigned GL_CLIP_ORIGIN = 0x935C;
inline constexpr unsigned GL_COMPUTE_SHADER = 0x91B9;
inline constexpr unsigned GL_CULL_FACE = 0x0B44;
inline constexpr unsigned GL_CURRENT_PROGRAM = 0x8B8D;
inline constexpr unsigned GL_DEPTH = 0x1801;
inline constexpr unsigned GL_DEPTH_ATTACHMENT = 0x8D00;
inline constexpr unsigned GL_DEPTH_CLAMP = 0x864F;
inline constexpr unsigned GL_DEPTH_COMPONENT16 = 0x81A5;
inline constexpr unsigned GL_DEPTH_COMPONENT32F = 0x8CAC;
inline constexpr unsigned GL_DEPTH_FUNC = 0x0B74;
inline constexpr unsigned GL_DEPTH_RANGE = 0x0B70;
inline constexpr unsigned GL_DEPTH_TEST = 0x0B71;
inline constexpr unsigned GL_DEPTH_WRITEMASK = 0x0B72;
inline constexpr unsigned GL_DRAW_FRAMEBUFFER = 0x8CA9;
inline constexpr unsigned GL_DRAW_FRAMEBUFFER_BINDING = 0x8CA6;
inline constexpr unsigned GL_DYNAMIC_DRAW = 0x88E8;
inline constexpr unsigned GL_FILL = 0x1B02;
inline constexpr unsigned GL_FRONT_AND_BACK = 0x0408;
inline constexpr unsigned GL_IMAGE_BINDING_ACCESS = 0x8F3E;
inline constexpr unsigned GL_IMAGE_BINDING_FORMAT = 0x906E;
inline constexpr unsigned GL_IMAGE_BINDING_LAYER = 0x8F3D;
inline constexpr unsigned GL_IMAGE_BINDING_LAYERED = 0x8F3C;
inline constexpr unsigned GL_IMAGE_BINDING_LEVEL = 0x8F3B;
inline constexpr unsigned GL_IMAGE_BINDING_NAME = 0x8F3A;
inline constexpr unsigned GL_LESS = 0x0201;
inline constexpr unsigned GL_LINEAR = 0x2601;
inline constexpr unsigned GL_LINK_STATUS = 0x8B82;
inline constexpr unsigned GL_LOWER_LEFT = 0x8CA1;
inline constexpr unsigned GL_MAJOR_VERSION = 0x821B;
inline constexpr unsigned GL_MINOR_VERSION = 0x821C;
inline constexpr unsigned GL_MULTISAMPLE = 0x809D;
inline constexpr unsigned GL_POLYGON_MODE = 0x0B40;
inline constexpr unsigned GL_POLYGON_OFFSET_FILL = 0x8037;
inline constexpr unsigned GL_RASTERIZER_DISCARD = 0x8C89;
inline constexpr unsigned GL_RGBA16 = 0x805B;
inline constexpr unsigned GL_SAMPLER_BINDING = 0x8919;
inline constexpr unsigned GL_SAMPLES = 0x80A9;
inline constexpr unsigned GL_SAMPLE_ALPHA_TO_COVERAGE = 0x809E;
inline constexpr unsigned GL_SAMPLE_COVERAGE = 0x80A0;
inline constexpr unsigned GL_SAMPLE_MASK = 0x8E51;
inline constexpr unsigned GL_SCISSOR_TEST = 0x0C11;
inline constexpr unsigned GL_SHADER_IMAGE_ACCESS_BARRIER_BIT = 0x00000020;
inline constexpr unsigned GL_TEXTURE0 = 0x84C0;
inline constexpr unsigned GL_TEXTURE_2D_ARRAY = 0x8C1A;
inline constexpr unsigned GL_TEXTURE_2D_MULTISAMPLE_ARRAY = 0x9102;
inline constexpr unsigned GL_TEXTURE_BINDING_2D_ARRAY = 0x8C1D;
inline constexpr unsigned GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY = 0x9105;
inline constexpr unsigned GL_TEXTURE_FETCH_BARRIER_BIT = 0x00000008;
inline constexpr unsigned GL_TEXTURE_MIN_FILTER = 0x2801;
inline constexpr unsigned GL_TEXTURE_WIDTH = 0x1000;
inline constexpr unsigned GL_TEXTURE_WRAP_S = 0x2802;
inline constexpr unsigned GL_TEXTURE_WRAP_T = 0x2803;
inline constexpr unsigned GL_UNIFORM_BUFFER = 0x8A11;
inline constexpr unsigned GL_VIEWPORT = 0x0BA2;
inline constexpr unsigned GL_WRITE_ONLY = 0x88B9;
inline constexpr unsigned GL_ZERO_TO_ONE = 0x935F;

// The result, the name and the parameters of each function.
#define GNOMON_GL_FUNCTIONS(X)                                                                  \
    X(void, ActiveTexture, unsigned)                                                            \
    X(void, BindBufferBase, unsigned, unsigned, unsigned)                                       \
    X(void, BindFramebuffer, unsigned, unsigned)                                                \
    X(void, BindImageTexture, unsigned, unsigned, int, unsigned char, int, unsigned, unsigned)  \
    X(void, BindSampler, unsigned, unsigned)                                                    \
    X(void, BindTexture, unsigned, unsigned)                                                    \
    X(void, BindTextureUnit, unsigned, unsigned)                                                \
    X(void, ClearBufferfv, unsigned, int, const float*)                                         \
    X(void, ClipControl, unsigned, unsigned)                                                    \
    X(void, CreateBuffers, int, unsigned*)                                                      \
    X(void, CreateFramebuffers, int, unsigned*)                                                 \
    X(unsigned, CreateShaderProgramv, unsigned, int, const char* const*)                        \
    X(void, CreateTextures, unsigned, int, unsigned*)                                           \
    X(void, DeleteBuffers, int, const unsigned*)                                                \
    X(void, DeleteFramebuffers, int, const unsigned*)                                           \
    X(void, DeleteProgram, unsigned)                                                            \
    X(void, DeleteTextures, int, const unsigned*)                                               \
    X(void, DepthFunc, unsigned)                                                                \
    X(void, DepthMask, unsigned char)                                                           \
    X(void, DepthRangeIndexed, unsigned, double, double)                                        \
    X(void, Disable, unsigned)                                                                  \
    X(void, Disablei, unsigned, unsigned)                                                       \
    X(void, DispatchCompute, unsigned, unsigned, unsigned)                                      \
    X(void, Enable, unsigned)                                                                   \
    X(void, Enablei, unsigned, unsigned)                                                        \
    X(void, GetDoublei_v, unsigned, unsigned, double*)                                          \
    X(void, GetFloati_v, unsigned, unsigned, float*)                                            \
    X(void, GetIntegeri_v, unsigned, unsigned, int*)                                            \
    X(void, GetIntegerv, unsigned, int*)                                                        \
    X(void, GetInternalformativ, unsigned, unsigned, unsigned, int, int*)                       \
    X(void, GetProgramInfoLog, unsigned, int, int*, char*)                                      \
    X(void, GetProgramiv, unsigned, unsigned, int*)                                             \
    X(void, GetTextureLevelParameteriv, unsigned, int, unsigned, int*)                          \
    X(unsigned char, IsEnabled, unsigned)                                                       \
    X(unsigned char, IsEnabledi, unsigned, unsigned)                                            \
    X(void, MemoryBarrier, unsigned)                                                            \
    X(void, NamedBufferData, unsigned, std::ptrdiff_t, const void*, unsigned)                   \
    X(void, NamedFramebufferTextureLayer, unsigned, unsigned, unsigned, int, int)               \
    X(void, PolygonMode, unsigned, unsigned)                                                    \
    X(void, TextureParameteri, unsigned, unsigned, int)                                         \
    X(void, TextureStorage3D, unsigned, int, unsigned, int, int, int)                           \
    X(void, TextureStorage3DMultisample, unsigned, int, unsigned, int, int, int, unsigned char) \
    X(void, Uniform1f, int, float)                                                              \
    X(void, Uniform1fv, int, int, const float*)                                                 \
    X(void, Uniform1i, int, int)                                                                \
    X(void, UseProgram, unsigned)                                                               \
    X(void, ViewportIndexedfv, unsigned, const float*)

#ifdef _WIN32
#define GNOMON_GL_CALL __stdcall
#else
#define GNOMON_GL_CALL
#endif

struct Gl {
#define GNOMON_DECLARE(result, name, ...) result(GNOMON_GL_CALL* name)(__VA_ARGS__) = nullptr;
    GNOMON_GL_FUNCTIONS(GNOMON_DECLARE)
#undef GNOMON_DECLARE

    int integer(unsigned name) const;
};
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

}  // namespace gnomon::shadows
