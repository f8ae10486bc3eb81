#pragma once

#include <optional>
#include <string>

#include "gl/errors.h"

namespace gnomon::viewer {

/// Runs `work`, and returns the message of what it throws. A lost OpenGL context is thrown on, since nothing can be
/// drawn any more: it ends the program.
template <typename Work>
[[nodiscard]] std::optional<std::string> recoverable_error_in(const Work& work) {
    try {
        work();
        return {};
    } catch (const gl::ContextLost&) {
        throw;
    } catch (const std::bad_alloc&) {
        return "out of memory";
    } catch (const std::exception& error) {
        return error.what();
    }
}

}  // namespace gnomon::viewer
