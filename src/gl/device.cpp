#include "gl/device.h"

#include <glad/gl.h>

#include <algorithm>

#include "gl/device_choice.h"
#include "gl/objects.h"
#include "gl/shader_cache.h"

namespace gnomon::gl {
namespace {

Device current_device;
FunctionLoader current_loader = nullptr;
Profile current_profile;
Warnings current_warnings;

int integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

std::string text(GLenum name) {
    return reinterpret_cast<const char*>(glGetString(name));
}

std::vector<int> query_sample_counts() {
    constexpr int mask_bits = 32;  // The alpha test writes one word of gl_SampleMask.
    const int most =
        std::min({integer(GL_MAX_DEPTH_TEXTURE_SAMPLES), integer(GL_MAX_COLOR_TEXTURE_SAMPLES), mask_bits});
    GLint count = 0;
    glGetInternalformativ(GL_TEXTURE_2D_MULTISAMPLE, GL_DEPTH_COMPONENT32F, GL_NUM_SAMPLE_COUNTS, 1, &count);
    std::vector<int> counts(count);
    glGetInternalformativ(GL_TEXTURE_2D_MULTISAMPLE, GL_DEPTH_COMPONENT32F, GL_SAMPLES, count, counts.data());
    std::erase_if(counts, [most](int samples) { return samples <= 1 || samples > most; });
    counts.push_back(1);
    std::ranges::sort(counts);
    return counts;
}

}  // namespace

int Device::available_samples(int wanted) const {
    return *std::prev(std::ranges::upper_bound(sample_counts, std::max(wanted, 1)));
}

Device query_device(FunctionLoader loader) {
    if (gladLoadGL(loader) == 0) fail("the OpenGL driver could not be loaded");
    Device found{.renderer = text(GL_RENDERER), .version = text(GL_VERSION), .usable = GLAD_GL_VERSION_4_5 != 0};
    found.software = kind_from_name(found.renderer) == DeviceKind::software;
    if (!found.usable) return found;
    found.max_texture_size = integer(GL_MAX_TEXTURE_SIZE);
    found.max_array_layers = integer(GL_MAX_ARRAY_TEXTURE_LAYERS);
    found.sample_counts = query_sample_counts();
    if (GLAD_GL_ARB_texture_filter_anisotropic != 0 || GLAD_GL_EXT_texture_filter_anisotropic != 0) {
        glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY, &found.max_anisotropy);
    }
    return found;
}

void start_device(FunctionLoader loader, const DeviceOptions& options) {
    reserve_shader_cache_index();
    forget_samplers();
    current_loader = loader;
    current_device = query_device(loader);
    if (!current_device.usable) fail_without_opengl({{{current_device}}});
    current_profile = options.profile.value_or(current_device.software ? software_profile : gpu_profile);
    current_warnings.clear();
    if (current_device.software && options.device.empty() && machine_has_gpu()) {
        current_warnings.push_back(
            fmt::format("{} is a software renderer, and slow, although this machine has a GPU; {}. "
                        "`gnomon devices` lists what was found",
                        current_device.renderer, driver_advice));
    }
    if (options.debug) enable_debug_output();
}

FunctionLoader function_loader() {
    return current_loader;
}

const Device& device() {
    return current_device;
}

const Profile& profile() {
    return current_profile;
}

void set_profile(const Profile& chosen) {
    current_profile = chosen;
}

const Warnings& device_warnings() {
    return current_warnings;
}

void finish() {
    glFinish();
}

}  // namespace gnomon::gl
