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

#include "viewer/panels/theme.h"

namespace gnomon::viewer {
namespace {

// From 1.87 on, ImGui queues its input itself.
#if IMGUI_VERSION_NUM >= 18700
constexpr bool imgui_reads_events = true;

void feed(const Input&) {}
#else
constexpr bool imgui_reads_events = false;

void feed(const Input& input) {
    ImGuiIO& io = ImGui::GetIO();
    if (input.mouse) io.MousePos = {input.mouse->x, input.mouse->y};
    for (size_t button = 0; button < std::size(io.MouseDown); ++button) io.MouseDown[button] = input.buttons[button];
    for (size_t key = 0; key < std::size(io.KeysDown); ++key) io.KeysDown[key] = input.held[key];
    io.KeyCtrl = input.held[GLFW_KEY_LEFT_CONTROL] || input.held[GLFW_KEY_RIGHT_CONTROL];
    io.KeyShift = input.held[GLFW_KEY_LEFT_SHIFT] || input.held[GLFW_KEY_RIGHT_SHIFT];
    io.KeyAlt = input.held[GLFW_KEY_LEFT_ALT] || input.held[GLFW_KEY_RIGHT_ALT];
    io.MouseWheel = input.scroll;
    for (const char32_t character : input.text) io.AddInputCharacter(character);
}
#endif

}  // namespace

Gui::Gui(Window& window, float scale) : window_(window), scale_(scale) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigWindowsMoveFromTitleBarOnly = true;
    apply_theme(scale / window.pixels_per_unit(), window.pixels_per_unit());
    ImGui_ImplGlfw_InitForOpenGL(window.handle(), imgui_reads_events);
    ImGui_ImplOpenGL3_Init("#version 450 core");
}

Gui::~Gui() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void Gui::begin_frame(const Input& input) {
    // ImGui's back end uploads its font without resetting this state.
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glActiveTexture(GL_TEXTURE0);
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
