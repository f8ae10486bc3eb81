#pragma once

#include "gl/pass_timer.h"
#include "gl/programs.h"
#include "render/culling/triangle_culler.h"
#include "render/scene/depth_variant.h"

namespace gnomon {

/// The program cache, samplers and timer that all passes share.
struct PassContext {
    gl::Programs programs;
    gl::ProgramVariants<DepthVariant> depth_programs;
    gl::Samplers samplers;
    gl::PassTimer timer;
    gl::Handle no_vertices = gl::make_vertex_array("no vertices");
    bool culls_triangles = false;  // In this frame.
    TriangleCuller caster_culler;
};

/// The work groups that cover a number of threads.
inline GLuint groups_for(int threads, int group_size) {
    return (threads + group_size - 1) / group_size;
}

}  // namespace gnomon
