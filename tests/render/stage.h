#pragma once

#include "gl_test.h"
#include "render/renderer.h"
#include "settings/technique_file.h"
#include "support/folders.h"

namespace gnomon::test {

/// A renderer and a scene of simple shapes, with the sun straight above and a floor of 40 m at y = 0. The shadow and
/// render settings are the defaults, so a test sees what users get unless it asks for something else.
class Stage : public GlTest {
public:
    Stage();
    ~Stage() override;

    /// A level square; `material` is lines of MTL. The references last until the next shape is added.
    ModelPlacement& add_plate(dvec3 position, double side, std::string_view material = "Kd 0.5 0.5 0.5");
    ModelPlacement& add_box(dvec3 position, dvec3 size);
    ModelPlacement& add_model(const std::string& obj, std::string_view material);

    Camera& camera() { return description.cameras.front(); }
    Light& sun() { return description.lights.front(); }

    /// A built-in technique or the manual's "esm", in the default layout unless "@cascades" follows its name.
    void choose(std::string_view technique);

    /// Loads the models if they have changed. Has the lighting of the last `bake`.
    Frame frame(View view = View::visibility);
    void bake();

    Image<vec4> draw(const Frame& frame);
    /// With a new renderer that caches and culls nothing.
    static Image<vec4> draw_fresh(Frame frame);

    /// The pixel that shows a point of world space.
    static vec4 at(const Image<vec4>& picture, const Frame& frame, const dvec3& point);
    vec4 draw_at(View view, const dvec3& point);

    TempFolder folder;
    SceneDescription description;
    std::shared_ptr<const BakedLighting> baked;
    Renderer renderer;

private:
    std::shared_ptr<const Scene> scene_;
};

float largest_difference(const Image<vec4>& first, const Image<vec4>& second);

/// The pixels in which some channel differs by more than the tolerance.
int count_differing(const Image<vec4>& first, const Image<vec4>& second, float tolerance);

/// Every technique that has maps, in both layouts, as `Stage::choose` takes them.
std::vector<std::string> technique_choices();

/// Names a test whose parameter is such a choice.
std::string choice_name(const testing::TestParamInfo<std::string>& info);

}  // namespace gnomon::test
