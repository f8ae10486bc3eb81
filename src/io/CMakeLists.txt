find_package(nlohmann_json REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(tinyobjloader REQUIRED)

gnomon_library(io PUBLIC gnomon_scene PRIVATE nlohmann_json::nlohmann_json TinyGLTF::TinyGLTF
               tinyobjloader::tinyobjloader_double)
