#include "viewer/platform/window.h"

#include <GLFW/glfw3.h>

#include <cstring>
#include <utility>

#include "gl/glfw_context.h"

namespace gnomon::viewer {
namespace {

constexpr ivec2 smallest_size(320, 240);    // Pixels. Some of the panel and of the picture still show.
constexpr ivec2 assumed_screen(1600, 900);  // Where the system names no monitor.

std::string last_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no reason given";
}

std::shared_ptr<void> start_glfw() {
    if (glfwInit() == GLFW_FALSE) {
        fail("there is no display for the viewer ({}); `gnomon render SCENE -o FILE` needs none", last_error());
    }
    return {nullptr, [](void*) { glfwTerminate(); }};
}

ivec2 size_for_screen() {
    constexpr double screen_fraction = 5.0 / 6;  // Leaves room for the title bar, and shows that it is a window.
    constexpr double max_aspect = 2;             // An ultrawide screen does not get an ultrawide window.
    ivec2 screen = assumed_screen;
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &screen.x, &screen.y);
    }
    return glm::round(screen_fraction * glm::min(dvec2(screen), max_aspect * screen.y));
}

int symbol_of(int key) {
    const char* name = glfwGetKeyName(key, 0);
    const bool is_letter = name != nullptr && std::strlen(name) == 1 && name[0] >= 'a' && name[0] <= 'z';
    return is_letter ? name[0] - 'a' + 'A' : key;
}

}  // namespace

Window::Window(std::optional<ivec2> size, const gl::DeviceOptions& device) : library_(start_glfw()) {
    glfwWindowHint(GLFW_DEPTH_BITS, 0);  // The scene is drawn off screen.
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Gnomon");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "gnomon");
    const ivec2 chosen = glm::max(size.value_or(size_for_screen()), smallest_size);
    handle_ = gl::open_window(chosen, device);
    glfwSetWindowSizeLimits(handle_, smallest_size.x, smallest_size.y, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSwapInterval(1);
    opening_size_ = chosen;
    listen();
}

Window::~Window() = default;  // Ending GLFW destroys the window.

Window& Window::record_event(GLFWwindow* handle) {
    Window& window = *static_cast<Window*>(glfwGetWindowUserPointer(handle));
    window.had_event_ = true;
    return window;
}

void Window::listen() {
    glfwSetWindowUserPointer(handle_, this);
    glfwSetCursorPosCallback(handle_, [](GLFWwindow* window, double x, double y) {
        record_event(window).input_.push(MouseMove{vec2(x, y)});
    });
    glfwSetMouseButtonCallback(handle_, [](GLFWwindow* window, int button, int action, int) {
        record_event(window).opening_size_.reset();
        record_event(window).input_.push(MouseButton{button, action == GLFW_PRESS});
    });
    glfwSetScrollCallback(handle_, [](GLFWwindow* window, double, double steps) {
        record_event(window).input_.push(Scroll{static_cast<float>(steps)});
    });
    glfwSetKeyCallback(handle_, [](GLFWwindow* window, int key, int, int action, int modifiers) {
        if (key == GLFW_KEY_UNKNOWN || action == GLFW_REPEAT) return;
        record_event(window).input_.push(Key{key, symbol_of(key), action == GLFW_PRESS,
                                             (modifiers & GLFW_MOD_CONTROL) != 0, (modifiers & GLFW_MOD_SHIFT) != 0});
    });
    glfwSetCharCallback(handle_,
                        [](GLFWwindow* window, unsigned code) { record_event(window).input_.push(Character{code}); });
    glfwSetDropCallback(handle_, [](GLFWwindow* window, int count, const char** paths) {
        for (int index = 0; index < count; ++index)
            record_event(window).dropped_.push_back(path_from_utf8(paths[index]));
    });
    glfwSetWindowCloseCallback(handle_, [](GLFWwindow* window) { record_event(window); });
    glfwSetWindowRefreshCallback(handle_, [](GLFWwindow* window) { record_event(window); });
    glfwSetFramebufferSizeCallback(handle_, [](GLFWwindow* window, int, int) { record_event(window); });
    glfwSetWindowIconifyCallback(handle_, [](GLFWwindow* window, int) { record_event(window); });
    glfwSetWindowContentScaleCallback(handle_, [](GLFWwindow* window, float, float) { record_event(window); });

    dvec2 mouse;
    glfwGetCursorPos(handle_, &mouse.x, &mouse.y);
    input_.push(MouseMove{mouse});
}

bool Window::wait_for_events(double seconds) {
    if (seconds > 0) {
        glfwWaitEventsTimeout(seconds);
    } else {
        glfwPollEvents();
    }
    keep_opening_size();
    return std::exchange(had_event_, false);
}

/// Wayland takes a window's size in scaled units, and tells the scale only once the window is on a screen. So the
/// window opens too large there, and is resized when the scale arrives.
void Window::keep_opening_size() {
    if (!opening_size_) return;
    const float scale = pixels_per_unit();
    if (scale == 1) return;
    const ivec2 size = glm::round(vec2(*opening_size_) / scale);
    const ivec2 smallest = vec2(smallest_size) / scale;
    opening_size_.reset();
    glfwSetWindowSizeLimits(handle_, smallest.x, smallest.y, GLFW_DONT_CARE, GLFW_DONT_CARE);
    if (glfwGetWindowAttrib(handle_, GLFW_MAXIMIZED) == 0) glfwSetWindowSize(handle_, size.x, size.y);
}

void Window::wake() {
    glfwPostEmptyEvent();
}

std::vector<Path> Window::take_dropped_files() {
    return std::exchange(dropped_, {});
}

bool Window::take_close_request() {
    const bool requested = glfwWindowShouldClose(handle_) != 0;
    glfwSetWindowShouldClose(handle_, GLFW_FALSE);
    return requested;
}

void Window::restore() {
    if (glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) != 0) glfwRestoreWindow(handle_);
}

