#include "viewer/picture/selection_outline.h"

#include "gl/raster_state.h"
#include "scene/model/model_instance.h"
#include "scene/model/parts.h"
#include "scene/motion/motion.h"

namespace gnomon::viewer {
namespace {

/// It has no far plane. Clip depth runs from 1 at the near plane towards 0; an orthographic view clips no depth.
dmat4 clip_from_scene(const Viewpoint& view) {
    const auto row = [&](const dvec3& axis) { return dvec4(axis, -glm::dot(axis, view.eye)); };
    const dvec4 one(0, 0, 0, 1);
    return glm::transpose(dmat4(row(view.right) / view.half_size.x, row(view.up) / view.half_size.y,
                                one * (view.orthographic ? 0.5 : view.near_plane),
                                view.orthographic ? one : row(view.forward)));
}

}  // namespace

void SelectionOutline::update(const Frame& frame, const Subject& subject) {
    const Scene& scene = *frame.scene;
    const double time = scene.model_instances[subject.model]->dynamic_primitives.empty() ? 0 : frame.time;
    if (const auto wanted = std::tuple(frame.scene, subject.model, subject.part, time); wanted != uploaded_) {
        upload(scene, subject, time);
        uploaded_ = wanted;
        drawn_.reset();
    }
    const auto scene_from_model = [&](const ModelPlacement& placement) {
        return glm::translate(dmat4(1), -scene.origin) * world_from_model(placement, frame.time);
    };
    const mat4 clip_from_mesh(clip_from_scene(frame.viewpoint) * scene_from_model(subject.placement) *
                              glm::inverse(scene_from_model(scene.models[subject.model])));
    const auto inputs = std::tuple(clip_from_mesh, subject.size, subject.width);
    if (inputs == std::exchange(drawn_, inputs)) return;

    mask_.reshape({.size = {subject.size, 1}}, "the selection's mask");
    picture_.reshape({.size = {subject.size, 1}}, "the selection's outline");
    const gl::Handle vertices = gl::make_vertex_array("the selection");
    glVertexArrayVertexBuffer(vertices.id(), 0, positions_.id(), 0, sizeof(vec3));
    glVertexArrayAttribFormat(vertices.id(), 0, 3, GL_FLOAT, GL_FALSE, 0);
    glEnableVertexArrayAttrib(vertices.id(), 0);
    glVertexArrayElementBuffer(vertices.id(), triangles_.id());
    glBindVertexArray(vertices.id());

    gl::apply({.framebuffer = mask_.framebuffer(), .size = subject.size});
    glClearTexImage(mask_.id(), 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    programs_.use({{"debug/outline_mask.vert", "debug/outline_mask.frag"}}, clip_from_mesh);
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(triangles_.bytes() / sizeof(GLuint)), GL_UNSIGNED_INT, nullptr);

    gl::apply({.framebuffer = picture_.framebuffer(), .size = subject.size});
    glDisableVertexArrayAttrib(vertices.id(), 0);
    programs_.use({{"common/whole_picture.vert", "debug/outline.frag"}}, subject.width);
    mask_.bind(0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    gl::reset_raster_state();
    gl::set_display_sampling(picture_);
}

void SelectionOutline::upload(const Scene& scene, const Subject& subject, double time) {
    const ModelInstance& instance = *scene.model_instances[subject.model];
    std::vector<vec3> positions;
    std::vector<uvec3> triangles;
    for (const auto* primitives : {&instance.static_primitives, &instance.dynamic_primitives}) {
        const std::vector<MeshPose> poses = mesh_poses(instance, *primitives, time, scene.origin);
        for (size_t index = 0; index < poses.size(); ++index) {
            const Primitive& primitive = *(*primitives)[index].primitive;
            if (!subject.part.empty() && !is_named(*instance.model, (*primitives)[index].node, primitive, subject.part))
                continue;
            const uvec3 first(positions.size());
            for (const uvec3& corners : primitive.mesh.triangles) triangles.push_back(first + corners);
            std::ranges::copy(posed_vertices(primitive, poses[index]).positions, std::back_inserter(positions));
        }
    }
    positions_.upload(positions);
    triangles_.upload(triangles);
}

void SelectionOutline::clear() {
    if (!drawn_) return;
    drawn_.reset();
    uploaded_ = {};
    positions_.upload_bytes({});
    triangles_.upload_bytes({});
    mask_ = {};
    picture_ = {};
}

}  // namespace gnomon::viewer
