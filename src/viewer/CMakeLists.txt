gnomon_library(viewer PUBLIC gnomon_workflow PRIVATE glfw imgui::imgui)
target_compile_definitions(gnomon_viewer PRIVATE GLFW_INCLUDE_NONE)
if(NOT MSVC)
    # The heavy work is all in other libraries, and optimising the panels further only slows the build.
    target_compile_options(gnomon_viewer PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
