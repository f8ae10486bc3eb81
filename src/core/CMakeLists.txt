gnomon_library(core PUBLIC fmt::fmt glm::glm Threads::Threads
               PRIVATE TBB::tbb xxhash::headers stb::stb OpenEXR::OpenEXR WebP::decoder utf8proc::library)

if(TARGET basisu_transcoder)
    message(STATUS "Basis Universal's transcoder: KTX2 textures are decoded")
    target_link_libraries(gnomon_core PRIVATE basisu_transcoder)
    set_property(SOURCE ktx2.cpp APPEND PROPERTY COMPILE_DEFINITIONS GNOMON_HAS_BASISU)
endif()

# The renderer compiles them, and the settings read the techniques' headers.
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_shaders.cpp)
add_custom_command(
    OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/shaders -DOUTPUT=${embedded}
            -P ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake
    DEPENDS ${shaders} ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake
    COMMENT "Embedding the shaders"
    VERBATIM)
target_sources(gnomon_core PRIVATE ${embedded})
