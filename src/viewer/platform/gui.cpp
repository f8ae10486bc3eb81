#include "viewer/platform/gui.h"

#include <GLFW/glfw3.h>
#include <glad/gl.h>
#include <imgui.h>
#if __has_include(<backends/imgui_impl_glfw.h>)
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#else
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#endif

#include <utility>

#include "viewer/panels/theme.h"

namespace gnomon::viewer {
namespace {

#if IMGUI_VERSION_NUM >= 18900

void set_keys_and_mouse(const Input& input, bool ctrl, bool shift, bool alt) {
    // What a text field needs. The viewer reads its shortcuts from the input itself.
    constexpr std::pair<int, ImGuiKey> keys[]{{GLFW_KEY_TAB, ImGuiKey_Tab},
                                              {GLFW_KEY_LEFT, ImGuiKey_LeftArrow},
                                              {GLFW_KEY_RIGHT, ImGuiKey_RightArrow},
                                              {GLFW_KEY_UP, ImGuiKey_UpArrow},
                                              {GLFW_KEY_DOWN, ImGuiKey_DownArrow},
                                              {GLFW_KEY_PAGE_UP, ImGuiKey_PageUp},
                                              {GLFW_KEY_PAGE_DOWN, ImGuiKey_PageDown},
                                              {GLFW_KEY_HOME, ImGuiKey_Home},
                                              {GLFW_KEY_END, ImGuiKey_End},
                                              {GLFW_KEY_INSERT, ImGuiKey_Insert},
                                              {GLFW_KEY_DELETE, ImGuiKey_Delete},
                                              {GLFW_KEY_BACKSPACE, ImGuiKey_Backspace},
                                              {GLFW_KEY_SPACE, ImGuiKey_Space},
                                              {GLFW_KEY_ENTER, ImGuiKey_Enter},
                                              {GLFW_KEY_KP_ENTER, ImGuiKey_KeypadEnter},
                                              {GLFW_KEY_ESCAPE, ImGuiKey_Escape},
                                              {GLFW_KEY_A, ImGuiKey_A},
                                              {GLFW_KEY_C, ImGuiKey_C},
                                              {GLFW_KEY_V, ImGuiKey_V},
                                              {GLFW_KEY_X, ImGuiKey_X},
                                              {GLFW_KEY_Y, ImGuiKey_Y},
                                              {GLFW_KEY_Z, ImGuiKey_Z}};
    ImGuiIO& io = ImGui::GetIO();
    io.ConfigInputTrickleEventQueue = false;  // InputQueue has spread the events over frames already.
    io.AddKeyEvent(ImGuiMod_Ctrl, ctrl);
    io.AddKeyEvent(ImGuiMod_Shift, shift);
    io.AddKeyEvent(ImGuiMod_Alt, alt);
    for (const auto& [symbol, key] : keys) io.AddKeyEvent(key, input.held_symbols[symbol]);
    if (input.mouse) io.AddMousePosEvent(input.mouse->x, input.mouse->y);
    for (int button = 0; button < ImGuiMouseButton_COUNT; ++button)
        io.AddMouseButtonEvent(button, input.buttons[button]);
    io.AddMouseWheelEvent(0, input.scroll);
}

#elif IMGUI_VERSION_NUM < 18700

void set_keys_and_mouse(const Input& input, bool ctrl, bool shift, bool alt) {
    ImGuiIO& io = ImGui::GetIO();
    io.KeyCtrl = ctrl;
    io.KeyShift = shift;
    io.KeyAlt = alt;
    for (size_t key = 0; key < std::size(io.KeysDown); ++key) io.KeysDown[key] = input.held_symbols[key];
    if (input.mouse) io.MousePos = {input.mouse->x, input.mouse->y};
    for (size_t button = 0; button < std::size(io.MouseDown); ++button) io.MouseDown[button] = input.buttons[button];
    io.MouseWheel = input.scroll;
}

#else
#error "Dear ImGui 1.87 and 1.88 are not supported: use 1.86, or 1.89 or later"
#endif

/// ImGui gets its input from the viewer's queue, and not from GLFW. With a queue of its own it would fall behind in a
/// slow frame, and a shortcut would act before the drag that came first.
void feed(const Input& input) {
    const auto& held = input.held;
    set_keys_and_mouse(input, held[GLFW_KEY_LEFT_CONTROL] || held[GLFW_KEY_RIGHT_CONTROL],
                       held[GLFW_KEY_LEFT_SHIFT] || held[GLFW_KEY_RIGHT_SHIFT],
                       held[GLFW_KEY_LEFT_ALT] || held[GLFW_KEY_RIGHT_ALT]);
    for (const char32_t character : input.text) ImGui::GetIO().AddInputCharacter(character);
}

}  // namespace

Gui::Gui(Window& window) : window_(window) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigWindowsMoveFromTitleBarOnly = true;
    ImGui_ImplGlfw_InitForOpenGL(window.handle(), /*install_callbacks=*/false);
    ImGui_ImplOpenGL3_Init("#version 450 core");
}

Gui::~Gui() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

/// The back ends stay up, since ImGui 1.92.2's crashes if it is started a second time.
void Gui::set_scale(float scale) {
    if (scale == scale_) return;
    const float pixels_per_unit = window_.pixels_per_unit();
    apply_theme(scale / pixels_per_unit, pixels_per_unit);
#if IMGUI_VERSION_NUM < 19200
    if (scale_ > 0) {  // The first frame uploads the font itself.
        ImGui_ImplOpenGL3_DestroyFontsTexture();
        ImGui_ImplOpenGL3_CreateFontsTexture();
    }
#endif
    scale_ = scale;
}

void Gui::begin_frame(const Input& input, float scale) {
    // ImGui's back end uploads its font without resetting this state.
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glActiveTexture(GL_TEXTURE0);
    set_scale(scale);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    feed(input);
    ImGui::NewFrame();
}

void Gui::end_frame(bool shown) {
    ImGui::Render();
    if (!shown) return;
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "viewer");
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDisable(GL_FRAMEBUFFER_SRGB);
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glPopDebugGroup();
    window_.present();
}

}  // namespace gnomon::viewer
