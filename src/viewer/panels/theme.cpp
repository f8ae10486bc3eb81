#include "viewer/panels/theme.h"

#include <cmath>
#include <filesystem>

namespace gnomon::viewer {
namespace {

constexpr float font_size = 15;

constexpr std::array system_fonts{
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "/usr/share/fonts/TTF/DejaVuSans.ttf",
    "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
    "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf",
    "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf",
    "C:/Windows/Fonts/segoeui.ttf",
};

void load_font(float size) {
    // Latin, Greek, Cyrillic and punctuation, for the names of files.
    static constexpr std::array<ImWchar, 7> glyphs{0x20, 0x24F, 0x370, 0x4FF, 0x2010, 0x2026, 0};
    ImGuiIO& io = ImGui::GetIO();
    ImFontConfig config;
    config.SizePixels = size;
    for (const char* file : system_fonts) {
        if (!std::filesystem::exists(file)) continue;
        io.Fonts->AddFontFromFileTTF(file, config.SizePixels, nullptr, glyphs.data());
        return;
    }
    io.Fonts->AddFontDefault(&config);
}

void set_font(float scale, [[maybe_unused]] float density) {
    ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM < 19200
    io.Fonts->Clear();
    load_font(std::round(font_size * scale * density));
    io.FontGlobalScale = 1 / density;
#else  // These versions rasterise for any size and density themselves.
    if (io.Fonts->Fonts.empty()) load_font(font_size);
    ImGui::GetStyle().FontScaleMain = std::round(font_size * scale) / font_size;
#endif
}

void set_colors(ImGuiStyle& style) {
    const auto set = [&](ImU32 value, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(value);
    };
    set(color::text, {ImGuiCol_Text});
    set(color::faint, {ImGuiCol_TextDisabled});
    set(color::panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_ScrollbarBg});
    set(color::inset, {ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_TitleBgCollapsed});
    set(color::control, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_Separator, ImGuiCol_ResizeGrip});
    set(color::hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                         ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive, ImGuiCol_ResizeGripHovered});
    set(color::line, {ImGuiCol_Border, ImGuiCol_ScrollbarGrab});
    set(color::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_ResizeGripActive});
    set(color::dim_accent, {ImGuiCol_ButtonActive, ImGuiCol_PlotHistogram, ImGuiCol_TextSelectedBg});
    set(IM_COL32(0, 0, 0, 130), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

void apply_theme(float scale, float density) {
    ImGuiStyle& style = ImGui::GetStyle();
    style = ImGuiStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {6, 5};
    style.ItemInnerSpacing = {4, 4};
    style.ScrollbarSize = 11;
    style.WindowRounding = style.PopupRounding = 6;
    style.FrameRounding = style.GrabRounding = style.ChildRounding = 4;
    style.ScaleAllSizes(scale);
    style.WindowMinSize = {1, 1};
    set_colors(style);
    set_font(scale, density);
}

}  // namespace gnomon::viewer
