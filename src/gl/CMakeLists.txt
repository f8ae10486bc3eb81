set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
    OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
    COMMAND ${GLAD_PROGRAM} --quiet --reproducible --api gl:core=4.5 --out-path ${glad}
            --extensions GL_ARB_texture_filter_anisotropic,GL_EXT_texture_filter_anisotropic c
    COMMENT "Generating the OpenGL loader")
add_library(glad STATIC ${glad}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad}/include)

gnomon_library(gl PUBLIC gnomon_core glad PRIVATE glfw)
if(GNOMON_EGL)
    target_link_libraries(gnomon_gl PRIVATE EGL::EGL)
    target_compile_definitions(gnomon_gl PRIVATE GNOMON_EGL EGL_NO_X11)
endif()
