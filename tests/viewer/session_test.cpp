#include "viewer/session.h"

#include <glad/gl.h>
#include <gmock/gmock.h>

#include <utility>

#include "gl/headless_context.h"
#include "run_callbacks_until.h"
#include "small_scene.h"

namespace gnomon::viewer {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Has the driver report one error, or a reset, as a failing GPU's would.
struct DriverFault {
    static inline GLenum error = GL_NO_ERROR;
    static inline GLenum reset = GL_NO_ERROR;

    DriverFault() {
        error = reset = GL_NO_ERROR;
        glad_glGetError = next_error;
        glad_glGetGraphicsResetStatus = reset_status;
    }
    ~DriverFault() {
        glad_glGetError = real_error;
        glad_glGetGraphicsResetStatus = real_reset;
    }

    static GLenum GLAD_API_PTR next_error() { return std::exchange(error, GL_NO_ERROR); }
    static GLenum GLAD_API_PTR reset_status() { return reset; }

    PFNGLGETERRORPROC real_error = glad_glGetError;
    PFNGLGETGRAPHICSRESETSTATUSPROC real_reset = glad_glGetGraphicsResetStatus;
};

struct SessionTest : testing::Test {
    std::shared_ptr<void> context = gl::open_headless_context({});
    test::TempFolder folder;
    OpenScene open = open_scene(test::write_small_scene(folder));
    Session session{open, open.description.cameras.front(), std::nullopt, folder / "cache", {}};
    ShadowSettings& shadow = session.description().shadow;
    ivec2 size{64, 48};
    double now = 0;

    void SetUp() override { session.bake.automatic = false; }

    /// Twice, an hour apart by the session's clock, so that the picture is at full resolution however slow a frame is.
    void update() {
        for (int frame = 0; frame < 2; ++frame) session.update(size, false, now += 3600);
    }
    bool has_picture() const { return session.viewport.sides()[0].picture.texture != 0; }
    std::vector<std::string> errors() const {
        std::vector<std::string> texts;
        for (const Message& message : session.messages.shown()) {
            if (message.severity == Severity::error) texts.push_back(message.text);
        }
        return texts;
    }
};

TEST_F(SessionTest, RefusedSettingsGoBackToTheLastThatWorked) {
    shadow.layout = ShadowLayout::cascades;
    update();
    shadow.resolution = 64;
    update();
    const Image<vec4> before = session.viewport.renderer().read_picture();

    shadow.resolution = 2 * gl::device().max_texture_size;
    update();
    EXPECT_EQ(shadow.resolution, 64);
    ASSERT_TRUE(has_picture());
    EXPECT_TRUE(session.viewport.renderer().read_picture() == before);
    EXPECT_THAT(errors(), ElementsAre(HasSubstr("Went back to the last settings that worked")));

    shadow.resolution = 32;
    update();
    EXPECT_THAT(errors(), IsEmpty());
}

TEST_F(SessionTest, TheSplitScreenShowsWhatTheOtherLayoutDraws) {
    session.description().capture.view = View::realtime;
    shadow.resolution = 32;
    session.tools.split = true;
    session.tools.comparison = compare_with_other_layout;
    const Renderer& renderer = session.viewport.renderer();
    update();
    EXPECT_EQ(session.viewport.sides()[1].label, "with cascades");
    const Image<vec4> pages = renderer.read_picture(0);
    const Image<vec4> cascades = renderer.read_picture(1);
    EXPECT_FALSE(pages == cascades);

    shadow.layout = ShadowLayout::cascades;
    update();
    EXPECT_EQ(session.viewport.sides()[1].label, "with pages");
    EXPECT_TRUE(renderer.read_picture(0) == cascades);
    EXPECT_TRUE(renderer.read_picture(1) == pages);
}

struct OwnTechnique : SessionTest {
    /// A technique whose shadows have the same visibility everywhere.
    void save(const std::string& visibility, const std::string& maximum = "1") {
        folder.write("flat.glsl",
                     "//! storage = 'depth'\n//! parameters.grey = {default = 0.5, min = 0, max = " + maximum +
                         "}\n#include \"shadows/depth_lookup.glsl\"\n"
                         "Lookup look_up(Receiver receiver, int level) {\n"
                         "    return Lookup(locate(receiver, level), vec4(0.0), 0.0, 0.0, " +
                         visibility + ");\n}\n");
        for (int poll = 0; poll < 2; ++poll) session.watch_files();
        update();
    }

    void SetUp() override {
        SessionTest::SetUp();
        session.description().capture.view = View::realtime;
        save("parameters.grey");
        session.use_technique_file(folder / "flat.glsl");
        update();
    }

