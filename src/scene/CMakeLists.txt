find_package(tinyobjloader REQUIRED)
find_package(tomlplusplus REQUIRED)

gnomon_library(scene PUBLIC gnomon_core PRIVATE tinyobjloader::tinyobjloader_double tomlplusplus::tomlplusplus)
