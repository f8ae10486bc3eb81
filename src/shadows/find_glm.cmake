# Defines glm::glm unless the engine has. Some of GLM's releases have no CMake package.
if(NOT TARGET glm::glm)
    find_package(glm CONFIG QUIET)
endif()
if(NOT TARGET glm::glm)
    find_path(GLM_INCLUDE_DIR glm/glm.hpp REQUIRED)
    add_library(glm::glm INTERFACE IMPORTED)
    target_include_directories(glm::glm INTERFACE ${GLM_INCLUDE_DIR})
endif()