    float shown(int side = 0) { return session.viewport.renderer().read_picture(side).at(32, 24).r; }
};

TEST_F(OwnTechnique, ReloadsWhenSavedAndKeepsTheLastGoodVersion) {
    EXPECT_NEAR(shown(), 0.5, 0.01);
    shadow.parameters["grey"] = 0.8;
    save("parameters.grey / 2.0");
    EXPECT_NEAR(shown(), 0.4, 0.01);

    save("undeclared");
    EXPECT_THAT(errors(), ElementsAre(HasSubstr("flat.glsl:5: ")));
    EXPECT_NEAR(shown(), 0.4, 0.01);
    save("parameters.grey / 2.0");
    EXPECT_THAT(errors(), IsEmpty());

    save("parameters.grey", "oops");
    EXPECT_THAT(errors(), ElementsAre(HasSubstr("flat.glsl:2: ")));
    save("parameters.grey", "0.6");
    EXPECT_THAT(errors(), IsEmpty());
    EXPECT_NEAR(shown(), 0.6, 0.01);
    EXPECT_FALSE(session.document.loading());
}

TEST_F(OwnTechnique, ReloadsOnTheRightOfTheSplitScreenToo) {
    session.tools.split = true;
    session.tools.other_technique = session.techniques.all().back();
    shadow = with_technique(shadow, "hard");
    save("0.25");
    EXPECT_EQ(session.viewport.sides()[1].label, "flat.glsl");
    EXPECT_NEAR(shown(1), 0.25, 0.01);
    EXPECT_EQ(session.viewport.sides()[0].label, "hard");
}

TEST_F(SessionTest, TheMapViewerHasPicturesOfPagesAndOfCascades) {
    session.tools.maps = true;
    update();
    const std::vector<MapOutline>& outlines = session.viewport.map_outlines();
    ASSERT_THAT(outlines, Not(IsEmpty()));
    EXPECT_EQ(session.viewport.maps().size(), outlines.size());
    for (const MapOutline& outline : outlines) EXPECT_GT(outline.pages, 0);
    EXPECT_EQ(session.viewport.shadow_reach(), shadow.max_distance);

    shadow.layout = ShadowLayout::cascades;
    shadow.resolution = 32;
    shadow.cascades = 2;
    update();
    EXPECT_EQ(session.viewport.maps().size(), 2U);
    for (const MapOutline& outline : outlines) EXPECT_EQ(outline.pages, 0);
    EXPECT_THAT(errors(), IsEmpty());
}

TEST_F(SessionTest, ASplitScreenThatRunsOutOfMemoryCloses) {
    update();
    const DriverFault fault;
    DriverFault::error = GL_OUT_OF_MEMORY;
    session.tools.split = true;
    update();
    EXPECT_FALSE(session.tools.split);
    EXPECT_TRUE(has_picture());
    EXPECT_THAT(errors(), ElementsAre(AllOf(HasSubstr("out of memory"), HasSubstr("Went back"))));
}

TEST_F(SessionTest, WhereNoSettingsWorkTheUsersEditsStay) {
    update();
    size.x = gl::device().max_texture_size + 1;
    update();
    shadow.detail = 0.5;
    update();
    EXPECT_EQ(shadow.detail, 0.5);
    EXPECT_FALSE(has_picture());
    EXPECT_THAT(errors(), ElementsAre(Not(HasSubstr("Went back"))));

    size.x = 64;
    update();
    EXPECT_TRUE(has_picture());
    EXPECT_THAT(errors(), IsEmpty());
}

TEST_F(SessionTest, ALostContextEndsTheSessionWhetherOrNotItDraws) {
    update();
    const DriverFault fault;
    DriverFault::reset = GL_GUILTY_CONTEXT_RESET;
    EXPECT_THROW(update(), gl::ContextLost);
    shadow.detail = 0.5;
    EXPECT_THROW(update(), gl::ContextLost);
    EXPECT_THAT(errors(), IsEmpty()) << "the program prints the one line";
}

TEST_F(SessionTest, ALostContextInACaptureLeavesNoPicture) {
    session.description().capture.view = View::realtime;  // It needs no bake.
    session.captures.folder = folder.path();
    update();
    const DriverFault fault;
    DriverFault::reset = GL_GUILTY_CONTEXT_RESET;
    session.capture();
    EXPECT_THROW(update(), gl::ContextLost);
    EXPECT_THAT(errors(), IsEmpty());
    EXPECT_FALSE(std::filesystem::exists(folder / "gnomon-yard-001.png"));
}

struct SettledSession : SessionTest {
    void settle() {
        ASSERT_TRUE(test::run_callbacks_until(session.callbacks, [&] {
            session.update(size, false, now += 1);
            return !session.active();
        }));
    }

