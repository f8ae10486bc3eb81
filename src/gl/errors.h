#pragma once

#include "core/error.h"

namespace gnomon::gl {

/// The device has no room for something. The context is still usable with lower settings.
class OutOfMemory : public Error {
public:
    using Error::Error;
};

/// The device was reset. The context and all its objects are gone for good.
class ContextLost : public Error {
public:
    using Error::Error;
};

/// Throws OutOfMemory or ContextLost if either has happened since the last call. `what` names the work that was done.
void check_errors(std::string_view what);

/// Throws OutOfMemory if an allocation is sure not to fit. A software renderer often crashes when it runs out, where
/// a GPU's driver pages memory out or reports an error.
void require_memory(size_t bytes, std::string_view what);

/// Has the driver describe each error in the call that causes it. That slows a GPU's driver down.
void enable_debug_output();

/// The other errors that the driver has reported since the last call. Each is a bug, in Gnomon or in the driver.
Warnings take_debug_errors();

}  // namespace gnomon::gl
