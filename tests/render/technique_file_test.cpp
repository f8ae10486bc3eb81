#include <gmock/gmock.h>

#include "stage.h"

namespace gnomon {
namespace {

struct UsersTechnique : test::Stage {
    void use(const std::string& text) {
        description.shadow.technique = TechniqueRef(read_technique(folder.write("mine.glsl", text)));
    }
};

// A receiver a depth g behind its caster gets exp(-exponent g) of the light.
TEST_F(UsersTechnique, TheManualsExampleLeaksAsItsExponentSays) {
    add_plate({0, 0.1, 0}, 2);
    camera() = {.position = {0, 0.05, 1.5}, .fov = 10};
    for (const char* layout : {"esm", "esm@cascades"}) {
        choose(layout);
        description.models.back().position.y = description.shadow.uses_pages() ? 0.06 : 0.1;
        description.shadow.detail = 0.25;
        for (const double exponent : {2.0, 4.0}) {  // The second shows that the maps are made again.
            description.shadow.parameters["exponent"] = exponent;
            const Frame now = frame();
            const float seen = at(draw(now), now, {0, 0, 0}).r;
            const std::optional<Inspection> point = renderer.inspect(dvec3(0) - now.scene->origin, {0, 1, 0});
            ASSERT_TRUE(point);
            const double gap = description.models.back().position.y / point->metres_per_depth;
            const double bias = point->depth - point->biased_depth;
            EXPECT_GT(seen, 0.02) << layout;
            EXPECT_NEAR(point->visibility, std::exp(-exponent * (gap - bias)), 0.01) << layout << " " << exponent;
            EXPECT_NEAR(seen, point->visibility, 0.01) << layout << " " << exponent;
        }
    }
}

TEST_F(UsersTechnique, EachSlotKeepsItsOwnParametersOfBothTypes) {
    use(R"(//! storage = "depth"
//! parameters.parts = {default = 2, min = 1, max = 9, integer = true}
//! parameters.light = {default = 0.5, min = 0, max = 1}
#include "shadows/depth_lookup.glsl"
Lookup look_up(Receiver receiver, int level) {
    return Lookup(locate(receiver, level), vec4(0.0), 0.0, 0.0, parameters.light / float(parameters.parts));
})");
    const Frame first = frame();
    EXPECT_NEAR(at(draw(first), first, {0, 0, 0}).r, 0.25, 1e-3);
    description.shadow.parameters = {{"parts", 5}, {"light", 1}};
    renderer.draw(frame(), 1);
    EXPECT_NEAR(at(renderer.read_picture(1), first, {0, 0, 0}).r, 0.2, 1e-3);
    EXPECT_NEAR(renderer.inspect(dvec3(0) - first.scene->origin, {0, 1, 0}, 0).value().visibility, 0.25, 1e-3);
}

TEST_F(UsersTechnique, ErrorsNameTheFileAndLineAndTheNextVersionDraws) {
    const std::string header = "//! storage = 'r32f'\n";
    const std::string encode = "vec4 encode_depth(float depth, float near_depth) { return vec4(depth); }\n";
    const std::string solve = "float shadow_intensity(vec4 texel, float depth) { return 0.75; }\n";
    const std::string include = "  #include \"shadows\\filtered_lookup.glsl\"\n";
    const std::vector<std::array<std::string, 2>> mistakes{
        {header + encode + "float wrong() { return nothing; }\n" + solve + include, "mine.glsl:3: "},
        {header + "//! parameters.smooth = {default = 1, min = 0, max = 2}\n" + encode + solve + include,
         "mine.glsl:2: "},
        {header + "#include \"mine too.glsl\"", "mine.glsl:2: there is no shader file mine too.glsl"},
        {header + encode + include, "mine.glsl:3: in shadows/filtered_lookup.glsl:"},
        {header + solve + include, "mine.glsl: in shadows/resolve.glsl:"},
    };
    for (const auto& mistake : mistakes) {
        use(mistake[0]);
        EXPECT_THAT([&] { draw(frame()); }, testing::ThrowsMessage<Error>(testing::HasSubstr(mistake[1])));
    }
    use("#version 450\n/* é\n#include \"none.glsl\" */\n" + header + encode +
        "#extension GL_ARB_gpu_shader5 : enable\n" + solve + include);
    EXPECT_NEAR(draw_at(View::visibility, {0, 0, 0}).r, 0.25, 1e-3);
}

TEST_F(UsersTechnique, OlderVersionsLeaveNoProgramsBehindAndCanStillDraw) {
    const auto programs_after_drawing = [&](const std::string& intensity) {
        use("//! storage = 'r32f'\nvec4 encode_depth(float depth, float near_depth) { return vec4(" + intensity +
            "); }\nfloat shadow_intensity(vec4 texel, float depth) { return texel.x; }\n"
            "#include \"shadows/filtered_lookup.glsl\"");
        EXPECT_NEAR(draw_at(View::visibility, {0, 0, 0}).r, 1 - std::stod(intensity), 1e-3);
        int count = 0;
        for (GLuint id = 1; id < 4096; ++id) count += glIsProgram(id);
        return count;
    };
    programs_after_drawing("0.75");  // A first frame has no forecast, which takes a program.
    const int first = programs_after_drawing("0.25");
    EXPECT_EQ(programs_after_drawing("0.5"), first);
    EXPECT_EQ(programs_after_drawing("0.25"), first);
}

class ReleasedTechnique : public test::Stage, public testing::WithParamInterface<std::string> {};

// Users start from a copy of a built-in technique. These are the files of release 1.1.
TEST_P(ReleasedTechnique, StillShadowsTheSunAndALamp) {
    const Path file = test::source_folder() / "tests/data/format1/techniques" / (GetParam() + ".glsl");
    description.shadow.technique = TechniqueRef(read_technique(file));
    description.lights.push_back({.name = "lamp", .type = LightType::point, .position = {0, 6, 0}, .size = 0.03});
    add_plate({0, 3, 0}, 2);
    for (const auto& [light, edge] : {std::pair("sun", 1.0), {"lamp", 2.0}}) {
        description.capture.light = light;
        const Frame now = frame();
        const Image<vec4> picture = draw(now);
        for (const double x : {0.3 - edge, 0.0, edge - 0.3})
            EXPECT_LT(at(picture, now, {x, 0, 0}).r, 0.02) << light << x;
        for (const double x : {-0.3 - edge, edge + 0.3, 4.0})
            EXPECT_GT(at(picture, now, {x, 0, 0}).r, 0.98) << light << x;
    }
}

INSTANTIATE_TEST_SUITE_P(All, ReleasedTechnique,
                         testing::Values("msm-soft", "pcss", "pcf", "hard", "msm-nonlinear", "vsm"), test::choice_name);

}  // namespace
}  // namespace gnomon
