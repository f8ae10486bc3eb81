cmake_minimum_required(VERSION 3.22)
project(Gnomon VERSION 1.0.0 DESCRIPTION "See, tune and trust real-time shadows" LANGUAGES C CXX)

option(GNOMON_TESTS "Build the tests" ON)
option(GNOMON_UNITY "Compile each folder as one unit, which is faster but for edits to single files" ON)
option(GNOMON_WERROR "Treat compiler warnings as errors" OFF)
option(GNOMON_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(GNOMON_SANITIZE)
    add_compile_options(-g1 -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined,float-cast-overflow
                        -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/targets.cmake)

find_package(PkgConfig REQUIRED)

# In the order of their includes: a folder uses only those before it.
foreach(folder core settings scene io trace bake gl render measure workflow cli viewer)
    if(EXISTS ${PROJECT_SOURCE_DIR}/src/${folder}/CMakeLists.txt)
        add_subdirectory(src/${folder})
    endif()
endforeach()

if(TARGET gnomon)
    include(cmake/packaging.cmake)
endif()

if(GNOMON_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
