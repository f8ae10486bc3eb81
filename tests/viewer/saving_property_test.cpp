// A save changes only what was edited, whatever the edits and however the file is written.
#include "editing_fixture.h"
#include "hand_written_scene.h"
#include "settings/scene_file.h"
#include "viewer/camera_control.h"

namespace gnomon::viewer {
namespace {

using test::HandWrittenScene;

struct SavingProperty : test::EditingFixture {
    static constexpr unsigned seeds = 50;
    std::mt19937 random;

    /// Every kind of element has a path. All its vectors are whole numbers.
    SceneDescription animated_scene() const {
        const std::vector<PathKey> walk{{0, dvec3(1, 0, 0), dvec3(0)}, {2, dvec3(3, 0, 1)}, {4, dvec3(1, 0, 2)}};
        const std::vector<PathKey> day{{.time = 0, .direction = dvec3(2, -1, 0)},
                                       {.time = 3, .direction = dvec3(-1, -2, 1), .intensity = 2}};
        const std::vector<PathKey> flight{{.time = 0, .position = dvec3(0, 6, 6), .target = dvec3(0)},
                                          {.time = 5, .position = dvec3(6, 6, 0)}};
        return {.models = {{.name = "yard", .file = folder / "yard.obj"},
                           {.name = "crate", .file = crate, .dynamic = true, .path = walk}},
                .lights = {{.name = "sun", .direction = {1, -1, 0}, .path = day},
                           {.name = "moon", .direction = {0, -1, 1}}},
                .cameras = {{.name = "main", .path = flight}, {.name = "side"}}};
    }

    HandWrittenScene open_written(unsigned seed) {
        random.seed(seed);
        HandWrittenScene written(animated_scene(), folder.path(), seed);
        document.open(folder.write("yard.toml", written.text));
        settle();
        return written;
    }

    size_t below(size_t count) { return random() % count; }

    /// From 1/16 to 15/16, which every written key allows.
    double fraction() { return static_cast<double>(1 + below(15)) / 16; }

    void change_some_numbers(const Setting& setting) {
        const auto change = [&](double& value) { value = below(6) == 0 ? fraction() : value; };
        const auto change_vector = [&](dvec3& value) {
            for (int axis = 0; axis < 3; ++axis) change(value[axis]);
        };
        if (const auto* value = std::get_if<double*>(&setting.field)) change(**value);
        if (const auto* value = std::get_if<dvec3*>(&setting.field)) change_vector(**value);
        const auto* path = std::get_if<std::vector<PathKey>*>(&setting.field);
        if (path == nullptr) return;
        for (PathKey& key : **path) {
            for_each_optional_key(key, [&](std::string_view name, auto member) {
                if (auto& value = key.*member) change_some_numbers({name, &*value});
            });
        }
    }

    ElementId any_of(const std::vector<ElementId>& ids) { return ids.empty() ? no_element : ids[below(ids.size())]; }

    void drag_gizmo() {
        editor.mode = static_cast<GizmoMode>(below(3));
        const std::optional<Gizmo> gizmo = editor.gizmo();
        if (!gizmo) return;
        const dvec2 from = place_of(gizmo->pivot) + dvec2(0.7 * editor.gizmo_size, 0);
        if (!editor.begin_drag(from)) return;
        editor.drag_to(from + dvec2(20, 30), false);
        editor.end_drag();
    }

    /// One of all that the window offers, but for deleting.
    void edit_at_random() {
        const ElementIds& ids = document.ids();
        editor.select(any_of(std::array{ids.models, ids.lights, ids.cameras}[below(3)]));
        scene.capture.time = 3 * fraction();
        orbit(camera, {40 * fraction(), 0});
        const std::vector<Callback> edits{
            [&] {
                editor.aim_sun(light_direction({360 * fraction(), 80 * fraction()}));
            },
            [&] { drag_gizmo(); },
            [&] { editor.duplicate_selection(); },
            [&] { editor.rename_selection(fmt::format("new \"name\" #{}", random())); },
            [&] { editor.add_light(static_cast<LightType>(below(3))); },
            [&] { editor.keep_view(); },
            [&] { editor.add_ground(); },
            [&] {
                editor.select(any_of(ids.cameras));
                editor.set_selected_camera_to_view();
            },
            [&] { document.use_technique(below(2) == 0 ? "vsm" : "msm"); },
            [&] { scene.shadow.bleed = scene.fog.density = scene.sky.intensity = fraction(); },
            [&] { scene.models[below(scene.models.size())].rotation.y = fraction(); },
            [&] { document.undo(); }};
        edits[below(edits.size())]();
        document.end_step();
        settle();
    }

    void expect_save_keeps(const HandWrittenScene& written, const std::vector<std::string>& comments) {
        document.save();
        const std::string text = read_file(file);
        SCOPED_TRACE(written.text + "\nbecame\n" + text);
        SceneDescription reread = open_scene(file).description;
        reread.capture.time = scene.capture.time;
        EXPECT_EQ(scene_file_text(reread, {}), scene_file_text(document.resolved().description, {}));
        for (const std::string& comment : comments) EXPECT_NE(text.find(comment), std::string::npos) << comment;
        EXPECT_EQ(text.starts_with("\xef\xbb\xbf"), written.text.starts_with("\xef\xbb\xbf"));
        const bool has_crlf = written.text.find('\r') != std::string::npos;
        EXPECT_EQ(std::ranges::count(text, '\r'), has_crlf ? std::ranges::count(text, '\n') : 0);
    }
};

TEST_F(SavingProperty, ChangedNumbersLeaveEveryOtherByte) {
    for (unsigned seed = 0; seed < seeds && !HasFailure(); ++seed) {
        open_written(seed);
        for (const Table& table : tables_of(scene)) {
            for (const Setting& setting : table.settings) {
                if (HandWrittenScene::writes(setting.key)) change_some_numbers(setting);
            }
        }
        document.save();
        EXPECT_EQ(read_file(file), HandWrittenScene(scene, folder.path(), seed).text) << "seed " << seed;
    }
}

TEST_F(SavingProperty, NoEditLosesAPathOrAComment) {
    for (unsigned seed = 0; seed < seeds && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        const HandWrittenScene written = open_written(seed);
        for (int save = 0; save < 2; ++save) {
            for (int edit = 0; edit < 4; ++edit) edit_at_random();
            expect_save_keeps(written, written.comments);
        }
        EXPECT_EQ(scene.models[1].path.size(), 3);
        EXPECT_EQ(scene.lights[0].path.size(), 2);
        EXPECT_EQ(scene.cameras[0].path.size(), 2);
    }
}

TEST_F(SavingProperty, DeletingTakesOnlyTheElementsOwnComments) {
    for (unsigned seed = 0; seed < seeds && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        const HandWrittenScene written = open_written(seed);
        std::vector<std::string> others = written.comments;
        for_each_list([&](const auto& list) {
            const size_t index = below(2);
            const std::string own = "# " + (scene.*list.elements)[index].name;
            // In an inline list, the comment that ends an element's line goes with it.
            std::erase_if(others, [&](const std::string& comment) {
                return comment.starts_with(own) || comment.starts_with("# list");
            });
            document.remove((document.ids().*list.ids)[index]);
        });
        document.end_step();
        settle();
        editor.add_light(LightType::spot);
        expect_save_keeps(written, others);
    }
}

}  // namespace
}  // namespace gnomon::viewer
