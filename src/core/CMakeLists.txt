gnomon_library(core PUBLIC fmt::fmt glm::glm Threads::Threads
               PRIVATE TBB::tbb xxhash::headers stb::stb OpenEXR::OpenEXR WebP::decoder)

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
