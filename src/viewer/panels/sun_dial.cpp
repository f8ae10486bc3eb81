#include "scene/light/lights.h"
#include "viewer/camera_control.h"
#include "viewer/panels/panels.h"

namespace gnomon::viewer {
namespace {

// The dial is the sky seen from above, turned so that the camera looks up the screen. Its rim is the horizon.

constexpr double wedge_degrees = 28;  // Half the angle of the wedge that marks where the camera looks.
constexpr int dial_segments = 48;

vec2 place_of(dvec2 angles) {
    const double azimuth = glm::radians(angles.x);
    return dvec2(std::sin(azimuth), -std::cos(azimuth)) * std::min(1 - angles.y / 90, 1.0);
}

dvec2 angles_at(vec2 place) {
    constexpr double lowest = 1;  // Degrees: a sun on the horizon lights no ground.
    return {glm::degrees(std::atan2(place.x, -place.y)), std::max(90.0 * (1 - glm::length(place)), lowest)};
}

}  // namespace

void draw_sun_dial(Session& session) {
    const Light* sun = find_sun(session.viewport.frame().lights);
    if (sun == nullptr) return;
    const dvec2 heading(sun_angles(session.camera.position - session.camera.target).x, 0);
    dvec2 angles = sun_angles(sun->direction);

    const float radius = em(3.4F);
    const vec2 centre = reserve_canvas("sun dial", vec2(em(7.5F))).at(vec2(0.5F));
    tooltip("Drag the sun over the sky; the camera looks up the dial. Ctrl+drag in the picture moves it too.",
            "Unit: degrees");
    if (ImGui::IsItemActive()) {
        angles = heading + angles_at((from_im(ImGui::GetMousePos()) - centre) / radius);
        session.editor.aim_sun(light_direction(angles));
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto at = [&](vec2 place) { return im(centre + radius * place); };
    const vec2 place = place_of(angles - heading);
    list.AddCircleFilled(im(centre), radius, color::control, dial_segments);
    list.AddTriangleFilled(im(centre), at(place_of({-wedge_degrees, 0})), at(place_of({wedge_degrees, 0})),
                           color::with_alpha(color::sky, 45));
    for (const float ring : {1.0F, 2.0F, 3.0F})
        list.AddCircle(im(centre), radius * ring / 3, color::line, dial_segments);
    list.AddLine(im(centre), at(-0.8F * place), color::inset, em(0.25F));
    list.AddCircleFilled(im(centre), em(0.16F), color::text);
    list.AddCircleFilled(at(place), em(0.4F), color::accent, 20);

    ImGui::SameLine(0, em(1));
    ImGui::BeginGroup();
    ImGui::Dummy({0, em(2)});
    text(fmt::format("Elevation {:.1f}°", angles.y));
    text(fmt::format("Azimuth {:.1f}°", std::fmod(angles.x + 720, 360)));
    ImGui::EndGroup();
}

}  // namespace gnomon::viewer
