#ifdef GNOMON_EGL

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "gl/headless_context.h"

namespace gnomon::gl {
namespace {

// From EGL_EXT_device_type, which is newer than some systems' headers.
constexpr EGLint device_type = 0x3590;
constexpr EGLAttrib integrated_gpu = 0x3592;
constexpr EGLAttrib discrete_gpu = 0x3593;

struct EglDevice {
    EGLDisplay display;
    ListedDevice listed;
};

template <typename Function>
Function egl_function(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

/// Null if the display refuses these attributes.
std::shared_ptr<void> make_current_context(EGLDisplay display, std::vector<EGLint> attributes) {
    attributes.push_back(EGL_NONE);
    if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return {};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    if (context == EGL_NO_CONTEXT) return {};
    std::shared_ptr<void> owner(context, [display](EGLContext owned) {
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(display, owned);
    });
    return eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE ? owner : nullptr;
}

std::shared_ptr<void> make_core_context(EGLDisplay display, bool debug) {
    const std::vector<EGLint> core{EGL_CONTEXT_MAJOR_VERSION,       4,
                                   EGL_CONTEXT_MINOR_VERSION,       5,
                                   EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                   EGL_CONTEXT_OPENGL_DEBUG,        debug ? EGL_TRUE : EGL_FALSE};
    // A context learns of a reset only if it asks to, and some drivers refuse the request.
    std::vector<EGLint> robust = core;
    robust.insert(robust.end(), {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET});
    std::shared_ptr<void> context = make_current_context(display, robust);
    return context ? context : make_current_context(display, core);
}

/// Adds the display's device, if it gives any context at all. `handle` may be null.
void add_device(std::vector<EglDevice>& devices, EGLDisplay display, EGLDeviceEXT handle) {
    std::shared_ptr<void> context = make_core_context(display, false);
    if (!context) context = make_current_context(display, {});  // To tell the user which version it has instead.
    if (!context) return;
    ListedDevice listed{query_device(eglGetProcAddress)};
    listed.kind = kind_from_name(listed.device.renderer);
    if (handle != nullptr && !listed.device.software) {
        EGLAttrib type = 0;
        egl_function<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT")(handle, device_type, &type);
        if (type == integrated_gpu) listed.kind = DeviceKind::integrated;
        if (type == discrete_gpu) listed.kind = DeviceKind::discrete;
        const auto query = egl_function<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
        if (const char* node = query(handle, EGL_DRM_DEVICE_FILE_EXT)) {
            std::error_code error;
            const Path link = "/sys/class/drm" / Path(node).filename() / "device";
            listed.pci_address = to_utf8(std::filesystem::read_symlink(link, error).filename());
        }
    }
    devices.push_back({display, listed});
}

/// EGL's devices, which is how GPUs are reached without a display, or else Mesa's surfaceless platform.
std::vector<EglDevice> egl_devices() {
    std::vector<EglDevice> devices;
    if (const auto query = egl_function<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")) {
        EGLint count = 0;
        query(0, nullptr, &count);
        std::vector<EGLDeviceEXT> handles(count);
        if (count > 0) query(count, handles.data(), &count);
        for (EGLDeviceEXT handle : handles) {
            add_device(devices, eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, handle, nullptr), handle);
        }
    }
    if (devices.empty()) {
        add_device(devices, eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr), nullptr);
    }
    return devices;
}

std::vector<ListedDevice> listing_of(const std::vector<EglDevice>& devices) {
    std::vector<ListedDevice> listed;
    listed.reserve(devices.size());
    for (const EglDevice& found : devices) listed.push_back(found.listed);
    return listed;
}

}  // namespace

std::vector<ListedDevice> list_devices() {
    return listing_of(egl_devices());
}

std::shared_ptr<void> open_headless_context(const DeviceOptions& options) {
    const std::vector<EglDevice> devices = egl_devices();
    const EglDevice& chosen = devices[choose_device(listing_of(devices), options.device)];
    std::shared_ptr<void> context = make_core_context(chosen.display, options.debug);
    if (!context) fail("{}: gives no OpenGL 4.5 core context; {}", chosen.listed.device.renderer, driver_advice);
    start_device(eglGetProcAddress, options);
    return context;
}

}  // namespace gnomon::gl

#endif
