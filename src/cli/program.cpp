#include "cli/program.h"

#include <cstdio>

#include "cli/command_line.h"
#include "cli/console.h"
#include "core/parallel.h"

namespace gnomon {

int run_program(int argc, const char* const* argv, const std::function<int(const Options&)>& viewer) {
    try {
        const std::optional<Options> options = parse_command_line(argc, argv);
        if (!options) return static_cast<int>(Exit::done);
        const std::shared_ptr<void> limit = options->threads > 0 ? limit_threads(options->threads) : nullptr;
        const int status =
            options->command != nullptr ? static_cast<int>(options->command(*options)) : viewer(*options);
        if (std::fflush(stdout) != 0) fail("standard output: cannot write");
        return status;
    } catch (const UsageError& error) {
        print_error(fmt::format("{} (see --help)", error.what()));
        return static_cast<int>(Exit::bad_usage);
    } catch (const std::bad_alloc&) {
        print_error("out of memory; lower bake.max_texels, the picture's size or --threads, or use smaller models");
    } catch (const std::exception& error) {
        print_error(error.what());
    }
    return static_cast<int>(Exit::failure);
}

}  // namespace gnomon
