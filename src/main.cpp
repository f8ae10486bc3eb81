#include "app/program.h"
#include "core/error.h"
#include "viewer/viewer.h"

int main(int argc, char** argv) {
    return gnomon::run_program(argc, argv, [](const gnomon::Options& options) -> int {
#if GNOMON_HAS_VIEWER
        return gnomon::run_viewer(
            {options.scene, options.overrides, options.camera, options.size, options.shader_folder});
#else
        gnomon::fail("{}: no viewer", options.camera);
#endif
    });
}
