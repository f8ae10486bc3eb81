#include "gl/headless_context.h"

#include "gl/device.h"

#ifdef GNOMON_EGL

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>

namespace gnomon::gl {
namespace {

/// The devices first, since that is how GPUs are reached without a display, then Mesa's surfaceless platform.
std::vector<EGLDisplay> candidate_displays() {
    std::vector<EGLDisplay> displays;
    if (const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"))) {
        std::array<EGLDeviceEXT, 16> devices{};
        EGLint count = 0;
        query(devices.size(), devices.data(), &count);
        for (EGLint i = 0; i < count; ++i) {
            displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
        }
    }
    displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    return displays;
}

std::shared_ptr<void> try_context(EGLDisplay display) {
    constexpr std::array<EGLint, 9> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                               4,
                                               EGL_CONTEXT_MINOR_VERSION,
                                               5,
                                               EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                               EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                               EGL_CONTEXT_OPENGL_DEBUG,
                                               EGL_TRUE,
                                               EGL_NONE};
    if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return {};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    if (context == EGL_NO_CONTEXT) return {};
    std::shared_ptr<void> owner(context, [display](EGLContext owned) {
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(display, owned);
    });
    return eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE ? owner : nullptr;
}

}  // namespace

std::shared_ptr<void> open_headless_context() {
    for (EGLDisplay display : candidate_displays()) {
        if (std::shared_ptr<void> context = try_context(display)) {
            start_device(eglGetProcAddress);
            return context;
        }
    }
    fail("no EGL device offers OpenGL 4.5 core: update the graphics driver, or install Mesa's software renderer");
}

}  // namespace gnomon::gl

#else

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace gnomon::gl {

std::shared_ptr<void> open_headless_context() {
    if (glfwInit() == GLFW_FALSE) fail("there is no display, and this build has no EGL to render without one");
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow* window = glfwCreateWindow(1, 1, "Gnomon", nullptr, nullptr);
    if (window == nullptr) fail("the graphics driver does not offer OpenGL 4.5 core");
    std::shared_ptr<void> owner(window, glfwDestroyWindow);
    glfwMakeContextCurrent(window);
    start_device(glfwGetProcAddress);
    return owner;
}

}  // namespace gnomon::gl

#endif
