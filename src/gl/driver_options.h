#pragma once

namespace gnomon::gl {

/// Turns off what is known to go wrong in a driver, unless the user has chosen. Changes the environment, so call it
/// before any thread or driver starts.
void set_driver_options();

}  // namespace gnomon::gl
