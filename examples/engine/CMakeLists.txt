# Builds from a copy anywhere: cmake -S . -B build -DCMAKE_PREFIX_PATH=<where Gnomon is installed>
cmake_minimum_required(VERSION 3.22)
project(MomentShadowsExample LANGUAGES C CXX)

if(NOT TARGET Gnomon::shadows)
    find_package(Gnomon CONFIG REQUIRED)
endif()
add_executable(example_engine main.cpp)
target_link_libraries(example_engine PRIVATE Gnomon::shadows)
target_compile_definitions(example_engine PRIVATE EXAMPLE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

# The rest is what any engine has already: GLFW, glad, tinyobjloader, stb and Dear ImGui.
find_package(glfw3 3.3 CONFIG REQUIRED)
find_package(tinyobjloader CONFIG REQUIRED)
find_program(GLAD_PROGRAM glad REQUIRED)
find_path(stb_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(imgui_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${generated}/src/gl.c VERBATIM
                   COMMAND ${GLAD_PROGRAM} --quiet --reproducible --api gl:core=4.5 --extensions= --out-path ${generated} c)
file(CONFIGURE OUTPUT ${generated}/stb.c CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
]])
add_library(example_libraries STATIC ${generated}/src/gl.c ${generated}/stb.c)
target_include_directories(example_libraries SYSTEM PUBLIC ${generated}/include ${stb_INCLUDE_DIR} ${imgui_INCLUDE_DIR}
                                                           ${imgui_INCLUDE_DIR}/backends)
target_compile_definitions(example_libraries PUBLIC GLFW_INCLUDE_NONE)
if(EXISTS ${imgui_INCLUDE_DIR}/imgui.cpp)
    foreach(name imgui imgui_draw imgui_tables imgui_widgets backends/imgui_impl_glfw backends/imgui_impl_opengl3)
        target_sources(example_libraries PRIVATE ${imgui_INCLUDE_DIR}/${name}.cpp)
    endforeach()
else()
    find_library(imgui_LIBRARY imgui REQUIRED)
    find_library(stb_LIBRARY stb)  # Debian builds Dear ImGui on it.
    target_link_libraries(example_libraries PUBLIC ${imgui_LIBRARY} $<$<BOOL:${stb_LIBRARY}>:${stb_LIBRARY}>)
endif()
target_link_libraries(example_libraries PUBLIC glfw tinyobjloader::tinyobjloader ${CMAKE_DL_LIBS})
target_link_libraries(example_engine PRIVATE example_libraries)
