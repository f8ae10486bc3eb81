cmake_minimum_required(VERSION 3.22)
project(Gnomon VERSION 1.2.0 DESCRIPTION "See, tune and trust real-time shadows" LANGUAGES C CXX)

option(GNOMON_PROGRAM "Build the program; otherwise only the library Gnomon::shadows" ${PROJECT_IS_TOP_LEVEL})
option(GNOMON_TESTS "Build the tests" ON)
option(GNOMON_UNITY "Compile each folder as one unit, which is faster but for edits to single files" ON)
option(GNOMON_EGL "Render without a display through EGL; otherwise the commands use a hidden window" ${UNIX})
option(GNOMON_WERROR "Treat compiler warnings as errors" OFF)
option(GNOMON_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(WIN32)
    add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
    # A folder compiled as one unit can have more sections than Windows' default object format holds.
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:$<IF:$<BOOL:${MSVC}>,/bigobj,-Wa$<COMMA>-mbig-obj>>)
endif()

if(GNOMON_SANITIZE)
    add_compile_options(-g1 -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined,float-cast-overflow
                        -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/targets.cmake)
if(NOT GNOMON_PROGRAM)
    add_subdirectory(src/shadows)
    return()
endif()
include(cmake/dependencies.cmake)

# In the order of their includes: a folder uses only those before it.
foreach(folder shadows core settings scene trace io bake gl render measure workflow cli viewer)
    add_subdirectory(src/${folder})
endforeach()

include(cmake/packaging.cmake)

if(GNOMON_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
