// The OpenGL objects behind one light's maps.
#pragma once

#include <memory>
#include <vector>

#include "gnomon/shadows/filter.h"
#include "opengl.h"

namespace gnomon::shadows {

/// All that the objects depend on.
struct Shape {
    int resolution = 0;
    int layers = 0;
    int samples = 0;
    int taps = 0;
    unsigned depth_format = 0;
    bool operator==(const Shape&) const = default;
};

struct Resources {
    /// Changes no binding. Throws if the device cannot make them.
    static std::unique_ptr<Resources> make(const Gl& gl, const Shape& shape);

    Resources(const Gl& functions, const Shape& wanted) : gl(functions), shape(wanted) {}
    ~Resources();
    Resources(const Resources&) = delete;
    Resources& operator=(const Resources&) = delete;

    const Gl& gl;
    Shape shape;
    unsigned depth = 0;
    unsigned scratch = 0;
    unsigned moments = 0;
    unsigned uniforms = 0;
    std::vector<unsigned> framebuffers;  // By layer.
    FilterPrograms programs;
};

}  // namespace gnomon::shadows
