find_package(tinyobjloader REQUIRED)

gnomon_library(scene PUBLIC gnomon_core PRIVATE tinyobjloader::tinyobjloader_double)
