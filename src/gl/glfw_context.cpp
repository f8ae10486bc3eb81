#include "gl/glfw_context.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <algorithm>
#include <cstdlib>

#include "gl/headless_context.h"

#ifdef _WIN32
// On a laptop with two GPUs, NVIDIA's and AMD's drivers give the discrete one to programs that export these.
extern "C" {
__declspec(dllexport) unsigned long NvOptimusEnablement = 1;
__declspec(dllexport) int AmdPowerXpressRequestHighPerformance = 1;
}
#endif

namespace gnomon::gl {
namespace {

/// A window with a current context: of OpenGL 4.5 core if the driver has that, else of any version. Null with none.
GLFWwindow* create_window(ivec2 size, bool debug) {
    struct Request {
        int major, minor, profile, robustness;
    };
    // A context learns of a reset only if it asks to, and some drivers refuse the request.
    for (const Request& request : {Request{4, 5, GLFW_OPENGL_CORE_PROFILE, GLFW_LOSE_CONTEXT_ON_RESET},
                                   Request{4, 5, GLFW_OPENGL_CORE_PROFILE, GLFW_NO_ROBUSTNESS},
                                   Request{1, 0, GLFW_OPENGL_ANY_PROFILE, GLFW_NO_ROBUSTNESS}}) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, request.major);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, request.minor);
        glfwWindowHint(GLFW_OPENGL_PROFILE, request.profile);
        glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, request.robustness);
        glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, debug ? GLFW_TRUE : GLFW_FALSE);
        if (GLFWwindow* window = glfwCreateWindow(size.x, size.y, "Gnomon", nullptr, nullptr)) {
            glfwMakeContextCurrent(window);
            return window;
        }
    }
    return nullptr;
}

ListedDevice window_device() {
    const Device found = query_device(glfwGetProcAddress);
    return {found, kind_from_name(found.renderer)};
}

#ifdef GNOMON_EGL

/// Windows get their device from the window system, which only environment variables can steer: those of Mesa, and
/// those of NVIDIA's PRIME render offload.
std::vector<std::pair<const char*, std::string>> variables_for(const ListedDevice& chosen) {
    if (chosen.kind == DeviceKind::software) {
        return {{"LIBGL_ALWAYS_SOFTWARE", "1"}, {"__GLX_VENDOR_LIBRARY_NAME", "mesa"}};
    }
    if (chosen.device.version.find("NVIDIA") != std::string::npos) {
        return {{"__NV_PRIME_RENDER_OFFLOAD", "1"}, {"__GLX_VENDOR_LIBRARY_NAME", "nvidia"}};
    }
    if (chosen.pci_address.empty()) return {};
    std::string tag = "pci-" + chosen.pci_address;
    std::ranges::replace_if(
        tag, [](char letter) { return letter == ':' || letter == '.'; }, '_');
    return {{"DRI_PRIME", tag}};
}

GLFWwindow* create_window_on_device(ivec2 size, const DeviceOptions& options) {
    const std::vector<ListedDevice> devices = list_devices();
    const auto gpus = std::ranges::count_if(
        devices, [](const ListedDevice& listed) { return listed.device.usable && !listed.device.software; });
    if (options.device.empty() && gpus < 2) return create_window(size, options.debug);

    const ListedDevice& chosen = devices[choose_device(devices, options.device)];
    std::vector<const char*> changed;
    for (const auto& [name, value] : variables_for(chosen)) {
        if (options.device.empty() && std::getenv(name) != nullptr) continue;  // The user has chosen in that way.
        setenv(name, value.c_str(), 1);
        changed.push_back(name);
    }
    GLFWwindow* window = create_window(size, options.debug);
    for (const char* name : changed) unsetenv(name);
    if (options.device.empty()) return window != nullptr ? window : create_window(size, options.debug);
    if (window == nullptr || window_device().device.renderer != chosen.device.renderer) {
        fail("{} cannot draw into a window of this display; choose another --device", chosen.device.renderer);
    }
    return window;
}

#else

GLFWwindow* create_window_on_device(ivec2 size, const DeviceOptions& options) {
    GLFWwindow* window = create_window(size, options.debug);
    if (window != nullptr) choose_device({{window_device()}}, options.device);  // Refuses any other name.
    return window;
}

std::shared_ptr<void> start_glfw_hidden() {
    if (glfwInit() == GLFW_FALSE) fail("there is no display, and this build has no EGL to render without one");
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    return {nullptr, [](void*) { glfwTerminate(); }};
}

#endif

}  // namespace

GLFWwindow* open_window(ivec2 size, const DeviceOptions& options) {
    GLFWwindow* window = create_window_on_device(size, options);
    if (window == nullptr) fail_without_opengl({});
    start_device(glfwGetProcAddress, options);
    return window;
}

#ifndef GNOMON_EGL

std::vector<ListedDevice> list_devices() {
    const std::shared_ptr<void> library = start_glfw_hidden();
    if (create_window(ivec2(1), false) == nullptr) return {};
    return {window_device()};
}

std::shared_ptr<void> open_headless_context(const DeviceOptions& options) {
    std::shared_ptr<void> library = start_glfw_hidden();
    open_window(ivec2(1), options);  // Ending GLFW closes it.
    return library;
}

#endif

}  // namespace gnomon::gl
