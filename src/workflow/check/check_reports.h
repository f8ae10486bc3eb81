#pragma once

#include "workflow/check/check.h"

namespace gnomon {

/// A test case for each capture. One that differs is a <failure>, and one that is broken an <error>.
std::string check_junit(const CheckResult& result);

/// One page that needs no other file, with the captures that differ or are broken. `device` drew them.
std::string check_html(const CheckResult& result, std::string_view device);

}  // namespace gnomon
