function(gnomon_warnings target)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /utf-8 $<$<BOOL:${GNOMON_WERROR}>:/WX>)
    else()
        # Designated initialisers leave members at their defaults on purpose.
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                                                 $<$<BOOL:${GNOMON_WERROR}>:-Werror>)
    endif()
endfunction()

# Makes gnomon_NAME from every source in the current folder. The other arguments go to target_link_libraries.
function(gnomon_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_library(gnomon_${name} STATIC ${sources})
    target_include_directories(gnomon_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(gnomon_${name} ${ARGN})
    gnomon_warnings(gnomon_${name})
endfunction()
