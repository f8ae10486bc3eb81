gnomon_library(bake PUBLIC gnomon_io gnomon_trace)

if(OpenImageDenoise_FOUND)
    message(STATUS "Open Image Denoise ${OpenImageDenoise_VERSION}: bake.denoiser = \"oidn\" is available")
    target_link_libraries(gnomon_bake PRIVATE OpenImageDenoise)
    set_property(SOURCE finish/oidn.cpp APPEND PROPERTY COMPILE_DEFINITIONS GNOMON_HAS_OIDN)
endif()
