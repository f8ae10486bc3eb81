// The one place that includes {fmt}, whose releases keep moving functions between its headers.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>  // fmt::join, since version 11.
