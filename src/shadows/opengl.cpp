#include "opengl.h"

#include <array>

#include "gnomon/shadows/filter.h"
#include "gnomon/shadows/settings.h"

namespace gnomon::shadows {

int Gl::integer(unsigned name) const {
    std::array<int, 4> values{};  // GL_POLYGON_MODE gives two on some drivers.
    GetIntegerv(name, values.data());
    return values[0];
}

std::shared_ptr<const Gl> load_gl(Loader loader) {
    if (loader == nullptr) throw Error("the OpenGL loader is null");
    auto gl = std::make_shared<Gl>();
    bool is_complete = true;
#define GNOMON_LOAD(result, name, ...)                                   \
    gl->name = reinterpret_cast<decltype(gl->name)>(loader("gl" #name)); \
    is_complete = is_complete && gl->name != nullptr;
    GNOMON_GL_FUNCTIONS(GNOMON_LOAD)
#undef GNOMON_LOAD
    if (!is_complete || 10 * gl->integer(GL_MAJOR_VERSION) + gl->integer(GL_MINOR_VERSION) < 45)
        throw Error("shadows need a current context with OpenGL 4.5");
    return gl;
}

}  // namespace gnomon::shadows
