gnomon_library(measure PUBLIC gnomon_scene $<TARGET_NAME_IF_EXISTS:gnomon_render> PRIVATE gnomon_trace)
