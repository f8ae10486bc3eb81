// The compute passes from depth samples to blurred moments, for an engine that owns its textures or has an encoding of
// its own. Most need only gnomon/shadows.h.
#pragma once

#include <memory>
#include <vector>

namespace gnomon::shadows {

/// Finds an OpenGL function by its name, as glfwGetProcAddress and eglGetProcAddress do.
using Loader = void (*(*)(const char* name))();

/// The OpenGL functions that the library calls.
struct Gl;

/// With a context current. Throws unless it has OpenGL 4.5.
std::shared_ptr<const Gl> load_gl(Loader loader);

/// Built from resolve.comp, and from blur.comp with VERTICAL at 0 and at 1.
struct FilterPrograms {
    unsigned resolve = 0;
    unsigned blur_rows = 0;
    unsigned blur_columns = 0;
};

/// All three textures are square arrays with the same side.
struct FilterJob {
    unsigned depth = 0;
    unsigned scratch = 0;  // Of two layers.
    unsigned scratch_format = 0;
    unsigned moments = 0;
    unsigned moments_format = 0;
    int layer = 0;  // Of `depth` and `moments`.
    int resolution = 0;
    int taps = 1;              // The programs' BLUR_TAPS,
    int texture_unit = 0;      // and their SOURCE_UNIT.
    double sigma = 1;          // Texels.
    double near_over_far = 1;  // Of a perspective projection's planes. 1 for a parallel one.
};

/// Changes the program, the job's texture unit with its sampler, and image unit 0. The depth must not be attached to
/// the bound framebuffer.
void filter(const Gl& gl, const FilterPrograms& programs, const FilterJob& job);

/// `taps` weights that sum to 1.
std::vector<float> gaussian_weights(int taps, double sigma);

}  // namespace gnomon::shadows
