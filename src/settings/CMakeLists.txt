find_package(tomlplusplus REQUIRED)

gnomon_library(settings PUBLIC gnomon_core PRIVATE tomlplusplus::tomlplusplus)
