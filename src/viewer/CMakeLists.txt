find_package(glfw3 3.3 REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

gnomon_library(viewer PUBLIC gnomon_workflow PRIVATE glfw PkgConfig::imgui ${CMAKE_DL_LIBS})
target_compile_definitions(gnomon_viewer PRIVATE GLFW_INCLUDE_NONE)
if(NOT MSVC)
    # The heavy work is all in other libraries, and optimising the panels further only slows the build.
    target_compile_options(gnomon_viewer PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
