# Builds on its own: cmake -S . -B build -DGNOMON_SHADER_LIBRARY=<the folder that holds moments.glsl>
cmake_minimum_required(VERSION 3.22)
project(MomentShadowsExample LANGUAGES C CXX)

set(GNOMON_SHADER_LIBRARY ${CMAKE_CURRENT_SOURCE_DIR}/../../shaders/lib CACHE PATH "The folder that holds moments.glsl")
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

add_executable(example_engine main.cpp)
target_compile_features(example_engine PRIVATE cxx_std_20)
target_link_libraries(example_engine PRIVATE OpenGL::OpenGL OpenGL::EGL)
target_compile_definitions(example_engine PRIVATE LIBRARY_FOLDER="${GNOMON_SHADER_LIBRARY}"
                                                  EXAMPLE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
