# Finds every library and tool, and names all that are missing in one message.
# A library is taken from its own CMake package, or else from its plain headers. Nothing here relies on a distribution's
# additions. CMAKE_PREFIX_PATH says where else to look.

set(missing "")

macro(gnomon_note_missing what debian_package)
    string(APPEND missing "\n  ${what} (Debian: ${debian_package})")
endmacro()

# gnomon_package(PACKAGE MINIMUM_VERSION DEBIAN_PACKAGE)
# The version is compared here, since many packages refuse a request for an older major version than their own.
macro(gnomon_package package minimum debian_package)
    find_package(${package} CONFIG QUIET)
    if(NOT ${package}_FOUND OR (${package}_VERSION AND ${package}_VERSION VERSION_LESS ${minimum}))
        gnomon_note_missing("${package} ${minimum} or later" ${debian_package})
    endif()
endmacro()

# gnomon_headers(PACKAGE TARGET HEADER DEBIAN_PACKAGE): defines TARGET from the folder that holds HEADER.
macro(gnomon_headers package target header debian_package)
    find_path(${package}_INCLUDE_DIR ${header} HINTS ${${package}_ROOT} PATH_SUFFIXES include ${package})
    add_library(${target} INTERFACE IMPORTED)
    if(${package}_INCLUDE_DIR)
        target_include_directories(${target} INTERFACE ${${package}_INCLUDE_DIR})
    else()
        gnomon_note_missing("${package}, for ${header}" ${debian_package})
    endif()
endmacro()

# gnomon_package_or_headers(PACKAGE TARGET HEADER DEBIAN_PACKAGE), for libraries that also work as headers alone.
macro(gnomon_package_or_headers package target header debian_package)
    find_package(${package} CONFIG QUIET)
    if(NOT TARGET ${target})
        gnomon_headers(${package} ${target} ${header} ${debian_package})
    endif()
endmacro()

# gnomon_headers_and_library(PACKAGE TARGET HEADER DEBIAN_PACKAGE LIBRARY_NAME...), for libraries that have no CMake
# package on some systems.
macro(gnomon_headers_and_library package target header debian_package)
    gnomon_headers(${package} ${target} ${header} ${debian_package})
    find_library(${package}_LIBRARY NAMES ${ARGN} HINTS ${${package}_ROOT} PATH_SUFFIXES lib)
    if(${package}_LIBRARY)
        target_link_libraries(${target} INTERFACE ${${package}_LIBRARY})
    elseif(${package}_INCLUDE_DIR)
        gnomon_note_missing("the ${package} library" ${debian_package})
    endif()
endmacro()

find_package(Threads REQUIRED)
gnomon_package(fmt 9 libfmt-dev)
gnomon_package(TBB 2021 libtbb-dev)
gnomon_package(OpenEXR 3 libopenexr-dev)
gnomon_package(embree 3.13 libembree-dev)
gnomon_package(glfw3 3.3 libglfw3-dev)
gnomon_package(meshoptimizer 0.18 libmeshoptimizer-dev)
gnomon_package(draco 1.5 libdraco-dev)
gnomon_package(assimp 5.2 libassimp-dev)
gnomon_headers_and_library(utf8proc utf8proc::library utf8proc.h libutf8proc-dev utf8proc utf8proc_static)
if(utf8proc_LIBRARY MATCHES "\\.a$|_static" AND NOT utf8proc_LIBRARY MATCHES "\\.dll\\.a$")
    target_compile_definitions(utf8proc::library INTERFACE UTF8PROC_STATIC)
endif()
gnomon_headers_and_library(WebP WebP::decoder webp/decode.h libwebp-dev webpdecoder libwebpdecoder webp)
gnomon_package_or_headers(glm glm::glm glm/glm.hpp libglm-dev)
gnomon_package_or_headers(CLI11 CLI11::CLI11 CLI/CLI.hpp libcli11-dev)
gnomon_package_or_headers(nlohmann_json nlohmann_json::nlohmann_json nlohmann/json.hpp nlohmann-json3-dev)
gnomon_package_or_headers(tomlplusplus tomlplusplus::tomlplusplus toml++/toml.h libtomlplusplus-dev)
gnomon_headers(xxhash xxhash::headers xxhash.h libxxhash-dev)
find_package(ZLIB QUIET)
if(NOT ZLIB_FOUND)
    gnomon_note_missing(zlib zlib1g-dev)
endif()
find_package(OpenImageDenoise 2 CONFIG QUIET)

