#pragma once

#include <gmock/gmock.h>

#include "run_callbacks_until.h"
#include "small_scene.h"
#include "viewer/editing/editor.h"

namespace gnomon::test {

/// An editor on the small scene, with no window and no OpenGL.
struct EditingFixture : testing::Test {
    TempFolder folder;
    Path file = write_small_scene(folder);
    Path crate = folder.write("crate.obj", box_obj(dvec3(1)));
    viewer::CallbackQueue callbacks;
    viewer::Messages messages;
    viewer::Document document{open_scene(file), callbacks, messages};
    SceneDescription& scene = document.description();
    Camera camera = scene.cameras.front();
    viewer::Editor editor{document, camera, callbacks, messages};

    void SetUp() override { editor.picture_size = {800, 600}; }

    void settle() {
        ASSERT_TRUE(run_callbacks_until(callbacks, [&] {
            editor.update();
            document.apply_edits();
            return document.is_loaded() && !editor.is_adding_models();
        }));
    }

    dvec2 place_of(const dvec3& point) const { return editor.view().place_of(point).value_or(dvec2(-1)); }

    void add_crate(const dvec3& point) {
        editor.add_models({crate}, place_of(point));
        settle();
    }
};

}  // namespace gnomon::test
