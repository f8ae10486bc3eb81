find_package(nlohmann_json REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(tinyobjloader REQUIRED)
find_package(tomlplusplus REQUIRED)

gnomon_library(scene PUBLIC gnomon_core PRIVATE nlohmann_json::nlohmann_json TinyGLTF::TinyGLTF
               tinyobjloader::tinyobjloader_double tomlplusplus::tomlplusplus)
