#pragma once

#include "gl/pass_timer.h"
#include "gl/programs.h"
#include "gl/work.h"
#include "render/culling/triangle_culler.h"

namespace gnomon {

/// What all passes share.
struct PassContext {
    gl::Programs programs;
    gl::ProgramVariants depth_programs{programs,
                                       {{"scene/depth.vert", "scene/depth.frag"}, gl::Defines().set("GLASS", false)}};
    gl::PassTimer timer;
    gl::Handle no_vertices = gl::make_vertex_array("no vertices");
    gl::Buffer view_block{"shadow view"};  // These two are filled for each use.
    gl::Buffer tiles{"tiles"};
    bool culls_triangles = false;  // In this frame.
    TriangleCuller caster_culler;

    void draw_whole_picture(const std::string& fragment_shader, const gl::Defines& defines = {}) {
        programs.use({{"common/whole_picture.vert", fragment_shader}, defines});
        glBindVertexArray(no_vertices.id());
        ++gl::work().draw_calls;
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
};

/// The work groups that cover a number of threads, along one axis or two.
template <typename Count>
Count groups_for(Count threads, int group_size = glsl::image_group_side) {
    return (threads + group_size - 1) / group_size;
}

}  // namespace gnomon
