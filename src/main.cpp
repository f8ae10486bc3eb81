#include "cli/program.h"
#include "core/signals.h"
#include "core/system.h"
#include "gl/driver_options.h"
#include "gl/shader_cache.h"
#include "viewer/viewer.h"

int main(int argc, char** argv) {
    gnomon::handle_termination_signals();
    gnomon::gl::set_driver_options();
    gnomon::gl::disable_shader_cache_on_full_disk();
    const std::shared_ptr<void> console = gnomon::use_utf8_console();
    return gnomon::run_program(argc, argv, [](const gnomon::Options& options) {
        return gnomon::run_viewer(
            {options.scene, options.overrides, options.camera, options.size, options.shader_folder, options.device});
    });
}
