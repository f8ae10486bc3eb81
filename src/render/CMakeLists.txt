gnomon_library(render PUBLIC gnomon_scene gnomon_gl Gnomon::shadows PRIVATE meshoptimizer::meshoptimizer)
target_include_directories(gnomon_render PUBLIC ${PROJECT_SOURCE_DIR}/shaders)