/// The hints that made the window's own context still hold. Sharing with that keeps both on one device.
std::function<std::shared_ptr<void>()> Window::background_context() {
    if (background_ == nullptr) {
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
        background_ = glfwCreateWindow(1, 1, "", nullptr, handle_);
        if (background_ == nullptr) fail("cannot make a second OpenGL context ({})", last_error());
    }
    return [window = background_] {
        glfwMakeContextCurrent(window);
        if (glfwGetCurrentContext() != window) fail("cannot use a second OpenGL context ({})", last_error());
        return std::shared_ptr<void>(nullptr, [](void*) { glfwMakeContextCurrent(nullptr); });
    };
}

bool Window::minimised() const {
    const ivec2 size = pixel_size();
    return glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) != 0 || size.x == 0 || size.y == 0;
}

ivec2 Window::pixel_size() const {
    ivec2 size;
    glfwGetFramebufferSize(handle_, &size.x, &size.y);
    return size;
}

float Window::content_scale() const {
    float scale = 1;
    glfwGetWindowContentScale(handle_, &scale, nullptr);
    return scale;
}

float Window::pixels_per_unit() const {
    // On X11 each size is a query to the server, so a resize between the two would look like a scale.
    int pixels = 0;
    int units = 0;
    do {
        pixels = pixel_size().x;
        glfwGetWindowSize(handle_, &units, nullptr);
    } while (pixels != pixel_size().x);
    constexpr float step = 0.25F;  // Desktops scale in these steps, and round the sizes.
    return units > 0 ? std::max(step * std::round(pixels / (step * units)), 1.0F) : 1;
}

void Window::set_title(const std::string& title) {
    if (title != std::exchange(title_, title)) glfwSetWindowTitle(handle_, title.c_str());
}

void Window::present() {
    glfwSwapBuffers(handle_);
}

}  // namespace gnomon::viewer
