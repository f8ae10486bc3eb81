#pragma once

#include "workflow/check/check.h"

namespace gnomon {

inline constexpr const char* check_page_name = "index.html";
inline constexpr const char* check_junit_name = "junit.xml";

/// Throws unless `write_check_reports` could write into the folder: call it before drawing.
void check_reports_folder(const Path& folder);

/// Writes a page and a JUnit file. `device` drew the captures.
void write_check_reports(const CheckResult& result, std::string_view device, const Path& folder);

}  // namespace gnomon
