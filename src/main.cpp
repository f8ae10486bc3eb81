#include "cli/program.h"
#include "viewer/viewer.h"

int main(int argc, char** argv) {
    return gnomon::run_program(argc, argv, [](const gnomon::Options& options) {
        return gnomon::run_viewer(
            {options.scene, options.overrides, options.camera, options.size, options.shader_folder, options.device});
    });
}
