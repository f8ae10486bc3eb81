#include "gl/driver_options.h"

#include <cstdlib>

namespace gnomon::gl {

void set_driver_options() {
#ifdef __linux__
    // With its descriptor buffers, Zink 26.2 darkens whole pages of a lamp that shines on a cut-out, and can hang.
    setenv("ZINK_DESCRIPTORS", "lazy", 0);
#endif
}

}  // namespace gnomon::gl
