function(gnomon_warnings target)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /utf-8 $<$<BOOL:${GNOMON_WERROR}>:/WX>)
    else()
        # Designated initialisers leave members at their defaults on purpose.
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                                                 $<$<BOOL:${GNOMON_WERROR}>:-Werror>)
    endif()
endfunction()

# Compiles each folder's sources as one unit. Their headers are then parsed once, which more than halves the time of
# the build and of clang-tidy. So a name in an anonymous namespace must be unique in its folder.
function(gnomon_compile_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${GNOMON_UNITY} UNITY_BUILD_MODE GROUP)
    foreach(source ${ARGN})
        get_filename_component(folder ${source} DIRECTORY)
        get_filename_component(folder ${folder} NAME)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endforeach()
endfunction()

# Makes gnomon_NAME from every source in the current folder. The other arguments go to target_link_libraries.
function(gnomon_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_library(gnomon_${name} STATIC ${sources})
    target_include_directories(gnomon_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(gnomon_${name} ${ARGN})
    gnomon_warnings(gnomon_${name})
    gnomon_compile_by_folder(gnomon_${name} ${sources})
endfunction()
