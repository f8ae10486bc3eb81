set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
    OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
    COMMAND ${GLAD_PROGRAM} --quiet --reproducible --api gl:core=4.5 --out-path ${glad}
            --extensions GL_ARB_texture_filter_anisotropic,GL_EXT_texture_filter_anisotropic c
    COMMENT "Generating the OpenGL loader")
add_library(glad STATIC ${glad}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad}/include)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_shaders.cpp)
add_custom_command(
    OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/shaders -DOUTPUT=${embedded}
            -P ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake
    DEPENDS ${shaders} ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake
    COMMENT "Embedding the shaders"
    VERBATIM)

gnomon_library(gl PUBLIC gnomon_core glad PRIVATE glfw)
target_sources(gnomon_gl PRIVATE ${embedded})
if(GNOMON_EGL)
    target_link_libraries(gnomon_gl PRIVATE EGL::EGL)
    target_compile_definitions(gnomon_gl PRIVATE GNOMON_EGL EGL_NO_X11)
endif()
