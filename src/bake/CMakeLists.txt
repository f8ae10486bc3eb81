find_package(nlohmann_json REQUIRED)

gnomon_library(bake PUBLIC gnomon_scene gnomon_trace PRIVATE nlohmann_json::nlohmann_json)

find_package(OpenImageDenoise 2 CONFIG QUIET)
if(OpenImageDenoise_FOUND)
    message(STATUS "Open Image Denoise ${OpenImageDenoise_VERSION}: bake.denoiser = \"oidn\" is available")
    target_link_libraries(gnomon_bake PRIVATE OpenImageDenoise)
    set_property(SOURCE oidn.cpp APPEND PROPERTY COMPILE_DEFINITIONS GNOMON_HAS_OIDN)
endif()
