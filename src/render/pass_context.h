#pragma once

#include "gl/pass_timer.h"
#include "gl/programs.h"

namespace gnomon {

/// What every pass works with.
struct Toolkit {
    gl::Programs programs;
    gl::Samplers samplers;
    gl::PassTimer timer;
};

inline GLuint groups_for(int threads, int group_size) {
    return (threads + group_size - 1) / group_size;
}

}  // namespace gnomon
