// Compiled here, since not every system has a build of it in double precision.
#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>
