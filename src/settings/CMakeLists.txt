gnomon_library(settings PUBLIC gnomon_core PRIVATE tomlplusplus::tomlplusplus)
