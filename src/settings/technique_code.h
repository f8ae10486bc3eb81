// What can be done with a technique's GLSL short of compiling it.
#pragma once

#include "settings/techniques.h"

namespace gnomon {

/// Its text with the same line numbers, but without comments, which may hold an `#include` or letters that a driver
/// refuses, and without the `#version` that an editor may want.
std::string technique_code(const Technique& technique);

/// Fails, with the line, for the mistakes that a compiler would accept or would place in another file.
void check_technique_code(const Technique& technique);

}  // namespace gnomon