    Image<vec4> picture(int slot = 0) {
        settle();
        return session.viewport.renderer().read_picture(slot);
    }

    /// The share of the pixels that differ clearly.
    static double changed(const Image<vec4>& first, const Image<vec4>& second) {
        double count = 0;
        for (size_t index = 0; index < first.pixels.size(); ++index)
            count += glm::distance(first.pixels[index], second.pixels[index]) > 0.08F ? 1 : 0;
        return count / static_cast<double>(first.pixels.size());
    }
};

TEST_F(SettledSession, EachStepOfTheTourChangesThePictureAndLeavingRestoresTheScene) {
    size = {320, 240};
    EXPECT_TRUE(session.tour.is_offered);
    shadow.fade = 0.5;
    session.document.end_step();
    session.detach_camera().position.x += 1;
    const Image<vec4> own = picture();
    for (size_t step = 0; step < tour_steps().size(); ++step) {
        session.tour.go_to(step);
        Image<vec4> before = picture();
        if (!tour_steps()[step].broken.empty()) {
            session.tour.break_it();
            EXPECT_GT(changed(before, picture()), 0.003) << tour_steps()[step].title;
            session.tour.mend_it();
            EXPECT_EQ(picture(), before);
            continue;
        }
        for (size_t stage = 1; stage < pipeline_stages().size(); ++stage) {
            session.tour.show_stage(stage);
            const Image<vec4> after = picture();
            EXPECT_GT(changed(std::exchange(before, after), after), 0.001) << pipeline_stages()[stage].title;
        }
    }
    session.leave_tour();
    EXPECT_EQ(picture(), own);
    EXPECT_TRUE(session.document.has_unsaved_edits());
    session.undo();
    EXPECT_FALSE(session.document.has_unsaved_edits());
    EXPECT_EQ(session.recent.size(), 1);
    EXPECT_FALSE(Session(open, session.camera, std::nullopt, folder / "cache", {}).tour.is_offered);
}

TEST_F(SettledSession, AHeldSliderFindsWhatItHasChanged) {
    size = {160, 120};
    session.description().shadowmask.mode = MaskMode::off;
    const Image<vec4> before = picture();
    session.tools.held_slider = {shadow, true};
    settle();
    const SliderEffect& effect = session.viewport.slider_effect();
    EXPECT_FALSE(effect.place());
    shadow.max_distance = 1;
    const Image<vec4> after = picture();
    EXPECT_NEAR(effect.changed_share(), changed(before, after), 0.3 * effect.changed_share());
    const ivec2 pixel = effect.place().value_or(vec2(0)) * vec2(size);
    EXPECT_GT(after.at(pixel.x, pixel.y).g, before.at(pixel.x, pixel.y).g + 0.1);
    session.tools.slider_effects = false;
    EXPECT_EQ(picture(), after);
    EXPECT_EQ(effect.marks(), 0);
}

TEST_F(SettledSession, TheTruthIsShadedLikeThePicture) {
    size = {160, 120};
    session.description().shadowmask.mode = MaskMode::off;
    const Image<vec4> right = picture();
    shadow.max_distance = 1;
    const double missing_shadow = changed(right, picture());
    session.tools.holding_truth = true;
    EXPECT_LT(changed(right, picture(1)), 0.3 * missing_shadow);
    EXPECT_EQ(session.viewport.sides()[0].picture.texture, session.viewport.renderer().picture_texture(1));
}

TEST_F(SettledSession, ANarrowWindowShowsAllOfTheCapture) {
    session.description().capture.size = {200, 100};
    size = {200, 100};
    settle();
    const dvec2 capture = session.viewport.frame().viewpoint.half_size;
    size = {100, 100};
    settle();
    EXPECT_LT(glm::distance(session.viewport.frame().viewpoint.half_size, dvec2(capture.x)), 1e-9);
}

TEST_F(SettledSession, TypingTheOnlyModelsScaleKeepsThePicture) {
    size = {160, 120};
    const Image<vec4> before = picture();
    ModelPlacement& model = session.description().models.front();
    const ModelPlacement old = model;
    model.scale *= 0.01;
    session.follow_scale(old, model);
    EXPECT_LT(changed(before, picture()), 0.005);
    EXPECT_NEAR(session.description().bake.texels_per_metre, 100 * open.description.bake.texels_per_metre, 1e-6);
    EXPECT_NEAR(shadow.max_distance, 0.01 * open.description.shadow.max_distance, 1e-9);
}

}  // namespace
}  // namespace gnomon::viewer
