#include "editing_fixture.h"
#include "support/painted_sky.h"

namespace gnomon::viewer {
namespace {

using testing::HasSubstr;
using testing::Not;

struct ResolvedLights : test::EditingFixture {
    std::vector<Light> drawn_lights() {
        settle();
        return document.resolved().description.lights;
    }
};

TEST_F(ResolvedLights, AutoFollowsEditsAndIsNotSavedAsItsValue) {
    document.open(folder.write("yard.toml", "[[model]]\nfile = 'crate.obj'\n[[light]]\ntype = 'point'\nrange = 3\n"));
    EXPECT_EQ(drawn_lights().at(0).bake, LightBake::all);
    EXPECT_FALSE(document.has_unsaved_edits());
    scene.models[0].dynamic = true;
    EXPECT_EQ(drawn_lights().at(0).bake, LightBake::indirect);
    scene.lights[0].position.x = 9;
    EXPECT_EQ(drawn_lights().at(0).bake, LightBake::all);
    document.save();
    EXPECT_THAT(read_file(file), Not(HasSubstr("bake")));
    document.save_as(folder / "copy.toml", camera);
    EXPECT_THAT(read_file(folder / "copy.toml"), HasSubstr("bake = \"auto\""));
}

TEST_F(ResolvedLights, TheSkysSunFollowsTheSkyAndGivesWayToAnAddedOne) {
    folder.write("sunny.exr", test::PaintedSky(64).disc({1, 1, 0}, 5, vec3(4)).exr());
    document.open(folder.write("yard.toml", "[[model]]\nfile = 'crate.obj'\n[sky]\nimage = 'sunny.exr'\n"));
    EXPECT_NEAR(drawn_lights().at(0).intensity, 4, 1e-3);
    scene.sky.intensity = 2;
    EXPECT_NEAR(drawn_lights().at(0).intensity, 8, 1e-3);
    document.save();
    EXPECT_THAT(read_file(file), Not(HasSubstr("light")));

    editor.add_light(LightType::directional);
    EXPECT_EQ(drawn_lights().size(), 1U);
    EXPECT_NE(*document.resolved().sky.image, test::PaintedSky(64).image);
    document.undo();
    EXPECT_EQ(*document.resolved().sky.image, test::PaintedSky(64).image);
    scene.sky.image.clear();
    EXPECT_TRUE(drawn_lights().empty());
}

}  // namespace
}  // namespace gnomon::viewer
