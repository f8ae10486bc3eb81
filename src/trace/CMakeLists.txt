gnomon_library(trace PUBLIC gnomon_scene PRIVATE embree)
target_compile_definitions(gnomon_trace PRIVATE GNOMON_EMBREE_MAJOR=${embree_VERSION_MAJOR})