gnomon_headers(tinyobjloader tinyobjloader::header tiny_obj_loader.h libtinyobjloader-dev)
add_library(tinyobjloader_doubles STATIC ${CMAKE_CURRENT_LIST_DIR}/tinyobjloader.cpp)
target_link_libraries(tinyobjloader_doubles PUBLIC tinyobjloader::header)
target_compile_definitions(tinyobjloader_doubles PUBLIC TINYOBJLOADER_USE_DOUBLE)

# Optional. basisu_ROOT names Basis Universal's sources, of which only the transcoder and its zstd are compiled.
if(EXISTS ${basisu_ROOT}/transcoder/basisu_transcoder.cpp)
    add_library(basisu_transcoder STATIC ${basisu_ROOT}/transcoder/basisu_transcoder.cpp ${basisu_ROOT}/zstd/zstddeclib.c)
    target_include_directories(basisu_transcoder SYSTEM PUBLIC ${basisu_ROOT}/transcoder)
    target_compile_options(basisu_transcoder PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-w -O1 -fno-strict-aliasing>)
    target_compile_definitions(basisu_transcoder PRIVATE NDEBUG)
endif()

# stb is compiled from its headers. The library in Debian unstable reads every other row of an uncompressed Radiance
# image as black.
gnomon_headers(stb stb::stb stb_image_write.h libstb-dev)
if(stb_INCLUDE_DIR)
    add_library(stb STATIC ${CMAKE_CURRENT_LIST_DIR}/stb.c)
    target_include_directories(stb SYSTEM PRIVATE ${stb_INCLUDE_DIR})
    target_link_libraries(stb::stb INTERFACE stb)
endif()

# Dear ImGui has no build system. Where the system has not made a library of it, it is compiled here.
gnomon_headers(imgui imgui::imgui imgui.h libimgui-dev)
find_library(imgui_LIBRARY imgui HINTS ${imgui_ROOT} PATH_SUFFIXES lib)
if(EXISTS ${imgui_INCLUDE_DIR}/backends)
    target_include_directories(imgui::imgui INTERFACE ${imgui_INCLUDE_DIR}/backends)
endif()
if(EXISTS ${imgui_INCLUDE_DIR}/imgui.cpp)
    set(imgui_sources imgui imgui_draw imgui_tables imgui_widgets backends/imgui_impl_glfw backends/imgui_impl_opengl3)
    list(TRANSFORM imgui_sources REPLACE ".+" "${imgui_INCLUDE_DIR}/\\0.cpp")
    add_library(imgui STATIC ${imgui_sources})
    target_include_directories(imgui SYSTEM PRIVATE ${imgui_INCLUDE_DIR})
    target_compile_definitions(imgui PRIVATE GLFW_INCLUDE_NONE)
    target_link_libraries(imgui PRIVATE glfw ${CMAKE_DL_LIBS})
    target_link_libraries(imgui::imgui INTERFACE imgui)
elseif(imgui_LIBRARY)
    # A static library needs GLFW for its back end, and may have been built on the system's stb. Only as a target of its
    # own is it sure to be linked before them.
    add_library(imgui UNKNOWN IMPORTED)
    set_target_properties(imgui PROPERTIES IMPORTED_LOCATION ${imgui_LIBRARY})
    target_link_libraries(imgui INTERFACE stb::stb glfw ${CMAKE_DL_LIBS})
    target_link_libraries(imgui::imgui INTERFACE imgui)
elseif(imgui_INCLUDE_DIR)
    gnomon_note_missing("imgui, as a library or as sources beside imgui.h" libimgui-dev)
endif()

if(GNOMON_EGL)
    gnomon_headers_and_library(EGL EGL::EGL EGL/egl.h libegl-dev EGL)
endif()

find_program(GLAD_PROGRAM glad)
if(NOT GLAD_PROGRAM)
    gnomon_note_missing("the program glad 2, from `pip install glad2`" python3-glad)
endif()

if(GNOMON_TESTS)
    find_package(GTest CONFIG QUIET)
    if(NOT TARGET GTest::gmock_main)
        gnomon_note_missing("GoogleTest and GoogleMock, unless GNOMON_TESTS is off" libgmock-dev)
    endif()
    find_program(GLSLANG_VALIDATOR NAMES glslangValidator glslang PATH_SUFFIXES tools/glslang)
    if(NOT GLSLANG_VALIDATOR)
        gnomon_note_missing("the program glslangValidator, unless GNOMON_TESTS is off" glslang-tools)
    endif()
    gnomon_package(tinyobjloader 2 libtinyobjloader-dev)
endif()

if(missing)
    message(FATAL_ERROR "Gnomon needs these, and they were not found:${missing}\n"
                        "Install them, or set CMAKE_PREFIX_PATH to where they are. See docs/building.md.")
endif()
