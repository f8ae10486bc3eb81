#include "editing_fixture.h"
#include "scene/model/model_instance.h"
#include "scene/motion/motion.h"
#include "viewer/editing/light_shapes.h"
#include "viewer/editing/part_edits.h"
#include "viewer/editing/picking.h"
#include "viewer/panels/typed_numbers.h"

namespace gnomon::viewer {
namespace {

struct Editing : test::EditingFixture {
    /// The world-space length of the gizmo's arrows.
    double arm() const {
        const Gizmo gizmo = editor.gizmo().value_or(Gizmo());
        return gizmo.size * gizmo.view.metres_per_unit(gizmo.pivot);
    }

    void drag(const dvec3& from, const dvec3& to, bool snapped = false) {
        ASSERT_TRUE(editor.begin_drag(place_of(from)));
        for (const double share : {0.3, 0.6, 1.0}) editor.drag_to(place_of(glm::mix(from, to, share)), snapped);
        editor.end_drag();
    }
};

TEST_F(Editing, ADroppedModelStandsWhereItFellAndAClickFindsIt) {
    add_crate({2, 0, 1});
    EXPECT_LT(glm::distance(scene.models.at(1).position, dvec3(2, 0, 1)), 0.005);
    EXPECT_EQ(editor.selection(), document.ids().models[1]);
    EXPECT_EQ(editor.element_at(place_of({2, 1, 1}), true), document.ids().models[1]);
    EXPECT_EQ(editor.element_at(place_of({0, 0, 3}), true), document.ids().models[0]);
    EXPECT_EQ(editor.element_at({400, 1}, true), no_element);

    add_crate({2, 1, 1});
    EXPECT_NEAR(scene.models.at(2).position.y, 1, 0.005);
    EXPECT_EQ(scene.models[2].name, "crate2");
}

TEST_F(Editing, AModelDroppedOnAWallOrInTheAirStandsOnAFreeFloorInView) {
    editor.add_models({folder.write("wall.obj", test::box_obj({6, 3, 0.2}))}, place_of({0, 0, 2}));
    settle();
    const dvec3 wall = scene.models.back().position;
    for (const dvec3& aim : {wall + dvec3(0, 0.8, 0.1), dvec3(0, 30, -40)}) {
        add_crate(aim);
        const dvec3 foot = scene.models.back().position;
        const Bounds box = viewer::model_bounds(*document.edited().scene, scene.models.size() - 1);
        const bool is_clear = std::abs(foot.z - wall.z) > 0.55 || std::abs(foot.x - wall.x) > 3.45;
        EXPECT_TRUE(is_clear) << foot.x << " " << foot.z;
        EXPECT_NEAR(box.min.y + document.edited().scene->origin.y, 0, 1e-3);
        EXPECT_EQ(place_of(foot), glm::clamp(place_of(foot), dvec2(0), editor.picture_size));
        editor.delete_selection();
        settle();
    }
}

TEST_F(Editing, AFileThatIsNoModelIsReportedAndTheOthersAreAdded) {
    editor.add_models({folder.write("broken.glb", "not a model"), crate}, {});
    settle();
    EXPECT_EQ(scene.models.size(), 2);
    EXPECT_THAT(messages.shown().at(0).text, testing::HasSubstr("broken.glb"));
}

TEST_F(Editing, ADragFollowsTheMouseAndIsOneStep) {
    add_crate({0, 0, 0});
    const ModelPlacement before = scene.models[1];
    const dvec3 grip(0.8 * arm(), 0, 0);
    drag(grip, grip + dvec3(1.37, 0, 0));
    EXPECT_EQ(scene.models[1].position, before.position + dvec3(1.37, 0, 0));
    document.undo();
    EXPECT_EQ(scene.models[1], before);
    drag(grip, grip + dvec3(1.33, 0, 0), true);
    EXPECT_EQ(scene.models[1].position.x, 1.25);
    EXPECT_FALSE(document.can_redo());

    document.undo();
    ASSERT_TRUE(editor.begin_drag(place_of(grip)));
    editor.drag_to({700, 100}, false);
    editor.cancel_drag();
    EXPECT_EQ(scene.models[1], before);
    EXPECT_TRUE(document.can_redo());
}

TEST_F(Editing, TheGizmoTurnsAndScalesInSteps) {
    add_crate({0, 0, 0});
    const auto on_ring = [&](double degrees) {
        return 0.85 * arm() * dvec3(std::sin(glm::radians(degrees)), 0, std::cos(glm::radians(degrees)));
    };
    editor.mode = GizmoMode::turn;
    drag(on_ring(35), on_ring(82), true);
    EXPECT_EQ(scene.models[1].rotation, dvec3(0, 45, 0));
    editor.mode = GizmoMode::scale;
    drag({0, 0.9 * arm(), 0}, {0, 0.9 * 1.52 * arm(), 0}, true);
    EXPECT_EQ(scene.models[1].scale, dvec3(1, 1.5, 1));
}

TEST(Movement, ATurnAboutAnyAxisMatchesItsMatrix) {
    const glm::dquat turn = glm::angleAxis(glm::radians(90.0), dvec3(0, 1, 0));
    for (const dvec3 rotation : {dvec3(0), dvec3(-90, 0, 0), dvec3(20, 170, -65), dvec3(30, 90, 10)}) {
        const ModelPlacement model{.position = {1, 2, 3}, .rotation = rotation, .scale = {1, -2, 3}};
        const dmat4 expected = glm::mat4_cast(turn) * world_from_model(model, 0);
        const dmat4 actual = world_from_model(moved(model, {.turn = turn}, 0), 0);
        for (int column = 0; column < 4; ++column) EXPECT_LT(glm::distance(actual[column], expected[column]), 1e-4);
    }
}

TEST_F(Editing, MovingAModelReadsNoFile) {
    add_crate({0, 0, 0});
    std::filesystem::remove(crate);
    scene.models[1].position.y = 10;
    settle();
    EXPECT_NEAR(document.edited().scene->origin.y + document.edited().scene->bounds.max.y, 11, 1e-3);
}

TEST_F(Editing, EveryCommandIsOneStepBackAndForth) {
    std::vector<SceneDescription> states{scene};
    const std::vector<Callback> commands{
        [&] {
            add_crate({1, 0, 1});
        },
        [&] { editor.duplicate_selection(); },
        [&] { editor.delete_selection(); },
        [&] { editor.add_light(LightType::spot); },
        [&] { editor.rename_selection("key"); },
        [&] { editor.add_light(LightType::directional); },
        [&] { editor.add_ground(); },
        [&] { editor.keep_view(); },
        [&] { scene.shadow.bleed = 0.4; },
    };
    for (const Callback& command : commands) {
        command();
        settle();
        ASSERT_NE(scene, states.back());
        states.push_back(scene);
    }
    for (size_t step = commands.size(); step-- > 0;) {
        document.undo();
        EXPECT_TRUE(scene == states[step]) << step;
    }
    EXPECT_FALSE(document.can_undo() || document.has_unsaved_edits());
    for (size_t step = 1; step < states.size(); ++step) {
        document.redo();
        EXPECT_TRUE(scene == states[step]) << step;
    }
}

TEST_F(Editing, TheTimeAndTheViewAreNoEdits) {
    scene.shadow.bleed = 0.4;
    document.end_step();
    scene.capture = {.size = scene.capture.size, .time = 3, .view = View::error};
    document.undo();
    EXPECT_FALSE(document.has_unsaved_edits());
    EXPECT_EQ(scene.capture.time, 3);
}

TEST_F(Editing, AnEditThatFailsToLoadLeavesNoStep) {
    scene.models[0].file = folder / "missing.obj";
    document.end_step();
    settle();
    EXPECT_FALSE(document.can_undo() || document.can_redo());
}

TEST_F(Editing, KeepsAModelACameraAndUniqueNames) {
    editor.select(document.ids().models[0]);
    EXPECT_THROW(editor.delete_selection(), Error);
    editor.select(document.ids().cameras[0]);
    EXPECT_THROW(editor.rename_selection("side"), Error);
    editor.delete_selection();
    editor.select(document.ids().cameras[0]);
    EXPECT_THROW(editor.delete_selection(), Error);
}

TEST_F(Editing, ASecondClickSelectsAPartWhoseChangesAreLoadedAndCanBeTakenBack) {
    crate = folder.write("two.obj",
                         "o Lid\n" + test::box_obj(dvec3(1)) + "o Flag\nv 0 2 0\nv 1 2 0\nv 0 3 0\nf -3 -2 -1\n");
    add_crate({2, 0, 1});
    editor.select(no_element);
    const dvec2 place = place_of(scene.models.at(1).position + dvec3(0, 0.2, 0));
    editor.click(place, false);
    EXPECT_EQ(editor.part, "");
    editor.click(place, false);
    ASSERT_EQ(editor.part, "Lid");

    const auto file = document.edited().scene->model_instances.at(1)->model;
    const size_t triangles = document.edited().scene->triangle_count;
    std::vector<Part>& parts = scene.models[1].parts;
    const PartValues shown = values_of_part(*file, parts, "Lid");
    PartValues hidden = shown;
    hidden.visible = false;
    set_part_values(*file, parts, "Lid", shown, hidden);
    EXPECT_EQ(parts, std::vector({Part{"Lid", false}}));
    settle();
    EXPECT_EQ(document.edited().scene->triangle_count, triangles - 12);
    set_part_values(*file, parts, "Lid", hidden, shown);
    EXPECT_TRUE(parts.empty());
    settle();
    EXPECT_EQ(document.edited().scene->triangle_count, triangles);
}

TEST_F(Editing, ALampIsPickedByItsMarkerAndShowsItsConeAndRange) {
    editor.add_light(LightType::spot);
    const Light& lamp = scene.lights.at(1);
    EXPECT_EQ(editor.element_at(place_of(lamp.position), true), editor.selection());
    EXPECT_EQ(editor.element_at(place_of(lamp.position), false), document.ids().models[0]);

    const dvec3 on_rim = light_shape(lamp, lamp.position, lamp.range).front()[0] - lamp.position;
    EXPECT_NEAR(glm::length(on_rim), lamp.range, 1e-9);
    EXPECT_NEAR(glm::degrees(std::acos(-on_rim.y / lamp.range)), lamp.angle, 1e-6);
}

TEST_F(Editing, AHintMendsAnAddedModelInPlaceAndUndoOffersItAgain) {
    editor.add_models({folder.write("tower.obj", test::box_obj({100, 200, 100}))}, place_of({1, 0, 1}));
    settle();
    ASSERT_EQ(editor.open_hints().size(), 1);
    editor.apply_hint(editor.open_hints()[0]);
    EXPECT_EQ(scene.models[1].scale, dvec3(0.01));
    EXPECT_LT(glm::distance(scene.models[1].position, dvec3(1, 0, 1)), 0.002);
    EXPECT_TRUE(editor.open_hints().empty());
    document.undo();
    EXPECT_EQ(editor.open_hints().size(), 1);
}

TEST_F(Editing, MendingALoneModelSuitsTheSceneToItInOneStep) {
    const Path tower = folder.write("tower.obj", test::box_obj({100, 200, 100}));
    document.open(tower);
    settle();
    ASSERT_TRUE(document.is_lone_model());
    const std::vector<std::string> overrides{document.opened().hints.at(0).assignment};
    document.refit_lone_model(overrides[0], [] {});
    settle();
    EXPECT_TRUE(scene == open_scene(tower, overrides).description);
    document.undo();
    EXPECT_FALSE(document.has_unsaved_edits());
}

TEST_F(Editing, WhatIsAddedIsSelectedWhole) {
    editor.part = "Lid";
    add_crate({2, 0, 1});
    EXPECT_EQ(editor.part, "");
    editor.part = "Lid";
    editor.duplicate_selection();
    EXPECT_EQ(editor.part, "");
}

TEST(TypedNumbers, KeepEveryDigitOfThoseThatAreNotTypedOver) {
    const std::array before{4512345.678, 1.0 / 3, -1e-9};
    std::array<double, 3> values{};
    EXPECT_TRUE(read_typed_numbers(numbers_to_edit(before), values));
    EXPECT_EQ(values, before);
    EXPECT_FALSE(read_typed_numbers("1 2", values));
    EXPECT_EQ(values, before);
}

}  // namespace
}  // namespace gnomon::viewer
